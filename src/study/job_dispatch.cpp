#include "study/job_dispatch.hpp"

#include <mutex>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "io/bytes.hpp"
#include "io/output.hpp"
#include "io/private_files.hpp"
#include "options/option.hpp"
#include "study/job_forms.hpp"
#include "study/tasks.hpp"

namespace synthwatch {
namespace {

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// What a job's outcome depends on beyond its own options. The planner and the worker must agree on it.
Json setting_of(const AuditOptions& options, const std::string& data_sha256) {
  return {{"version", SYNTHWATCH_VERSION},
          {"data", data_sha256},
          {"schema", options.columns.schema.empty() ? "" : file_sha256(options.columns.schema)},
          {"custom_attacks", tabulate(options.custom_attacks.size(),
                                      [&](std::size_t i) { return options.custom_attacks[i].first; })}};
}

Json run_task(const Json& job, std::string_view data, const JobTools& tools) {
  const JobKind kind = job.at("kind");
  const CallerScope caller(
      {job.at("for_python"), kind == JobKind::benchmark_case ? Command::benchmark : Command::assess});
  AuditOptions options = from_job_form(job.at("audit"));
  options.custom_attacks = tools.custom_attacks;
  const Json setting = setting_of(options, sha256_of(data));
  for (const auto& item : setting.items()) {
    if (job.at("setting").at(item.key()) != item.value())
      fail("the worker's {} is not the one that the job was planned with", item.key());
  }
  const Json& task = job.at("task");
  if (kind == JobKind::benchmark_case) return run_case(task.get<CaseTask>(), options, tools);
  const Table real = unpack_table(data);
  if (kind == JobKind::game) return run_game(task.get<GameTask>(), real, options, tools);
  return run_cell(task.get<CellTask>(), real, options, tools);
}

/// Null unless the text is a whole outcome of the job with this key.
Json outcome_of_job(std::string_view text, const std::string& key) {
  Json outcome = Json::parse(text, nullptr, false);
  return outcome.is_object() && outcome["job"] == key ? outcome : Json();
}

Json kept_outcome(const std::filesystem::path& path, const std::string& key) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) ? outcome_of_job(read_bytes(path), key) : Json();
}

std::string error_of(const Json& outcome, const std::filesystem::path& folder) {
  if (!outcome.contains("private_error"))
    return outcome.value("error", "the runner returned another job's outcome");
  return logged_failure(outcome.at("private_error"), folder);
}

}  // namespace

std::string logged_failure(const std::string& text, const std::filesystem::path& folder) {
  return "the run failed; its log is " +
         write_private_log(folder.empty() ? folder : folder / "logs", text + "\n").string();
}

std::string file_sha256(const std::filesystem::path& path) {
  return sha256_of(read_bytes(path));
}

std::string run_job(std::string_view job, std::string_view data, const JobTools& tools,
                    const Control& control) {
  const RunScope scope(control);
  Json outcome{{"job", sha256_of(job)}};
  try {
    Json value = run_task(Json::parse(job), data, tools);
    outcome["value"] = std::move(value);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    outcome["error"] = error.what();
  } catch (const std::bad_alloc&) {
    outcome["error"] = fmt::format("out of memory; lower {} or {}", "threads"_option, "targets"_option);
  } catch (const std::exception& error) {
    outcome["private_error"] = error.what();
  }
  return compact(outcome);
}

std::vector<JobOutcome> JobDispatcher::run(std::span<const PlannedJob> jobs, std::string_view stage) const {
  const std::string data_sha256 = jobs.empty() ? "" : sha256_of(data);
  std::vector<JobOutcome> outcomes(jobs.size(), {.error = "the runner returned no outcome"});
  Indices waiting;
  std::vector<std::string> texts;
  std::vector<std::filesystem::path> files;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const PlannedJob& job = jobs[i];
    const bool calls_functions = job.calls_generator || !job.audit.custom_attacks.empty();
    std::string text = compact({{"kind", job.kind},
                                {"setting", setting_of(job.audit, data_sha256)},
                                {"functions", calls_functions ? options.functions_key : ""},
                                {"for_python", current_caller.is_python},
                                {"audit", job_form(job.audit)},
                                {"task", job.task}});
    const std::string key = sha256_of(text);
    const bool is_kept = !options.folder.empty() && !(calls_functions && options.functions_key.empty());
    const std::filesystem::path file =
        is_kept ? options.folder / "cells" / (key.substr(0, 32) + ".json") : "";
    if (const Json kept = kept_outcome(file, key); kept.contains("value")) {
      outcomes[i] = {kept.at("value")};
      continue;
    }
    waiting.push_back(i);
    texts.push_back(std::move(text));
    files.push_back(file);
  }
  if (waiting.empty()) return outcomes;

  std::mutex mutex;
  double arrived = 0;
  const JobDone done = [&](std::size_t job, std::string_view text) {
    const std::scoped_lock lock(mutex);
    const Json outcome = outcome_of_job(text, sha256_of(texts.at(job)));
    if (outcome.contains("value")) {
      outcomes[waiting[job]] = {outcome.at("value")};
      if (!files[job].empty()) write_files(std::array{OutputFile{files[job], std::string(text), true}});
    } else {
      outcomes[waiting[job]] = {.error =
                                    error_of(outcome.is_null() ? Json::object() : outcome, options.folder)};
    }
    if (control.stop != nullptr && *control.stop) throw Cancelled();
    // The local loop reports its own progress.
    if (options.runner && control.on_progress)
      control.on_progress(stage, std::min(1.0, ++arrived / static_cast<double>(texts.size())));
  };
  if (options.runner) {
    options.runner({texts, data}, done);
  } else {
    parallel_for(
        texts.size(), [&](std::size_t job) { done(job, run_job(texts[job], data, tools)); }, stage);
  }
  return outcomes;
}

}  // namespace synthwatch
