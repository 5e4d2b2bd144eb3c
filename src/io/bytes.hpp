#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace synthwatch {

/// The whole of a file or a pipe.
std::string read_bytes(const std::filesystem::path& path);

std::string sha256_of(std::string_view bytes);

/// Adds the stretches of text that binary data holds.
void collect_texts(std::string_view bytes, std::vector<std::string>& texts);

/// `source` names the file in messages. The names and comments in gzip's headers are added to `left_out`.
std::string gunzip(std::string_view bytes, std::string_view source, std::vector<std::string>& left_out);
std::string to_utf8(std::string_view bytes, const std::string& encoding, std::string_view source);

}  // namespace synthwatch
