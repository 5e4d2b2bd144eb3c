#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/json_forms.hpp"
#include "synthwatch/jobs.hpp"

namespace synthwatch {

/// Which of the functions in tasks.hpp runs a job.
enum class JobKind { cell, game, benchmark_case };

/// A job as a study plans it.
struct PlannedJob {
  JobKind kind;
  AuditOptions audit;
  Json task;
  bool calls_generator = false;
};

struct JobOutcome {
  Json value;
  /// Why there is no value, or empty. It holds nothing from a real row.
  std::string error;
};

/// Gets a study's jobs done: from what an earlier run kept, or else by the runner.
struct JobDispatcher {
  const JobOptions& options;
  const Control& control;
  JobTools tools;
  std::string data;

  [[nodiscard]] std::vector<JobOutcome> run(std::span<const PlannedJob> jobs, std::string_view stage) const;
};

/// Puts text that may quote a real row in an owner-only log of the study, and says where.
std::string logged_failure(const std::string& text, const std::filesystem::path& folder);

std::string file_sha256(const std::filesystem::path& path);

}  // namespace synthwatch
