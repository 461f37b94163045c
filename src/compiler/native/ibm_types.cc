#include "compiler/native/ibm_types.h"

#include <array>
#include <charconv>

#include "compiler/emit/text.h"
#include "compiler/operator_code.h"

namespace weir::compiler {
namespace {

using Texts = std::vector<std::string>;

std::string suffixOf(const Type& type) {
  if (type.is(Type::Kind::Float32)) return "w";
  if (!type.isInteger()) return {};
  const std::string width = type.bits() == 8    ? "b"
                            : type.bits() == 16 ? "h"
                            : type.bits() == 64 ? "l"
                                                : "";
  return (type.isSigned() ? "" : "u") + width;
}

std::string splLiteral(const std::string& text) {
  std::string literal = "\"";
  for (const char c : text) {
    const std::size_t escape = std::string_view("\"\\\n\r\t\0", 6).find(c);
    if (escape != std::string_view::npos) literal += '\\';
    literal += escape == std::string_view::npos ? c : "\"\\nrt0"[escape];
  }
  return literal + '"';
}

std::string spellElements(const Type& type, Texts parts) {
  if (type.is(Type::Kind::List)) return '[' + join(parts, ",") + ']';
  Texts entries;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (type.is(Type::Kind::Tuple)) parts[i].insert(0, type.names[i] + '=');
    if (type.is(Type::Kind::Map) && i % 2 == 1) {
      entries.back() += ':' + parts[i];
    } else {
      entries.push_back(parts[i]);
    }
  }
  return '{' + join(entries, ",") + '}';
}

/// False for C++'s keywords, and for what would hide a member that the layer itself uses.
bool canNameEnumValue(const std::string& name) {
  constexpr std::string_view taken =
      " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t"
      " char16_t char32_t class co_await co_return co_yield compl concept const const_cast"
      " consteval constexpr constinit continue decltype default defined delete do double"
      " dynamic_cast else enum explicit export extern false float for friend goto if inline int"
      " long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected"
      " public register reinterpret_cast requires return short signed sizeof static static_assert"
      " static_cast struct switch template this thread_local throw true try typedef typeid"
      " typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq"
      " EnumOf Weir deserialize fromWeir hashCode holdsValues load sameAs save serialize toWeir ";
  return !name.starts_with("__") && taken.find(' ' + name + ' ') == std::string_view::npos;
}

}  // namespace

std::string ibmSpelling(const Type* type) {
  std::string text = type->text;
  for (std::size_t at = 0; (at = text.find(", ", at)) != std::string::npos;) text.erase(++at, 1);
  return text;
}

std::string plainValue(const Expression& constant) {
  const Type& type = *constant.type;
  if (type.isFloat()) {
    std::array<char, 32> buffer{};
    const double value = *constant.number();
    const std::string digits(
        buffer.data(),
        (type.bits() == 32 ? std::to_chars(buffer.begin(), buffer.end(), static_cast<float>(value))
                           : std::to_chars(buffer.begin(), buffer.end(), value))
            .ptr);
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
  }
  const std::int64_t value = *constant.integer();
  if (type.is(Type::Kind::Boolean)) return value != 0 ? "true" : "false";
  if (type.is(Type::Kind::Enum)) return type.names[value];
  return type.isSigned() ? std::to_string(value)
                         : std::to_string(static_cast<std::uint64_t>(value));
}

std::string ibmSpelling(const Expression& expression) {
  using Kind = Expression::Kind;
  if (const auto text = expression.string()) return splLiteral(*text);
  if (expression.constant) return plainValue(expression) + suffixOf(*expression.type);
  Texts parts;
  for (const ExpressionPtr& operand : expression.operands)
    parts.push_back(operand ? ibmSpelling(*operand) : "");
  const std::string& text = expression.text;
  switch (expression.kind) {
    case Kind::Variable:
      return expression.variable->name;
    case Kind::Input:
      return "iport$" + std::to_string(expression.port);
    case Kind::Attribute:
      return expression.operands[0]->kind == Kind::Input ? text : parts[0] + '.' + text;
    case Kind::Index:
    case Kind::Slice:
      return parts[0] + '[' + join({parts.begin() + 1, parts.end()}, ":") + ']';
    case Kind::Unary:
      return text + parts[0];
    case Kind::Postfix:
      return parts[0] + text;
    case Kind::Binary:
    case Kind::Each:
    case Kind::Assign:
      return '(' + parts[0] + ' ' + text + ' ' + parts[1] + ')';
    case Kind::Conditional:
      return '(' + parts[0] + " ? " + parts[1] + " : " + parts[2] + ')';
    case Kind::Cast:
      return '(' + ibmSpelling(expression.type) + ')' + parts[0];
    case Kind::Elements:
      return spellElements(*expression.type, parts);
    case Kind::Call:
    case Kind::OutputFunction:
    case Kind::Intrinsic:
      return text + '(' + join(parts) + ')';
    case Kind::Default:
      return expression.type->is(Type::Kind::Optional) ? "null"
                                                       : spellElements(*expression.type, {});
    case Kind::Literal:
    case Kind::Word:
      break;
  }
  return text;
}

