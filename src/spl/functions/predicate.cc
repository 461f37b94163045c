// evalPredicate: a small language of conditions on a tuple's attributes, evaluated as it is read.

#include <algorithm>
#include <charconv>
#include <string_view>
#include <variant>

#include "io/spl/text_scanner.h"
#include "io/text/ascii.h"
#include "spl/functions/stored.h"
#include "weir/spl/detail/functions/any_value.h"

namespace weir::spl::fn {
namespace {

using Kind = Schema::Kind;
using Integer = __int128_t;

struct Malformed {};

/// An element beyond its list, or a quotient by zero. Every comparison with it is false.
struct Missing {};

struct List {
  const Schema* schema;
  const void* values;
};

using Value = std::variant<Missing, bool, Integer, float, double, std::string, List>;

Value valueAt(const Schema& schema, const void* value) {
  switch (schema.kind) {
    case Kind::Bool:
      return *static_cast<const bool*>(value);
    case Kind::Signed:
    case Kind::Unsigned:
      return integerAt(schema, value);
    case Kind::Float:
      if (schema.size == 4) return *static_cast<const float*>(value);
      return *static_cast<const double*>(value);
    case Kind::String:
      return *static_cast<const std::string*>(value);
    case Kind::List:
      return List{&schema, value};
    default:
      throw Malformed{};
  }
}

template <class T>
const T& as(const Value& value) {
  if (const T* held = std::get_if<T>(&value)) return *held;
  throw Malformed{};
}

bool isMissing(const Value& value) { return std::holds_alternative<Missing>(value); }
bool isTrue(const Value& value) { return !isMissing(value) && as<bool>(value); }

std::partial_ordering compare(const Value& left, const Value& right) {
  return std::visit(
      []<class A, class B>(const A& a, const B& b) -> std::partial_ordering {
        constexpr bool floats = std::is_floating_point_v<A> || std::is_floating_point_v<B>;
        constexpr bool numbers =
            (Number<A> || std::is_same_v<A, Integer>) && (Number<B> || std::is_same_v<B, Integer>);
        if constexpr (std::is_same_v<A, Missing> || std::is_same_v<B, Missing>) {
          return std::partial_ordering::unordered;
        } else if constexpr (numbers && floats) {
          // A float32 attribute equals the literal that it was written as.
          using Common = std::conditional_t<std::is_same_v<A, float> || std::is_same_v<B, float>,
                                            float, double>;
          return static_cast<Common>(a) <=> static_cast<Common>(b);
        } else if constexpr (std::is_same_v<A, B> && !std::is_same_v<A, List>) {
          return a <=> b;
        } else {
          throw Malformed{};
        }
      },
      left, right);
}

/// In 64 bits, which wrap.
Value calculate(std::string_view sign, const Value& left, const Value& right) {
  if (isMissing(left) || isMissing(right)) return Missing{};
  const Integer a = as<Integer>(left), b = as<Integer>(right);
  const auto x = static_cast<std::uint64_t>(a), y = static_cast<std::uint64_t>(b);
  const auto wrapped = [](std::uint64_t bits) { return Integer{static_cast<std::int64_t>(bits)}; };
  switch (sign[0]) {
    case '+':
      return wrapped(x + y);
    case '-':
      return wrapped(x - y);
    case '*':
      return wrapped(x * y);
    case '/':
    case '%':
      return b == 0 ? Value(Missing{}) : Value(sign == "/" ? a / b : a % b);
    case '<':
      return y < 64 ? wrapped(x << y) : Integer{0};
    case '>':
      return a >> std::min<std::uint64_t>(y, 64);
    default:
      return sign == "&" ? a & b : sign == "|" ? a | b : a ^ b;
  }
}

class Evaluator {
 public:
  Evaluator(std::string_view text, const Schema& schema, const void* tuple)
      : scanner_(text), schema_(schema), tuple_(tuple) {}

  bool run() {
    const bool result = isTrue(either());
    scanner_.skipSpace();
    if (!scanner_.rest.empty()) throw Malformed{};
    return result;
  }

 private:
  // Both sides are always read, so that a fault shows whatever the tuple holds.
  Value either() {
    Value value = both();
    while (accept("||")) {
      const bool first = isTrue(value);
      value = isTrue(both()) || first;
    }
    return value;
  }

  Value both() {
    Value value = comparison();
    while (accept("&&")) {
      const bool first = isTrue(value);
      value = isTrue(comparison()) && first;
    }
    return value;
  }

  Value comparison() {
    Value left = arithmetic(0);
    if (nextWord() == "in" && accept("in")) {
      const List list = as<List>(operand());
      bool found = false;
      forEachEntry(*list.schema, list.values, [&](const void* element, const void*) {
        found = compare(left, valueAt(*list.schema->element, element)) == 0 || found;
      });
      return found;
    }
    const std::string_view sign = acceptAny("== != <= >= < >");
    if (sign.empty()) return left;
    const Value right = arithmetic(0);
    const std::partial_ordering order = compare(left, right);
    if (sign == "!=") return order != 0 && !isMissing(left) && !isMissing(right);
    return order == 0  ? sign.ends_with('=')
           : order < 0 ? sign[0] == '<'
                       : order > 0 && sign[0] == '>';
  }

