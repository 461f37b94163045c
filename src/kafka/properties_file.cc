// Java's format for properties. No message quotes the file, which may hold secrets.

#include <array>

#include "io/text/ascii.h"
#include "io/text/decode.h"
#include "io/text/utf8.h"
#include "weir/io/detail/files.h"
#include "weir/kafka/kafka.h"

namespace weir {
namespace {

bool isPropertySpace(char c) { return isBlank(c) || c == '\f'; }
bool isNoLineEnd(char c) { return c != '\n' && c != '\r'; }

std::string_view takeLine(std::string_view& text) {
  consumeWhile(text, isPropertySpace);
  const std::string_view line = consumeWhile(text, isNoLineEnd);
  consume(text, "\r");
  consume(text, "\n");
  return line;
}

bool continues(std::string_view line) {
  return (line.size() - line.find_last_not_of('\\') - 1) % 2 == 1;
}

/// Takes text up to the first of `stops` that has no backslash before it.
std::string takeEscaped(std::string_view& text, std::string_view stops, const std::string& path) {
  std::string result;
  while (!text.empty() && stops.find(text.front()) == std::string_view::npos) {
    if (consumeUtf16Escapes(text, result)) continue;
    if (text.starts_with("\\u")) {
      throw UsageError(path +
                       R"( has a \u without four hexadecimal digits: write a backslash as \\)");
    }
    const bool escaped = consume(text, "\\");
    const std::size_t control =
        escaped ? std::string_view("tnrf").find(text.front()) : std::string_view::npos;
    result += control == std::string_view::npos ? text.front() : "\t\n\r\f"[control];
    text.remove_prefix(1);
  }
  return result;
}

}  // namespace

KafkaProperties readKafkaProperties(const std::string& path) {
  std::string whole;
  std::array<char, 4096> buffer{};
  const auto file = decodeText(openFile(path), Encoding::Detect);
  while (const std::size_t count = file->read(buffer)) whole.append(buffer.data(), count);

  KafkaProperties properties;
  for (std::string_view text = whole; !text.empty();) {
    std::string line(takeLine(text));
    if (line.empty() || line[0] == '#' || line[0] == '!') continue;
    while (continues(line)) {
      line.pop_back();
      line += takeLine(text);
    }
    std::string_view rest = line;
    const std::string name = takeEscaped(rest, "=: \t\f", path);
    consumeWhile(rest, isPropertySpace);
    if (consume(rest, "=") || consume(rest, ":")) consumeWhile(rest, isPropertySpace);
    std::string value = takeEscaped(rest, {}, path);
    // Java's client trims its settings.
    while (!value.empty() && isBlank(value.back())) value.pop_back();
    properties[name] = std::move(value);
  }
  return properties;
}

}  // namespace weir
