#include "report/stored.hpp"

#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "io/bytes.hpp"
#include "io/output.hpp"
#include "options/option.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

template <class Result>
Result with_about(Result result, const std::optional<Named<std::string>>& about) {
  if (result.record.inputs.empty()) fail("it has no record of its tables, so it is not a whole report");
  if (about) result.record.about = *about;
  return result;
}

StoredResult stored_result(const std::string& text, const std::optional<Named<std::string>>& about) {
  // The parser's own message would quote the file, which may be a real table given by mistake.
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (json.contains("verdict")) return with_about(audit_from_json(text), about);
  if (json.contains("settings")) return with_about(assess_from_json(text), about);
  if (!json.contains("cases")) fail("this is not a whole report.json, assess.json or benchmark.json");
  if (about) fail("a benchmark clears no release and has no page to sign; leave out {}", "about"_option);
  return benchmark_from_json(text);
}

}  // namespace

std::vector<std::filesystem::path> paths_of(const StoredResult& result, const std::filesystem::path& folder) {
  if (std::holds_alternative<AuditResult>(result)) return report_paths(folder);
  return std::holds_alternative<AssessResult>(result) ? assess_paths(folder) : benchmark_paths(folder);
}

StoredResult draw_again(const std::filesystem::path& stored, const std::optional<Named<std::string>>& about,
                        const std::optional<std::filesystem::path>& folder) {
  const CallerScope caller(Command::report);
  const std::string text = read_bytes(stored);
  StoredResult result;
  try {
    result = stored_result(text, about);
    // Only drawing shows whether a figure that another refers to is missing.
    std::visit([](const auto& any) { to_html(any); }, result);
  } catch (const Error& error) {
    fail("{}: {}", stored.string(), error.what());
  } catch (const std::exception&) {
    fail("{}: a part of this result is missing; give the file as synthwatch wrote it", stored.string());
  }
  if (folder) {
    check_outputs(paths_of(result, *folder), {&stored, 1});
    std::visit([&](const auto& any) { save(any, *folder); }, result);
  }
  return result;
}

}  // namespace synthwatch