  /// Every such operator binds more tightly than a comparison.
  Value arithmetic(std::size_t level) {
    static constexpr std::string_view levels[] = {"|", "^", "&", "<< >>", "+ -", "* / %"};
    if (level == std::size(levels)) return operand();
    Value value = arithmetic(level + 1);
    while (!scanner_.rest.starts_with("||") && !scanner_.rest.starts_with("&&")) {
      const std::string_view sign = acceptAny(levels[level]);
      if (sign.empty()) break;
      value = calculate(sign, value, arithmetic(level + 1));
    }
    return value;
  }

  /// Leaves no space before what follows.
  Value operand() {
    if (++depth_ > 100) throw Malformed{};
    Value value;
    if (accept("!")) {
      value = !isTrue(operand());
    } else if (accept("~")) {
      value = calculate("^", operand(), Integer{-1});
    } else if (accept("-")) {
      value = operand();
      const double* real = std::get_if<double>(&value);
      value = real != nullptr ? Value(-*real) : calculate("-", Integer{0}, value);
    } else if (accept("(")) {
      value = either();
      expect(")");
    } else if (scanner_.rest.starts_with('"') || scanner_.rest.starts_with('\'')) {
      if (!scanner_.read(schemaOf<std::string>(), &value.emplace<std::string>())) throw Malformed{};
    } else {
      const std::string_view word = nextWord();
      const bool numeric = word.empty() || (word[0] >= '0' && word[0] <= '9');
      value = numeric ? number() : named(word);
    }
    --depth_;
    scanner_.skipSpace();
    return value;
  }

  Value number() {
    std::string_view& rest = scanner_.rest;
    const bool hex = accept("0x");
    std::uint64_t integer = 0;
    double real = 0;
    const auto whole =
        std::from_chars(rest.data(), rest.data() + rest.size(), integer, hex ? 16 : 10);
    const auto any = hex ? whole : std::from_chars(rest.data(), rest.data() + rest.size(), real);
    const bool isInteger = whole.ptr == any.ptr;
    if ((isInteger ? whole : any).ec != std::errc()) throw Malformed{};
    rest.remove_prefix(any.ptr - rest.data());
    // The suffix of a type changes no value.
    rest.remove_prefix(std::min({rest.find_first_not_of("sufbhwl"), rest.size(), std::size_t{2}}));
    return isInteger ? Value(Integer{integer}) : Value(real);
  }

  Value named(std::string_view name) {
    accept(name);
    if (name == "true" || name == "false") return name == "true";
    const auto field = std::find_if(schema_.fields.begin(), schema_.fields.end(),
                                    [&](const Schema::Field& one) { return one.name == name; });
    if (field == schema_.fields.end()) throw Malformed{};
    Value value = valueAt(field->schema, fieldAt(*field, tuple_));
    if (!accept("[")) return value;

    const List list = as<List>(value);
    Integer index = as<Integer>(operand());
    expect("]");
    value = Missing{};
    forEachEntry(*list.schema, list.values, [&](const void* element, const void*) {
      if (index-- == 0) value = valueAt(*list.schema->element, element);
    });
    return value;
  }

  std::string_view nextWord() {
    scanner_.skipSpace();
    const auto end = std::find_if(scanner_.rest.begin(), scanner_.rest.end(),
                                  [](char c) { return !isLetter(c) && !isDigit(c) && c != '_'; });
    return {scanner_.rest.begin(), end};
  }

  bool accept(std::string_view token) {
    scanner_.skipSpace();
    if (!scanner_.rest.starts_with(token)) return false;
    scanner_.rest.remove_prefix(token.size());
    return true;
  }

  /// The first of these space-separated tokens that comes next, or nothing.
  std::string_view acceptAny(std::string_view tokens) {
    for (std::size_t start = 0; start < tokens.size();) {
      const std::string_view token = tokens.substr(start, tokens.find(' ', start) - start);
      if (accept(token)) return token;
      start += token.size() + 1;
    }
    return {};
  }

  void expect(std::string_view token) {
    if (!accept(token)) throw Malformed{};
  }

  weir::detail::TextScanner scanner_;
  const Schema& schema_;
  const void* tuple_;
  int depth_ = 0;
};

}  // namespace

bool evaluate(const std::string& predicate, const Schema& schema, const void* tuple,
              std::int32_t& error) {
  try {
    const bool result = Evaluator(predicate, schema, tuple).run();
    error = 0;
    return result;
  } catch (const Malformed&) {
    error = 1;
    return false;
  }
}

}  // namespace weir::spl::fn
