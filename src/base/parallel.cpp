#include "base/parallel.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/caller.hpp"
#include "base/system.hpp"
#include "synthwatch/error.hpp"

namespace synthwatch {

struct RunState {
  Control control;
  std::atomic<long> idle_threads = 0;
  std::atomic<bool> is_reporting = false;
};

namespace {

thread_local RunState* current_run = nullptr;

class Loop {
 public:
  Loop(std::size_t count, const std::function<void(std::size_t)>& body, std::string_view stage)
      : run_(*current_run),
        count_(count),
        body_(body),
        stage_(stage),
        reports_(!stage.empty() && run_.control.on_progress && !run_.is_reporting.exchange(true)) {}

  void run() {
    report(0);
    std::vector<std::jthread> workers;
    for (std::size_t item = next_++; item < count_; item = next_++) {
      while (next_ + workers.size() < count_ && take_idle_thread()) workers.emplace_back([this] { help(); });
      run_item(item);
    }
    if (!workers.empty()) {
      const Waiting waiting;
      workers.clear();
    }
    if (reports_) run_.is_reporting = false;
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  bool take_idle_thread() {
    long idle = run_.idle_threads;
    return idle > 0 && run_.idle_threads.compare_exchange_strong(idle, idle - 1);
  }

  void help() {
    current_run = &run_;
    current_caller = caller_;
    for (std::size_t item = next_++; item < count_; item = next_++) run_item(item);
    ++run_.idle_threads;
  }

  void run_item(std::size_t item) {
    try {
      check_cancelled();
      body_(item);
      report(1);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_ || item < failed_item_) {
        failure_ = std::current_exception();
        failed_item_ = item;
      }
      next_ = count_;
    }
  }

  void report(std::size_t finished) {
    if (!reports_) return;
    const std::scoped_lock lock(mutex_);
    done_ += finished;
    run_.control.on_progress(stage_, static_cast<double>(done_) / static_cast<double>(count_));
  }

  RunState& run_;
  std::size_t count_;
  const std::function<void(std::size_t)>& body_;
  std::string_view stage_;
  bool reports_;
  Caller caller_ = current_caller;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::exception_ptr failure_;
  std::size_t failed_item_ = 0;
};

}  // namespace

RunScope::RunScope(const Control& control) {
  if (current_run != nullptr) return;
  state_ = std::make_unique<RunState>();
  state_->control = control;
  state_->idle_threads = static_cast<long>(control.threads == 0 ? usable_cores() : control.threads) - 1;
  current_run = state_.get();
}

RunScope::~RunScope() {
  if (state_) current_run = nullptr;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body, std::string_view stage) {
  if (count == 0) return;
  const RunScope scope(Control{});
  Loop(count, body, stage).run();
}

void parallel_blocks(std::size_t count, std::size_t block,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + block - 1) / block,
               [&](std::size_t i) { body(i * block, std::min(count, (i + 1) * block)); });
}

Waiting::Waiting() {
  if (current_run != nullptr) ++current_run->idle_threads;
}

Waiting::~Waiting() {
  if (current_run != nullptr) --current_run->idle_threads;
}

void check_cancelled() {
  if (current_run != nullptr && current_run->control.stop != nullptr && *current_run->control.stop) {
    throw Cancelled();
  }
}

}  // namespace synthwatch
