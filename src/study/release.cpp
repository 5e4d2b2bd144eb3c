#include "study/release.hpp"

#include <fmt/format.h>

#include <random>

#include "base/wording.hpp"
#include "io/bytes.hpp"
#include "io/delimited.hpp"
#include "persons/owners.hpp"
#include "sections/evidence.hpp"
#include "study/job_dispatch.hpp"
#include "study/tasks.hpp"

namespace synthwatch {
namespace {

/// No seed comes from the study's, which its report states: whoever knows the seed can undo the noise.
Generated generate_in_secret(const Table& real, const std::string& outside, const AuditOptions& options,
                             const AssessOptions& study) {
  const ColumnOptions& columns = options.columns;
  if (options.generator) return generate(real, {.generator = *options.generator, .columns = columns});
  const std::size_t wanted =
      real.linked.empty() ? real.rows() : find_owners(real, plan_links(real, columns)).persons();
  std::random_device system("/dev/urandom");
  return {make_release(real, wanted, system(), outside, options, {study.outside}).table};
}

/// The table as a recipient would read it from the CSV text, which is added to `texts`.
Table as_written(const Table& table, Named<std::string>& texts) {
  if (!table.linked.empty()) {
    Table whole{.source = "the release"};
    for (const Table& part : table.linked) whole.linked.push_back(as_written(part, texts));
    return whole;
  }
  const std::string& text = texts.emplace_back(table.name, to_csv(table)).second;
  Table read = read_delimited(text, table.name.empty() ? "the release" : "the release's table " + table.name);
  read.name = table.name;
  read.sha256 = sha256_of(text);
  return read;
}

std::string release_summary(const AssessedRelease& release, const std::string& guarantee) {
  if (!release.findings.empty())
    return "The file made from all the rows leaks, and was discarded. " + release.findings[0].message;
  if (!release.cleared)
    return "The file made from all the rows could not be cleared, and was discarded. " + release.limits[0];
  std::string summary =
      fmt::format("A file of {} was made from all the real rows, and ", counted(release.file->rows, "row"));
  summary += release.tolerated.empty()
                 ? "the checks that need no holdout found no leak in it."
                 : "it leaks within the tolerated size: " + release.tolerated[0].message;
  return guarantee.empty() ? summary : summary + " " + guarantee;
}

AssessedRelease make_and_check(const Table& real, const std::string& outside, const AuditOptions& options,
                               const AssessOptions& study) {
  Generated made = generate_in_secret(real, outside, options, study);
  Named<std::string> texts;
  AuditInputs inputs{.train = real, .synthetic = as_written(made.table, texts)};
  if (made.links.rows() > 0) inputs.links = std::move(made.links);
  // The setting's audits have tested a private generator's claim, which takes a holdout.
  AuditOptions without_claim = options;
  if (!made.guarantee.empty()) without_claim.generator.reset();
  AuditResult result = audit(std::move(inputs), without_claim);

  AssessedRelease release{.file = result.record.inputs.back(),
                          .findings = std::move(result.findings),
                          .tolerated = std::move(result.tolerated),
                          .limits = std::move(result.limits),
                          .checks = std::move(result.checks),
                          .utility = std::move(result.utility)};
  // Those audits stand in for the holdout too.
  std::erase(release.limits, missing_holdout_limit());
  release.cleared = release.findings.empty() && release.limits.empty();
  release.summary = release_summary(release, made.guarantee);
  if (release.cleared) release.csv = std::move(texts);
  return release;
}

}  // namespace

AssessedRelease release_all_rows(const Table& real, const std::string& outside, const AuditOptions& options,
                                 const AssessOptions& study, std::vector<std::string>& failures) {
  std::string cause;
  try {
    return make_and_check(real, outside, options, study);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    cause = error.what();
  } catch (const std::exception& error) {
    cause = logged_failure(error.what(), study.jobs.folder);
  }
  failures.push_back("the release: " + cause);
  return {.summary = fmt::format("No file could be made from all the rows: {}.", cause)};
}

}  // namespace synthwatch
