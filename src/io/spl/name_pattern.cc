#include "io/spl/name_pattern.h"

#include <array>
#include <climits>
#include <ctime>

#include "io/text/ascii.h"
#include "io/text/classic_locale.h"
#include "weir/core/error.h"

namespace weir::detail {
namespace {

constexpr std::string_view idMark = "{id}", localMark = "{localtime:", utcMark = "{gmtime:";

std::string timeText(const std::string& format, Timestamp now, bool local) {
  const std::time_t seconds =
      std::chrono::floor<std::chrono::seconds>(now).time_since_epoch().count();
  std::tm parts{};
  local ? localtime_r(&seconds, &parts) : gmtime_r(&seconds, &parts);
  const ClassicLocale classic;
  std::array<char, PATH_MAX> text;
  return {text.data(), std::strftime(text.data(), text.size(), format.c_str(), &parts)};
}

}  // namespace

bool isNamePattern(const std::string& path) {
  const auto has = [&](std::string_view mark) { return path.find(mark) != std::string::npos; };
  return has(idMark) || has(localMark) || has(utcMark);
}

bool hasNumber(const std::string& path) { return path.find(idMark) != std::string::npos; }

std::string expandName(const std::string& pattern, std::uint64_t id, Timestamp now) {
  std::string name;
  for (std::string_view rest = pattern; !rest.empty();) {
    if (consume(rest, idMark)) {
      name += std::to_string(id);
    } else if (const bool local = consume(rest, localMark); local || consume(rest, utcMark)) {
      const std::string format(consumeWhile(rest, [](char c) { return c != '}'; }));
      if (!consume(rest, "}")) throw UsageError("the time in " + pattern + " has no closing }");
      name += timeText(format, now, local);
    } else {
      name += rest.front();
      rest.remove_prefix(1);
    }
  }
  return name;
}

}  // namespace weir::detail
