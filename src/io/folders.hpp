#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "io/output.hpp"
#include "synthwatch/table.hpp"

// Linked tables on disk: a folder with one file for each.
namespace synthwatch {

using FileReader = std::function<Table(const std::filesystem::path&)>;

/// In order of name. Throws if the folder cannot be read.
std::vector<std::filesystem::path> sorted_entries(const std::filesystem::path& folder);

/// Each table is named after its file, less the endings. The text of hidden files, read-mes and metadata goes
/// to `left_out`.
Table read_folder(const std::filesystem::path& folder, const FileReader& read);

/// The owner-only files that hold a table as CSV: `stem`.csv, or for linked tables one each in the folder
/// `stem`.
std::vector<OutputFile> csv_files(const Table& table, const std::filesystem::path& stem);

/// The paths, with each folder replaced by what it holds.
std::vector<std::filesystem::path> files_in(const std::vector<std::filesystem::path>& paths);

}  // namespace synthwatch
