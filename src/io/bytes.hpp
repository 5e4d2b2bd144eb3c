#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace synthwatch {

/// The whole of a file or a pipe.
std::string read_bytes(const std::filesystem::path& path);

std::string sha256_of(std::string_view bytes);

/// `source` names the file in messages.
std::string gunzip(std::string_view bytes, std::string_view source);
std::string to_utf8(std::string_view bytes, const std::string& encoding, std::string_view source);

}  // namespace synthwatch
