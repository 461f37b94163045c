#include "io/identity/rotated_name.h"

#include <algorithm>
#include <string_view>

#include "io/text/ascii.h"
#include "io/transport/compress.h"

namespace weir::detail {
namespace {

std::size_t leadingDigits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// The places in `stem`, after its folder, from which a separator and a number or date fill it.
std::vector<std::size_t> labelsIn(std::string_view stem) {
  const std::size_t nameStart = stem.rfind('/') + 1;
  const std::size_t lastOther = stem.find_last_not_of("0123456789.-_:TZ");
  const std::size_t first = lastOther == std::string_view::npos ? 0 : lastOther;
  std::vector<std::size_t> places;
  for (std::size_t i = std::max(first, nameStart + 1); i + 1 < stem.size(); ++i) {
    if (!isDigit(stem[i]) && !isLetter(stem[i]) && isDigit(stem[i + 1])) places.push_back(i);
  }
  return places;
}

/// As 20240101, 2024-01-01 or 01-01-2024 start, and not as 2-2024-01-01, which is another log's.
bool isDateLabel(std::string_view label) {
  if (std::ranges::count_if(label, isDigit) < 8) return false;
  const std::size_t first = leadingDigits(label);
  return first == 4 || first >= 8 || (first == 2 && leadingDigits(label.substr(3)) == 2);
}

}  // namespace

std::vector<RotatedName> rotatedNamesIn(const std::string& path) {
  using Form = RotatedName::Form;
  const std::string stem = uncompressedName(path);
  std::vector<RotatedName> names;
  for (const std::size_t place : labelsIn(stem)) {
    const std::string label = stem.substr(place + 1);
    const bool isCount = label.size() <= 4 && leadingDigits(label) == label.size();
    names.push_back({stem.substr(0, place), Form::Appended, isCount ? std::stoi(label) : 0});
  }
  const std::size_t dot = stem.find_last_of("./");
  if (dot == std::string::npos || stem[dot] != '.') return names;
  const std::string body = stem.substr(0, dot);
  for (const std::size_t place : labelsIn(body)) {
    names.push_back({body.substr(0, place) + stem.substr(dot),
                     isDateLabel(body.substr(place + 1)) ? Form::Dated : Form::Numbered});
  }
  return names;
}

std::optional<RotatedName> rotationOf(const std::string& original, const std::string& path) {
  for (RotatedName& name : rotatedNamesIn(path)) {
    if (name.original == original) return std::move(name);
  }
  return std::nullopt;
}

std::string uncompressedName(const std::string& path) {
  const bool hasEnding = compressionOf(path) != Compression::None || path.ends_with(".xz") ||
                         path.ends_with(".lz4") || path.ends_with(".zip");
  return hasEnding ? path.substr(0, path.rfind('.')) : path;
}

}  // namespace weir::detail
