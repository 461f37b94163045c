#include "native/fields.h"

namespace weir::flink {

void putText(std::string& bytes, std::optional<std::string_view> text) {
  if (text && text->size() > INT32_MAX) throw DataError("Java cannot take 2 GiB in one piece");
  putNumber(bytes, text ? static_cast<std::int32_t>(text->size()) : -1);
  bytes += text.value_or("");
}

void putMessage(std::string& bytes, const detail::MessageView& message) {
  putText(bytes, message.topic);
  putNumber(bytes, message.partition);
  putNumber(bytes, message.offset);
  putNumber(bytes, message.timestamp);
  putText(bytes, message.key);
  putText(bytes, message.value);
  putNumber(bytes, static_cast<std::int32_t>(message.headers.size()));
  for (const auto& [name, value] : message.headers) {
    putText(bytes, name);
    putText(bytes, value);
  }
}

std::optional<std::string_view> FieldReader::textOrNull() {
  const auto size = number<std::int32_t>();
  return size < 0 ? std::nullopt : std::optional(take(size));
}

void FieldReader::read(detail::MessageView& message) {
  message.topic = text();
  message.partition = number<std::int32_t>();
  message.offset = number<std::int64_t>();
  message.timestamp = number<std::int64_t>();
  message.key = textOrNull();
  message.value = textOrNull();
  message.headers.clear();
  for (auto left = number<std::int32_t>(); left > 0; --left) {
    const std::string_view name = text();
    message.headers.emplace_back(name, text());
  }
}

std::string_view FieldReader::take(std::size_t size) {
  if (size > rest_.size()) throw StateError("what came from the host is cut short");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

}  // namespace weir::flink
