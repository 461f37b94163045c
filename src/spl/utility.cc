#include "weir/spl/detail/utility.h"

#include <cmath>
#include <fstream>

#include "io/transport/paths.h"
#include "weir/spl/detail/error.h"
#include "weir/spl/detail/windows.h"

namespace weir::spl {
namespace {

[[noreturn]] void throwNegative(const std::string& name, const std::string& value) {
  throw UsageError('"' + name + "\" must be 0 or more, not " + value);
}

constexpr const char* blanks = " \t\r";

/// Of the first comma outside quotes and brackets, or the end.
std::size_t endOfValue(std::string_view line) {
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == ',' && depth == 0) {
      return at;
    } else {
      depth += (c == '[' || c == '{' || c == '(') - (c == ']' || c == '}' || c == ')');
    }
  }
  return line.size();
}

SplitFile::Indexes indexesIn(std::string_view rest) {
  if (rest.empty()) throw RuntimeError("the key needs a comma and an index after it");
  rest = rest.substr(0, rest.find('#'));
  SplitFile::Indexes indexes;
  while (!rest.empty()) {
    const std::size_t end = std::min(rest.find(',', 1), rest.size());
    indexes.push_back(fromText<std::int64_t>(rest.substr(1, end - 1)));
    rest.remove_prefix(end);
  }
  return indexes;
}

}  // namespace

Duration secondsParameter(const std::string& name, double seconds) {
  if (!(seconds >= 0)) throwNegative(name, weir::detail::exactText(seconds));
  return seconds < 9e9 ? toDuration(seconds) : Duration::max();
}

std::optional<Duration> limitParameter(const std::string& name, double seconds) {
  if (seconds == 0) return std::nullopt;
  return secondsParameter(name, seconds);
}

std::uint64_t countParameter(const std::string& name, __int128_t count) {
  if (count < 0) throwNegative(name, std::to_string(static_cast<std::int64_t>(count)));
  return static_cast<std::uint64_t>(count);
}

std::string pathIn(const std::string& directory, const std::string& name) {
  return directory + (directory.ends_with('/') ? "" : "/") + name;
}

std::uint64_t secondsSinceEpoch(Timestamp time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time.time_since_epoch());
  return static_cast<std::uint64_t>(seconds.count());
}

SplitFile::SplitFile(std::string path, bool isText,
                     const std::function<bool(const std::string&, const Indexes&)>& add)
    : path_(std::move(path)) {
  weir::detail::checkReadable(path_);
  std::ifstream file(path_);
  std::string line;
  for (std::size_t number = 1; std::getline(file, line); ++number) {
    if (number == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    const std::size_t first = line.find_first_not_of(blanks);
    if (first == std::string::npos || line[first] == '#') continue;
    const bool raw = isText && line[first] != '"';
    const std::size_t end = raw ? std::min(line.find(','), line.size()) : endOfValue(line);
    const std::string key = line.substr(0, end);
    try {
      const Indexes indexes = indexesIn(std::string_view(line).substr(end));
      if (key.substr(0, key.find_last_not_of(blanks) + 1) == "default") {
        default_ = indexes;
      } else if (!add(isText && !raw ? fromText<std::string>(key) : key, indexes)) {
        throw RuntimeError("an earlier line has the key " + key);
      }
    } catch (const RuntimeError& error) {
      throw DataError(path_ + ':' + std::to_string(number) + ": " + error.what());
    }
  }
  if (!file.eof()) throw IoError("cannot read " + path_);
}

const SplitFile::Indexes& SplitFile::otherwise(
    const std::function<std::string()>& describeKey) const {
  if (default_) return *default_;
  throw RuntimeError(path_ + " has no line for the key " + describeKey() +
                     ", and none that starts with \"default\"");
}

}  // namespace weir::spl
