#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>

// All that the engine asks of the operating system beyond POSIX. A port to another system writes these
// functions, in a file beside system_linux.cpp. Each says what to do on a system that lacks the means.
namespace synthwatch {

/// The cores on which this process may run, which a batch scheduler can make fewer than the machine has. Else
/// `std::thread::hardware_concurrency()`.
std::size_t usable_cores();

/// Has this process killed when its parent ends. It may be called between `fork` and `exec`. Else nothing.
void end_with_parent();

/// Opens for writing a file of `folder` that has no name, and so vanishes with the process. Else -1.
int open_unnamed_file(const std::filesystem::path& folder, mode_t mode);

/// Names a file from `open_unnamed_file`. Like `link`, it returns 0, or -1 with `errno` set.
int name_file(int descriptor, const char* name);

}  // namespace synthwatch
