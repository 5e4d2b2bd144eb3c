#include "io/folders.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "io/bytes.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

bool holds_no_table(const std::filesystem::path& path) {
  const std::string name = fold(path.filename().string());
  return name.starts_with('.') || name.starts_with("readme") || name == "thumbs.db" ||
         is_one_of(fold(path.extension().string()),
                   {".json", ".xml", ".yaml", ".yml", ".md", ".html", ".ini"});
}

std::string table_name(const std::filesystem::path& path) {
  return (fold(path.extension().string()) == ".gz" ? path.stem() : path).stem().string();
}

}  // namespace

std::vector<std::filesystem::path> sorted_entries(const std::filesystem::path& folder) {
  std::error_code error;
  const std::filesystem::directory_iterator entries(folder, error);
  if (error) fail("cannot read the folder {}: {}", folder.string(), error.message());
  std::vector<std::filesystem::path> paths(begin(entries), end(entries));
  std::ranges::sort(paths);
  return paths;
}

Table read_folder(const std::filesystem::path& folder, const FileReader& read) {
  Table whole{.source = (folder / "").parent_path().string()};
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& path : sorted_entries(folder)) {
    if (std::filesystem::is_directory(path))
      fail("{} is a folder within the folder of tables, and would go unexamined; move it out", path.string());
    if (holds_no_table(path)) {
      collect_texts(read_bytes(path), whole.left_out);
    } else {
      files.push_back(path);
    }
  }
  if (files.empty())
    fail("the folder {} holds no table; give a file, or a folder with one for each table", whole.source);
  whole.linked.resize(files.size());
  parallel_for(files.size(), [&](std::size_t i) {
    whole.linked[i] = read(files[i]);
    whole.linked[i].name = table_name(files[i]);
  });
  return whole;
}

std::vector<OutputFile> csv_files(const Table& table, const std::filesystem::path& stem) {
  if (table.linked.empty()) return {{stem.string() + ".csv", to_csv(table), true}};
  return tabulate(table.linked.size(), [&](std::size_t i) {
    return OutputFile{stem / (table.linked[i].name + ".csv"), to_csv(table.linked[i]), true};
  });
}

std::vector<std::filesystem::path> files_in(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& path : paths) {
    std::error_code absent;
    std::ranges::copy(std::filesystem::is_directory(path, absent) ? sorted_entries(path) : std::vector{path},
                      std::back_inserter(files));
  }
  return files;
}

}  // namespace synthwatch
