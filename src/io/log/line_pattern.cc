#include "io/log/line_pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <map>
#include <new>

#include "io/text/ascii.h"
#include "weir/io/log_reader.h"

namespace weir {

std::string combinedPattern() {
  const std::string quoted = R"((?:[^"\\]++|\\.)*+)";
  return R"(^(?<host>\S+) (?<ident>\S+) (?<user>.+?) \[(?<time>[^\]]+)\] )"
         R"("(?<request>(?<method>[A-Z]+) (?<path>(?:[^"\\ ]++|\\.)++))"
         R"((?: (?<protocol>HTTP/[\d.]+))?|)" +
         quoted + R"~()" (?<status>\d{3}) (?<bytes>\d+|-)(?: "(?<referer>)~" + quoted +
         R"~()" "(?<agent>)~" + quoted + R"~()")?(?: |$))~";
}

std::string syslogPattern() {
  return R"(^(?:<(?<priority>\d{1,3})>)?(?:)"
         R"(1 (?<time>\S+) (?<host>\S+) (?<program>\S+) (?<pid>\S+) \S+ )"
         R"((?:-|(?:\[(?:[^\]\\]|\\.)*\])+) ?|)"
         R"((?<time>[A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d(?:\.\d+)?|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[-+][\d:]+)?) )"
         R"((?!(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL) ))"
         R"((?<host>\S+) +(?:(?<program>[^\s:\[]+)(?:\[(?<pid>\d+)\])?: ?)?)(?<message>.*))";
}

namespace detail {
namespace {

std::string pcreMessage(int error) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(error, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

}  // namespace

struct LinePattern::Compiled {
  std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match{nullptr,
                                                                       pcre2_match_data_free};
  const PCRE2_SIZE* bounds = nullptr;
};

LinePattern::LinePattern(const std::string& pattern) : compiled_(std::make_unique<Compiled>()) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  // It matches bytes, since a log need not be valid UTF-8.
  compiled_->code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                      PCRE2_DUPNAMES, &error, &offset, nullptr));
  pcre2_code* const code = compiled_->code.get();
  if (code == nullptr) {
    throw UsageError("the pattern is wrong after " + excerpt(pattern.substr(0, offset)) + ": " +
                     pcreMessage(error));
  }
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  compiled_->match.reset(pcre2_match_data_create_from_pattern(code, nullptr));
  if (!compiled_->match) throw std::bad_alloc();
  compiled_->bounds = pcre2_get_ovector_pointer(compiled_->match.get());

  std::uint32_t count = 0, entryBytes = 0;
  PCRE2_SPTR entry = nullptr;
  pcre2_pattern_info(code, PCRE2_INFO_NAMECOUNT, &count);
  pcre2_pattern_info(code, PCRE2_INFO_NAMEENTRYSIZE, &entryBytes);
  pcre2_pattern_info(code, PCRE2_INFO_NAMETABLE, static_cast<void*>(&entry));
  std::map<std::size_t, std::string> byNumber;
  for (; count > 0; --count, entry += entryBytes)
    byNumber[entry[0] << 8 | entry[1]] = reinterpret_cast<const char*>(entry + 2);
  for (const auto& [number, name] : byNumber) {
    const std::size_t index = std::ranges::find(names_, name) - names_.begin();
    if (index == names_.size()) names_.push_back(name);
    groups_.resize(names_.size());
    groups_[index].push_back(number);
  }
  if (names_.empty()) throw UsageError(R"(the pattern needs a named group, such as (?<level>\w+))");
}

LinePattern::~LinePattern() = default;

Outcome LinePattern::match(std::string_view line) {
  line_ = line;
  const auto run = [&](std::uint32_t options) {
    return pcre2_match(compiled_->code.get(), reinterpret_cast<PCRE2_SPTR>(line.data()),
                       line.size(), 0, options, compiled_->match.get(), nullptr);
  };
  int result = run(0);
  if (result == PCRE2_ERROR_JIT_STACKLIMIT) result = run(PCRE2_NO_JIT);
  if (result >= 0) return {};
  if (result == PCRE2_ERROR_NOMATCH) return Problem{"does not match the pattern"};
  return Problem{"is too much for the pattern: " + pcreMessage(result)};
}

std::string_view LinePattern::text(std::size_t name) const {
  for (const std::size_t group : groups_[name]) {
    const PCRE2_SIZE begin = compiled_->bounds[2 * group], end = compiled_->bounds[2 * group + 1];
    if (begin != PCRE2_UNSET) return line_.substr(begin, end - begin);
  }
  return {};
}

}  // namespace detail
}  // namespace weir
