#include "generators/outside_command.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <sstream>
#include <thread>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "base/system.hpp"
#include "io/bytes.hpp"
#include "io/folders.hpp"
#include "io/output.hpp"
#include "io/private_files.hpp"
#include "options/option.hpp"

namespace synthwatch {
namespace {

std::filesystem::path find_program(const std::string& name) {
  const auto can_run = [](const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) {
    if (can_run(name)) return name;
  } else {
    const char* search = std::getenv("PATH");
    std::istringstream folders(search != nullptr ? search : "/usr/bin:/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (can_run(std::filesystem::path(folder) / name)) return std::filesystem::path(folder) / name;
    }
  }
  fail("{}: there is no program '{}' that can be run; check its path, or put its interpreter first",
       "command"_option, name);
}

/// A program in a process group of its own, which ends with this object.
class ChildProcess {
 public:
  ChildProcess(const std::filesystem::path& program, std::vector<std::string> words,
               const std::filesystem::path& log) {
    auto arguments = tabulate(words.size(), [&](std::size_t i) { return words[i].data(); });
    arguments.push_back(nullptr);
    id_ = fork();
    if (id_ < 0) fail("cannot start the generator: {}", std::strerror(errno));
    // Both processes set the group, so that it exists whichever runs first.
    setpgid(id_, id_);
    if (id_ > 0) return;
    end_with_parent();
    const int output = open(log.c_str(), O_WRONLY | O_APPEND);
    if (dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(output, STDERR_FILENO) >= 0) {
      execv(program.c_str(), arguments.data());
    }
    _exit(127);
  }
  ~ChildProcess() {
    // The child is reaped only now, so no other process can have taken its number.
    kill(-id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Waits for the end, and says what went wrong, if anything did.
  [[nodiscard]] std::string wait(double timeout_seconds) const {
    const auto start = std::chrono::steady_clock::now();
    for (;;) {
      siginfo_t end{};
      if (waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT) != 0) return "could not be waited for";
      if (end.si_pid != 0 && end.si_code != CLD_EXITED)
        return fmt::format("was ended by signal {}", end.si_status);
      if (end.si_pid != 0) return end.si_status == 0 ? "" : fmt::format("exited with code {}", end.si_status);
      check_cancelled();
      const double waited = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      if (waited > timeout_seconds)
        return fmt::format("was stopped after {} s ({})", timeout_seconds, "timeout"_option);
      std::this_thread::sleep_for(std::chrono::duration<double>(std::clamp(waited / 20, 0.0005, 0.02)));
    }
  }

 private:
  pid_t id_ = 0;
};

Table run_outside(const OutsideCommand& command, const std::filesystem::path& program, const Table& train,
                  std::size_t rows, std::uint64_t seed) {
  const PrivateFolder folder;
  const bool is_flat = train.linked.empty();
  const std::filesystem::path train_path = folder.path() / (is_flat ? "train.csv" : "train");
  const std::filesystem::path out_path = folder.path() / (is_flat ? "synthetic.csv" : "synthetic");
  const std::filesystem::path log_path = folder.path() / "log";
  std::vector<OutputFile> files = csv_files(train, folder.path() / "train");
  files.push_back({log_path, "", true});
  write_files(files);
  if (!is_flat) std::filesystem::create_directory(out_path);
  std::vector<std::string> words = command.words;
  for (std::string& word : words) {
    boost::replace_all(word, "{rows}", std::to_string(rows));
    boost::replace_all(word, "{seed}", std::to_string(seed % outside_seeds));
    boost::replace_all(word, "{train}", train_path.string());
    boost::replace_all(word, "{out}", out_path.string());
  }
  std::string fault = ChildProcess(program, words, log_path).wait(command.timeout_seconds);
  if (fault.empty() && !std::filesystem::exists(out_path)) fault = "wrote no file at {out}";
  if (fault.empty()) {
    try {
      Table release = read_table(out_path);
      if (release.rows() > 0) return release;
      fault = "wrote no rows";
    } catch (const Error& error) {
      fault = fmt::format("wrote no readable table ({})",
                          boost::replace_all_copy(std::string(error.what()), out_path.string(), "{out}"));
    }
  }
  fail("the generator {}; its log is {}", fault,
       write_private_log(command.log_folder, read_bytes(log_path)).string());
}

}  // namespace

std::vector<std::string> split_command(std::string_view text) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) {
      if (contains(std::string_view("|&;<>"), letter))
        fail("{} runs without a shell, so '{}' does nothing; put the steps in a script", "command"_option,
             letter);
      words.emplace_back();
    }
    const char next = i + 1 < text.size() ? text[i + 1] : '\0';
    if (letter == '\\' && next != 0 && (quote == 0 || (quote == '"' && (next == '"' || next == '\\')))) {
      words.back() += text[++i];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) fail("{} has a quote that is never closed", "command"_option);
  return words;
}

OutsideGenerator outside_generator(const OutsideCommand& command) {
  for (const char* slot : {"{train}", "{out}"}) {
    if (std::ranges::none_of(command.words,
                             [&](const std::string& word) { return word.find(slot) != std::string::npos; })) {
      fail(
          "{} lacks {}; the generator must learn from the file at {{train}} alone, and write a CSV "
          "file at {{out}}",
          "command"_option, slot);
    }
  }
  return [command, program = find_program(command.words[0])](const Table& train, std::size_t rows,
                                                             std::uint64_t seed) {
    return run_outside(command, program, train, rows, seed);
  };
}

std::string fingerprint(const OutsideCommand& command) {
  std::string parts;
  for (std::size_t i = 0; i < command.words.size(); ++i) {
    const std::string& word = command.words[i];
    parts += sha256_of(word);
    // The second covers --config=FILE.
    for (const std::filesystem::path& file : {i == 0 ? find_program(word) : std::filesystem::path(word),
                                              std::filesystem::path(word.substr(word.find('=') + 1))}) {
      std::error_code error;
      if (std::filesystem::is_regular_file(file, error) && access(file.c_str(), R_OK) == 0)
        parts += sha256_of(read_bytes(file));
    }
  }
  return sha256_of(parts);
}

}  // namespace synthwatch
