// Reads only what the queries can give: flat objects with no blanks, escapes or exponents. That
// keeps it short, and apart from the readers of the engine that it checks.

#include <array>
#include <stdexcept>
#include <string_view>

#include "../workloads.h"
#include "nexmark.h"

namespace bench::nexmark {
namespace {

/// Takes the text up to the end of the first `mark`, and returns what was before that.
std::string_view takeThrough(std::string_view& text, std::string_view mark) {
  const std::size_t end = text.find(mark);
  if (end == std::string_view::npos) throw std::runtime_error("a line is no flat JSON object");
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end + mark.size());
  return taken;
}

class RowHash {
 public:
  /// A timestamp always has its milliseconds.
  void addString(std::string_view text) {
    feed(text);
    if (text.size() == 19 && text[10] == ' ' && text[13] == ':') feed(".000");
  }

  /// NULL is \N, and a number has no zeros at the end of its fraction.
  void addLiteral(std::string_view text) {
    if (text.find('.') != std::string_view::npos) {
      while (text.ends_with('0')) text.remove_suffix(1);
      if (text.ends_with('.')) text.remove_suffix(1);
    }
    feed(text == "null" ? "\\N" : text);
  }

  void separate() { feed("\t"); }
  std::uint64_t value() const { return mix(hash_); }

 private:
  void feed(std::string_view text) {
    for (const char c : text) hash_ = (hash_ ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  }

  std::uint64_t hash_ = 0xCBF29CE484222325;
};

void addRow(Digest& digest, std::string_view line) {
  const std::int64_t weight = line.starts_with(R"({"op":"-)") ? -1 : 1;
  if (line.starts_with(R"({"op":)")) takeThrough(line, ",");
  line = takeThrough(line, "}\n");
  RowHash hash;
  while (!line.empty()) {
    takeThrough(line, "\":");
    if (line.starts_with('"')) {
      line.remove_prefix(1);
      hash.addString(takeThrough(line, "\""));
    } else {
      const std::string_view literal = line.substr(0, line.find(','));
      hash.addLiteral(literal);
      line.remove_prefix(literal.size());
    }
    if (!line.empty()) hash.separate();
  }
  digest.rows += weight;
  digest.checksum += static_cast<std::uint64_t>(weight) * hash.value();
}

}  // namespace

Digest digestOf(std::FILE* result) {
  Digest digest;
  std::array<char, 1 << 16> line{};
  while (std::fgets(line.data(), line.size(), result) != nullptr) addRow(digest, line.data());
  if (std::ferror(result) != 0) throw std::runtime_error("cannot read the result");
  return digest;
}

}  // namespace bench::nexmark
