#include "report/studies/release_files.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "io/folders.hpp"
#include "io/output.hpp"
#include "options/option.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

std::filesystem::path path_of_table(const std::filesystem::path& release, const std::string& name) {
  if (name.find('/') != std::string::npos)
    fail("a table's name has a slash, so no file can bear it; rename it");
  return name.empty() ? release : release / (name + ".csv");
}

/// A folder of linked tables goes out whole, so it may hold nothing that was not checked.
void check_nothing_else_in(const std::filesystem::path& release,
                           const std::vector<std::filesystem::path>& written) {
  if (std::error_code absent; !std::filesystem::is_directory(release, absent)) return;
  for (const std::filesystem::path& entry : sorted_entries(release)) {
    if (!contains(written, entry))
      fail("{} would go out unchecked with the release; give {} a new folder", entry.string(),
           "release"_option);
  }
}

bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  const std::filesystem::path way =
      std::filesystem::relative(std::filesystem::absolute(path), std::filesystem::absolute(folder));
  return !way.empty() && *way.begin() != "..";
}

}  // namespace

void check_assess_outputs(const Table& real, const AssessOptions& options,
                          const std::filesystem::path& release) {
  const std::filesystem::path& folder = options.jobs.folder;
  std::vector<std::filesystem::path> outputs = assess_paths(folder);
  std::vector<std::filesystem::path> inputs{real.source, options.audit.columns.schema};
  for (const Table& table : real.linked) inputs.emplace_back(table.source);
  if (release.empty()) return check_outputs(outputs, inputs);

  if (!folder.empty() && lies_within(folder, release))
    fail("the reports would be written within the release; name {} and {} apart", "out"_option,
         "release"_option);
  if (real.linked.empty() && release.has_extension() && fold(release.extension().string()) != ".csv")
    fail("the release is written as CSV; end the name in {} with .csv", "release"_option);
  if (real.linked.empty()) outputs.push_back(release);
  for (const Table& table : real.linked) outputs.push_back(path_of_table(release, table.name));
  check_outputs(outputs, inputs);
  check_nothing_else_in(release, outputs);
}

void name_release(AssessResult& result, const std::filesystem::path& release) {
  if (result.release && result.release->cleared)
    result.release->file.value().source = (release / "").parent_path().string();
}

void save(const AssessResult& result, const std::filesystem::path& folder,
          const std::filesystem::path& release) {
  std::vector<OutputFile> files;
  if (!release.empty() && result.release && result.release->cleared) {
    if (result.release->csv.empty())
      fail("a stored result does not hold its release; assess again to make one");
    for (const auto& [name, text] : result.release->csv)
      files.push_back({path_of_table(release, name), text});
    check_nothing_else_in(release, tabulate(files.size(), [&](std::size_t i) { return files[i].path; }));
  }
  if (const std::vector<std::filesystem::path> paths = assess_paths(folder); !paths.empty())
    files.insert(files.end(),
                 {{paths[0], to_json(result)}, {paths[1], to_csv(result)}, {paths[2], to_html(result)}});
  write_files(files);
}

void save(const AssessResult& result, const std::filesystem::path& folder) {
  save(result, folder, {});
}

}  // namespace synthwatch
