#include "weir/spl/detail/text.h"

#include <charconv>

#include "io/text/ascii.h"
#include "weir/io/spl_text.h"
#include "weir/spl/detail/error.h"

namespace weir::detail {

std::string textOf(const Schema& schema, const void* value) {
  std::string text;
  appendSplText(schema, value, text);
  return text;
}

void storeText(std::string_view text, const Schema& schema, void* value) {
  const std::string fault = parseSplText(text, schema, value);
  if (fault.empty()) return;
  throw spl::RuntimeError("cannot convert " + excerpt(text) + " to " + splTypeName(schema) + ": " +
                          fault);
}

template <class Number>
std::string textOfNumber(Number value) {
  if constexpr (std::is_integral_v<Number>) {
    return std::to_string(value);
  } else {
    std::string text;
    appendSplText(value, text);
    return text;
  }
}

template <class Number>
Number numberIn(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) [[unlikely]] {
    storeText(text, schemaOf<Number>(), &value);
  }
  return value;
}

template std::string textOfNumber(std::int8_t);
template std::int8_t numberIn(std::string_view);
template std::string textOfNumber(std::int16_t);
template std::int16_t numberIn(std::string_view);
template std::string textOfNumber(std::int32_t);
template std::int32_t numberIn(std::string_view);
template std::string textOfNumber(std::int64_t);
template std::int64_t numberIn(std::string_view);
template std::string textOfNumber(std::uint8_t);
template std::uint8_t numberIn(std::string_view);
template std::string textOfNumber(std::uint16_t);
template std::uint16_t numberIn(std::string_view);
template std::string textOfNumber(std::uint32_t);
template std::uint32_t numberIn(std::string_view);
template std::string textOfNumber(std::uint64_t);
template std::uint64_t numberIn(std::string_view);
template std::string textOfNumber(float);
template float numberIn(std::string_view);
template std::string textOfNumber(double);
template double numberIn(std::string_view);

}  // namespace weir::detail
