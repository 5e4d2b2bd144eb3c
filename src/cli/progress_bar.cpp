#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace synthwatch {

void ProgressBar::show(std::string_view stage, double done) {
  using std::chrono_literals::operator""ms;
  const Clock::time_point now = Clock::now();
  if (stage != stage_ || done == 0) {
    stage_ = stage;
    stage_start_ = now;
  } else if (now - last_drawn_ < 50ms) {
    return;
  }
  if (isatty(STDERR_FILENO) == 0) return;
  const double seconds = std::chrono::duration<double>(now - stage_start_).count();
  const std::string left =
      seconds > 3 && done > 0 ? fmt::format(", about {:.0f} s left", seconds * (1 - done) / done) : "";
  const std::string filled(static_cast<std::size_t>(done * 24), '#');
  std::fputs(fmt::format("\r[{:<24}] {:3.0f}% {}{}\x1b[K", filled, 100 * done, stage, left).c_str(), stderr);
  last_drawn_ = now;
  is_drawn_ = true;
}

void ProgressBar::clear() {
  if (is_drawn_) std::fputs("\r\x1b[K", stderr);
  is_drawn_ = false;
}

}  // namespace synthwatch
