#include "cli/processes.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>

#include "io/text/ascii.h"
#include "spl/main/console.h"
#include "weir/core/error.h"

namespace weir::cli {
namespace {

std::size_t coreCount() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::vector<char*> pointersTo(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts a program in the folder and its process group, so that it ends when this process does.
pid_t spawn(Words command, const spl::ScratchFolder& folder, const std::string& log,
            Words environment) {
  environment.insert(environment.end(), {"TMPDIR=" + folder.path(), "LC_ALL=C"});
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto isSet = [&](const std::string& setting) { return setting.starts_with(name); };
    if (std::none_of(environment.begin(), environment.end(), isSet))
      environment.emplace_back(*entry);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setpgroup(&attributes, folder.group());
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

  pid_t child = 0;
  const int error = posix_spawn(&child, command.front().c_str(), &actions, &attributes,
                                pointersTo(command).data(), pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot run " + command.front() + ": " + std::strerror(error));
  return child;
}

}  // namespace

void addWords(Words& words, std::string_view text, char separator) {
  for (; !text.empty(); consume(text, {&separator, 1})) {
    const std::string_view word = consumeWhile(text, [&](char c) { return c != separator; });
    if (!word.empty()) words.emplace_back(word);
  }
}

std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + word;
  return text;
}

fs::path findProgram(const std::string& name) {
  Words folders;
  const char* path = std::getenv("PATH");
  addWords(folders, name.find('/') == std::string::npos && path != nullptr ? path : ".", ':');
  for (const std::string& folder : folders) {
    const fs::path program = fs::path(folder) / name;
    if (isFile(program) && access(program.c_str(), X_OK) == 0) return fs::absolute(program);
  }
  return {};
}

std::size_t Runner::processes() const {
  // Each compiler takes some 300 MB.
  constexpr std::size_t processesMax = 16;
  return std::min(processesWanted != 0 ? processesWanted : coreCount(), processesMax);
}

std::vector<Exit> Runner::run(const std::vector<Words>& commands) const {
  const auto logOf = [&](std::size_t i) { return folder.path() + "/log" + std::to_string(i + 1); };
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<Exit> outcomes(commands.size());
  std::map<pid_t, std::size_t> running;
  bool failed = false;
  for (std::size_t next = 0; (next < commands.size() && !failed) || !running.empty();) {
    if (next < commands.size() && !failed && running.size() < processes()) {
      if (verbose) spl::say(joined(commands[next]));
      running[spawn(commands[next], folder, logOf(next), environment)] = next;
      ++next;
      continue;
    }
    // Whichever has ended, unless that is a child of another's.
    siginfo_t ended{};
    waitid(P_PGID, static_cast<id_t>(folder.group()), &ended, WEXITED | WNOWAIT);
    const auto [child, index] =
        *(running.contains(ended.si_pid) ? running.find(ended.si_pid) : running.begin());
    running.erase(child);
    Exit& outcome = outcomes[index];
    failed |= outcome.failed = spl::awaitChild(child) != 0;
    outcome.log = readBytes(logOf(index));
    if (outcome.log.ends_with('\n')) outcome.log.pop_back();
    if (verbose && !outcome.log.empty()) spl::say(outcome.log);
    if (outcome.failed && outcome.log.empty()) outcome.log = "it gave no reason";
  }
  return outcomes;
}

}  // namespace weir::cli
