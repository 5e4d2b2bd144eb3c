#include "io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <list>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "base/system.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path, int error) {
  const bool is_full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  fail("cannot write {}: {}; {}", path.string(), std::strerror(error),
       is_full ? "free some space, or choose another place" : "choose another place");
}

/// The absolute path with links followed, so that writing replaces a link's target and not the link.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  const fs::path target = fs::weakly_canonical(whole, error);
  return error ? whole : target;
}

/// A terminal, a pipe or /dev/null, which is written to and not replaced.
bool is_stream(const fs::path& path) {
  std::error_code error;
  return fs::is_other(fs::status(path, error));
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  return resolved(a) == resolved(b) || fs::equivalent(a, b, error);
}

void check_writable(const fs::path& path) {
  std::error_code error;
  const fs::path target = resolved(path);
  if (!path.has_filename() || fs::is_directory(target, error)) fail_to_write(path, EISDIR);
  if (fs::exists(target, error) && access(target.c_str(), W_OK) != 0) fail_to_write(path, errno);
  fs::path folder = target.parent_path();
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  if (!fs::is_directory(folder, error)) fail_to_write(path, ENOTDIR);
  if (access(folder.c_str(), W_OK | X_OK) != 0) fail_to_write(path, errno);
}

/// A file that is written in full before it takes its name. Where the file system allows, it has no name at
/// all until then, so that a killed process leaves nothing behind.
class PendingFile {
 public:
  explicit PendingFile(const OutputFile& file) : file_(file), target_(resolved(file.path)) {}
  ~PendingFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  void write_stream() {
    descriptor_ = open(file_.path.c_str(), O_WRONLY | O_CLOEXEC);
    write_contents();
  }

  void write_aside() {
    std::error_code error;
    fs::create_directories(target_.parent_path(), error);
    if (error) fail_to_write(file_.path, error.value());
    struct stat old {};
    const bool replaces = stat(target_.c_str(), &old) == 0;
    // Replacing a file never lets more people read it. Until it is in the old file's group, only its owner
    // can.
    const mode_t mode = (file_.owner_only || replaces ? 0600 : 0666) & (replaces ? old.st_mode : 0666);
    descriptor_ = open_unnamed_file(target_.parent_path(), mode);
    if (descriptor_ < 0) {
      take_free_name([&](const char* name) {
        return descriptor_ = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
      });
    }
    if (replaces && fchown(descriptor_, -1, old.st_gid) == 0 && !file_.owner_only) {
      fchmod(descriptor_, old.st_mode & 0666);
    }
    write_contents();
    if (fsync(descriptor_) != 0) fail_to_write(file_.path, errno);
  }

  void link_aside() {
    if (!temporary_.empty()) return;
    take_free_name([&](const char* name) { return name_file(descriptor_, name); });
  }

  void replace_target() {
    if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_to_write(file_.path, errno);
    temporary_.clear();
  }

 private:
  template <class Create>
  void take_free_name(const Create& create) {
    static std::atomic<unsigned> serial = 0;
    while (temporary_.empty()) {
      const fs::path name = target_.parent_path() / fmt::format(".synthwatch-{}-{}.tmp", getpid(), serial++);
      if (create(name.c_str()) >= 0) {
        temporary_ = name;
      } else if (errno != EEXIST) {
        fail_to_write(file_.path, errno);
      }
    }
  }

  void write_contents() {
    if (descriptor_ < 0) fail_to_write(file_.path, errno);
    for (std::string_view rest = file_.contents; !rest.empty();) {
      const ssize_t written = write(descriptor_, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) fail_to_write(file_.path, errno);
      if (written > 0) rest.remove_prefix(written);
    }
  }

  const OutputFile& file_;
  fs::path target_;
  fs::path temporary_;
  int descriptor_ = -1;
};

}  // namespace

void check_outputs(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const fs::path& output = outputs[i];
    if (is_stream(output)) continue;
    constexpr std::array binary_formats{".parquet", ".xlsx", ".xls", ".sav", ".dta", ".sas7bdat", ".xpt"};
    if (contains(binary_formats, fold(output.extension().string())))
      fail("{} would hold text, not what its name says; end the name in .csv", output.string());
    for (const fs::path& input : inputs) {
      if (!is_same_file(output, input)) continue;
      fail("writing {} would replace the input {}; choose another place", output.string(), input.string());
    }
    for (const fs::path& other : outputs.first(i)) {
      if (is_same_file(output, other))
        fail("two outputs would be written to {}; name them apart", output.string());
    }
    check_writable(output);
  }
}

void write_files(std::span<const OutputFile> files) {
  std::list<PendingFile> pending;
  for (const OutputFile& file : files) {
    if (is_stream(file.path)) continue;
    check_writable(file.path);
    pending.emplace_back(file).write_aside();
  }
  for (const OutputFile& file : files) {
    if (is_stream(file.path)) PendingFile(file).write_stream();
  }
  for (PendingFile& file : pending) file.link_aside();
  for (PendingFile& file : pending) file.replace_target();
}

}  // namespace synthwatch
