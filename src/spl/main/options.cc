#include "spl/main/options.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "io/text/ascii.h"
#include "status/address.h"
#include "weir/core/key.h"
#include "weir/spl/detail/windows.h"
#include "weir/store/file_system.h"

namespace weir::spl {
namespace {

template <class Number>
std::optional<Number> numberIn(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::size_t countOf(const std::string& text, std::size_t most) {
  const auto count = numberIn<std::size_t>(text);
  if (!count || *count < 1 || *count > most) {
    throw UsageError("a whole number from 1 to " + std::to_string(most));
  }
  return *count;
}

Duration secondsOf(const std::string& text) {
  const auto seconds = numberIn<double>(text);
  if (!seconds || !(*seconds >= 1e-6 && *seconds <= 1e9)) {
    throw UsageError("a number of seconds from 1e-6 to 1e9, such as 30 or 0.5");
  }
  return toDuration(*seconds);
}

Level levelOf(const std::string& text) {
  if (const std::optional<Level> level = levelNamed(text)) return *level;
  throw UsageError("off, error, warn, info, debug or trace");
}

// IBM numbers log levels from error, and trace levels from off.
Level logLevelOf(const std::string& text) {
  const auto number = numberIn<unsigned>(text);
  return number && *number < 5 ? static_cast<Level>(*number + 1) : levelOf(text);
}

void setState(JobOptions& options, const std::string& folder) {
  if (folder.empty()) throw UsageError("the name of a folder");
  options.run.stateDirectory = folder;
}

void setDataDirectory(JobOptions& options, const std::string& folder) {
  if (systemFileSystem().status(folder).kind != FileStatus::Kind::Directory) {
    throw UsageError("a folder that exists");
  }
  options.dataDirectory = folder;
}

void addValue(JobOptions& options, const std::string& text) {
  if (!isValue(text)) throw UsageError("of the form name=value");
  const std::size_t equals = text.find('=');
  options.values[text.substr(0, equals)] = text.substr(equals + 1);
}

using Text = const std::string&;

constexpr auto flags = std::to_array<JobFlag>({
    {"", "threads", "N", "Share parsing and keyed windows among N threads (1)",
     [](JobOptions& o, Text text) { o.run.threads = countOf(text, weir::detail::keyGroupCount); }},
    {"", "state", "DIR", "Keep checkpoints in DIR, and resume from there", setState},
    {"", "fresh", "", "Discard those checkpoints and start again",
     [](JobOptions& o, Text) { o.run.fresh = true; }},
    {"", "period", "SECONDS", "Time between checkpoints, if the job declares no region (1)",
     [](JobOptions& o, Text text) { o.run.period = secondsOf(text); }},
    {"", "may-drop-state", "OPERATOR", "Let it start empty if it has changed; may be repeated",
     [](JobOptions& o, Text name) { o.run.mayDropState.push_back(name); }},
    {"", "until-caught-up", "",
     "Read what is there, make a checkpoint, and stop with the streams open",
     [](JobOptions& o, Text) { o.run.untilCaughtUp = true; }},
    {"", "listen", "ADDRESS", "Where the job's sockets listen if it names no address (loopback)",
     [](JobOptions& o, Text address) {
       if (address.empty()) throw UsageError("an address, such as 0.0.0.0 for every interface");
       o.listenAddress = address;
     }},
    {"", "batch-size", "N", "The most tuples in a batch; it can change how streams interleave",
     [](JobOptions& o, Text text) { o.run.batchSize = countOf(text, std::size_t{1} << 20); }},
    {"", "http", "[HOST:]PORT", "Serve a status page and metrics, by default on loopback",
     [](JobOptions& o, Text text) {
       const status::Address checked(text);
       o.httpAddress = text;
     }},
    {"d", "data-directory", "DIR", "Where all relative paths lead, also those in values",
     setDataDirectory},
    {"k", "kill-after", "SECONDS", "Stop after this long, with status 0",
     [](JobOptions& o, Text text) { o.killAfter = secondsOf(text); }},
    {"l", "log-level", "LEVEL", "What appLog shows: off, error, warn or info (warn)",
     [](JobOptions& o, Text text) { o.logLevel = logLevelOf(text); }},
    {"t", "trace-level", "LEVEL", "What appTrc shows: also debug or trace (error)",
     [](JobOptions& o, Text text) { o.traceLevel = levelOf(text); }},
    {"q", "quiet", "", "Show no progress and no summary",
     [](JobOptions& o, Text) { o.quiet = true; }},
    {"P", "value", "NAME=VALUE", "The same as a bare NAME=VALUE", addValue},
    {"c", "log-to-stderr", "", "Has no effect: the log always goes there",
     [](JobOptions&, Text) {}},
});

/// `spelling` is as "--state" or "-k".
const JobFlag& flagSpelled(const std::string& spelling) {
  std::vector<std::string> known;
  for (const JobFlag& flag : flags) {
    known.push_back("--" + std::string(flag.name));
    if (spelling == known.back() || spelling.substr(1) == flag.letter) return flag;
  }
  throw UsageError("there is no option " + excerpt(spelling) + suggestion(spelling, known));
}

/// Returns how many of the arguments it took.
std::size_t takeFlag(std::span<const std::string> arguments, JobOptions& options) {
  const std::string& word = arguments.front();
  const bool isLong = word.starts_with("--");
  const std::size_t end = isLong ? std::min(word.find('='), word.size()) : 2;
  const JobFlag& flag = flagSpelled(word.substr(0, end));
  const std::string name = "--" + std::string(flag.name);
  const bool attached = end < word.size(), follows = !attached && !flag.operand.empty();
  if (attached && flag.operand.empty()) throw UsageError(name + " takes no value");
  if (follows && arguments.size() < 2)
    throw UsageError(name + " needs " + std::string(flag.operand));
  const std::string value = follows ? arguments[1] : attached ? word.substr(end + isLong) : "";
  try {
    flag.apply(options, value);
  } catch (const UsageError& rule) {
    throw UsageError(name + " must be " + rule.what() + ", not " + excerpt(value));
  }
  return follows ? 2 : 1;
}

}  // namespace

std::span<const JobFlag> jobFlags() { return flags; }

JobOptions parseJobOptions(std::span<const std::string> arguments) {
  JobOptions options;
  while (!arguments.empty()) {
    const std::string& word = arguments.front();
    std::size_t taken = 1;
    if (word.size() > 1 && word.starts_with('-')) {
      taken = takeFlag(arguments, options);
    } else if (isValue(word)) {
      addValue(options, word);
    } else {
      throw UsageError(excerpt(word) + " is neither an option nor of the form name=value");
    }
    arguments = arguments.subspan(taken);
  }
  const RunOptions& run = options.run;
  const std::string_view needsState = run.fresh                   ? "--fresh"
                                      : !run.mayDropState.empty() ? "--may-drop-state"
                                      : run.untilCaughtUp         ? "--until-caught-up"
                                                                  : "";
  if (run.stateDirectory.empty() && !needsState.empty())
    throw UsageError(std::string(needsState) + " needs --state, without which nothing is kept");
  return options;
}

bool isValue(std::string_view argument) {
  const std::size_t equals = argument.find('=');
  return equals != 0 && equals != std::string_view::npos;
}

std::optional<Level> levelNamed(std::string_view text) {
  constexpr std::array names{"off", "error", "warn", "info", "debug", "trace"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (equalIgnoringCase(text, names[i]) || text == std::to_string(i))
      return static_cast<Level>(i);
  }
  return std::nullopt;
}

std::string helpFor(const Program& program, const std::string& command) {
  std::string text = "Runs the SPL job " + std::string(program.name) + ".\nUsage: " + command;
  for (const SubmissionValue& value : program.submissionValues) {
    const std::string word = std::string(value.name) + "=...";
    text += value.required ? " " + word : " [" + word + "]";
  }
  text += " [OPTIONS]\n\nOptions:\n";
  for (const JobFlag& flag : flags) {
    std::string line = flag.letter.empty() ? "  " : "  -" + std::string(flag.letter) + ",";
    line.append("--").append(flag.name).append(" ").append(flag.operand).resize(30, ' ');
    text.append(line).append(flag.help).append("\n");
  }
  return text;
}

}  // namespace weir::spl
