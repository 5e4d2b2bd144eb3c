#include "io/bytes.hpp"

#include <iconv.h>
#include <openssl/sha.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "options/option.hpp"
#include "table/limits.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// Bytes are read, unpacked and converted through a buffer that stays in the cache.
using ByteBlock = std::array<char, std::size_t{1} << 16>;

void check_file_size(std::size_t bytes, std::string_view source) {
  if (bytes > limits::file_bytes) {
    fail("{} holds more than {} GiB, which is the limit; use a sample of its rows", source,
         limits::file_bytes >> 30);
  }
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path) {
  std::error_code has_no_size;
  const std::size_t size = std::filesystem::file_size(path, has_no_size);
  std::string bytes;
  if (!has_no_size) check_file_size(size, path.string());
  if (!has_no_size) bytes.reserve(size);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), &std::fclose);
  for (ByteBlock block; file && std::ferror(file.get()) == 0;) {
    if (std::feof(file.get()) != 0) return bytes;
    check_cancelled();
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    check_file_size(bytes.size(), path.string());
  }
  fail("cannot read {}: {}; check the path", path.string(), std::strerror(errno));
}

std::string sha256_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string text;
  for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
  return text;
}

void collect_texts(std::string_view bytes, std::vector<std::string>& texts) {
  constexpr std::size_t shortest_text = 4;  // Numbers often have three bytes in a row that could be text.
  const auto ends_text = [](unsigned char byte) { return byte < ' ' && byte != '\t'; };
  for (std::size_t at = 0, end = 0; at < bytes.size(); at = end + 1) {
    end = std::ranges::find_if(bytes.substr(at), ends_text) - bytes.begin();
    const std::string text = printable(bytes.substr(at, end - at));
    if (label_key(fold(text)).size() >= shortest_text) texts.emplace_back(trim(text));
  }
}

std::string gunzip(std::string_view bytes, std::string_view source, std::vector<std::string>& left_out) {
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, &inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::string text;
  for (ByteBlock block;;) {
    check_cancelled();
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    // Z_BLOCK stops after a header, whose first ten bytes are flags and a time.
    const std::string_view header = stream.total_in == 0 ? bytes.substr(bytes.size() - stream.avail_in) : "";
    const int status = inflate(&stream, header.empty() ? Z_NO_FLUSH : Z_BLOCK);
    if (header.size() > 10)
      collect_texts(header.substr(0, std::max(stream.total_in, 10UL)).substr(10), left_out);
    text.append(block.data(), block.size() - stream.avail_out);
    if (status != Z_OK && status != Z_STREAM_END)
      fail("{} is a damaged or cut-off gzip file; copy it again", source);
    check_file_size(text.size(), source);
    const std::size_t consumed = bytes.size() - stream.avail_in;
    if (text.size() > std::max(limits::freely_inflated_bytes, limits::inflation * consumed)) {
      fail("{} unpacks to more than {} times its size, which is the limit; unpack it first if it is a table",
           source, limits::inflation);
    }
    if (status == Z_STREAM_END && stream.avail_in == 0) return text;
    if (status == Z_STREAM_END) inflateReset(&stream);  // Joined gzip files are one file.
  }
}

std::string to_utf8(std::string_view bytes, const std::string& encoding, std::string_view source) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail("{} names {}, which is not known; `iconv --list` shows the names", "encoding"_option, encoding);
  }
  const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, &iconv_close);
  std::string text;
  char* input = const_cast<char*>(bytes.data());
  std::size_t unread = bytes.size();
  // The last call, which has no input, gives up a letter that was held back in case an accent followed.
  for (bool is_flushed = false; !is_flushed;) {
    is_flushed = unread == 0;
    ByteBlock block;
    char* output = block.data();
    std::size_t unused = block.size();
    if (iconv(converter, is_flushed ? nullptr : &input, &unread, &output, &unused) == SIZE_MAX &&
        errno != E2BIG) {
      fail("{} is not {} text at byte {}; give its encoding with {}", source, encoding,
           bytes.size() - unread + 1, "encoding"_option);
    }
    text.append(block.data(), output);
  }
  return text;
}

}  // namespace synthwatch