std::string IbmTypes::type(const Type* type) {
  const bool isTuple = type->is(Type::Kind::Tuple);
  if (isTuple || type->is(Type::Kind::Enum)) {
    const auto [known, isNew] =
        names_.try_emplace(type, (isTuple ? "Tuple$" : "Enum$") + std::to_string(names_.size()));
    if (isNew) isTuple ? defineTuple(type, known->second) : defineEnum(type, known->second);
    return "SPL::" + known->second;
  }
  if (type->is(Type::Kind::Void)) return "void";
  Texts parts;
  for (const Type* part : type->parts) parts.push_back(this->type(part));
  std::string name = type->text.substr(0, type->text.find_first_of("<["));
  if (type->bound > 0) {
    name = type->isString() ? "bstring" : 'b' + name;
    parts.push_back(std::to_string(type->bound));
  }
  return "SPL::" + name + (parts.empty() ? "" : '<' + join(parts) + " >");
}

void IbmTypes::defineTuple(const Type* tuple, const std::string& name) {
  const std::string own = "::job::" + definitions_.type(tuple);
  std::string accessors, members, visits;
  Texts parameters, initializers;
  for (std::size_t i = 0; i < tuple->parts.size(); ++i) {
    const std::string &attribute = tuple->names[i], part = type(tuple->parts[i]),
                      member = "member$" + std::to_string(i);
    accessors += "  typedef " + part + ' ' + attribute + "_type;\n  " + part + "& get_" +
                 attribute + "() { return " + member + "; }\n  const " + part + "& get_" +
                 attribute + "() const { return " + member + "; }\n  void set_" + attribute +
                 "(const " + part + "& value) { " + member + " = value; }\n";
    members += "  " + part + ' ' + member + "{};\n";
    visits += "    visit(" + cLiteral(attribute) + ", &" + name + "::" + member + ", &" + own +
              "::" + cppMember(attribute) + ");\n";
    parameters.push_back("const " + part + "& " + member);
    initializers.push_back(member + '(' + member + ')');
  }
  text_ += "class " + name + " : public weir::compat::TupleOf<" + name + ", " + own + "> {\n" +
           members + " public:\n  enum { num_attributes = " + std::to_string(parameters.size()) +
           " };\n  " + name + "() = default;\n  " + name + '(' + join(parameters) +
           ") : " + join(initializers) + " {}\n  " + name +
           "(const Tuple& other, bool typesafe = true) { assignFrom(other, typesafe); }\n  " +
           name + "(const ConstValueHandle& other) { assignFrom(other); }\n  " + name +
           "& clear() { reset(); return *this; }\n" + accessors +
           "  static void forEach(const auto& visit) {\n" + visits + "  }\n};\n";
}

void IbmTypes::defineEnum(const Type* enumeration, const std::string& name) {
  // In a template, a value costs nothing unless it is used.
  const std::string values = name + "Values";
  text_ += "template <class Self$> struct " + values +
           " : weir::compat::EnumOf<Self$, ::job::" + definitions_.type(enumeration) +
           "> {\n  using " + values + "::EnumOf::EnumOf;\n";
  for (std::size_t i = 0; i < enumeration->names.size(); ++i) {
    const std::string& value = enumeration->names[i];
    if (!canNameEnumValue(value)) continue;
    text_ += "#ifndef " + value + "\n  static inline const Self$& " + value +
             " = weir::compat::enumValue<Self$, " + std::to_string(i) + ">();\n#endif\n";
  }
  text_ += "};\nstruct " + name + " : " + values + '<' + name + "> {\n  using " + values +
           "::" + values + ";\n};\n";
}

}  // namespace weir::compiler
