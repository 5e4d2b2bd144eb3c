#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <string>

#include "base/system.hpp"

namespace synthwatch {

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void end_with_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int open_unnamed_file(const std::filesystem::path& folder, mode_t mode) {
  // Only /proc lets a process without privileges name the file later.
  if (access("/proc/self/fd", X_OK) != 0) return -1;
  return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
}

int name_file(int descriptor, const char* name) {
  const std::string self = "/proc/self/fd/" + std::to_string(descriptor);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
}

}  // namespace synthwatch
