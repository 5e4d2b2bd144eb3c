#pragma once

#include <utility>

namespace synthwatch {

/// What a user can ask for. Each is one bit, so that several make a set.
enum class Command : unsigned {
  none = 0,
  audit = 1U << 0,
  assess = 1U << 1,
  benchmark = 1U << 2,
  generate = 1U << 3,
  split = 1U << 4,
  inspect = 1U << 5,
  demo = 1U << 6,
  membership_scores = 1U << 7,
  report = 1U << 8,
};

constexpr Command operator|(Command a, Command b) {
  return Command{static_cast<unsigned>(a) | static_cast<unsigned>(b)};
}

constexpr bool includes(Command set, Command one) {
  return (set | one) == set;
}

/// Who reads the messages: it decides how they spell an option, and which options they may advise.
struct Caller {
  bool is_python = false;
  Command command = Command::none;
};

/// What a new thread starts with. The Python module sets it when it is loaded.
inline Caller default_caller;

/// Parallel loops pass it on to their threads.
inline thread_local Caller current_caller = default_caller;

/// Sets the caller for its lifetime.
class CallerScope {
 public:
  explicit CallerScope(Caller caller) : outer_(std::exchange(current_caller, caller)) {}
  /// For an entry point. Inside another command, as an audit is inside `assess`, the outer one stays.
  explicit CallerScope(Command command) : outer_(current_caller) {
    if (outer_.command == Command::none) current_caller.command = command;
  }
  ~CallerScope() { current_caller = outer_; }
  CallerScope(const CallerScope&) = delete;
  CallerScope& operator=(const CallerScope&) = delete;

 private:
  Caller outer_;
};

}  // namespace synthwatch
