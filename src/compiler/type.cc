#include "compiler/type.h"

#include <algorithm>
#include <array>

#include "weir/core/change.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;

/// By kind.
constexpr std::array<std::string_view, 27> spellings{
    "<error>", "void",      "boolean", "int8",   "int16",   "int32",   "int64",
    "uint8",   "uint16",    "uint32",  "uint64", "float32", "float64", "rstring",
    "ustring", "timestamp", "blob",    "enum",   "list",    "set",     "map",
    "tuple",   "optional",  "[]",      "{}",     "null",    ""};
static_assert(spellings.size() == static_cast<std::size_t>(Kind::Variable) + 1);

std::string spell(const Type& type) {
  std::string inner;
  for (std::size_t i = 0; i < std::max(type.parts.size(), type.names.size()); ++i) {
    if (i > 0) inner += ", ";
    if (!type.parts.empty()) inner += type.parts[i]->text;
    if (type.is(Kind::Tuple)) inner += ' ';
    if (!type.names.empty()) inner += type.names[i];
  }
  if (type.is(Kind::Variable)) return inner;
  std::string text(spellings[static_cast<std::size_t>(type.kind)]);
  if (!inner.empty()) text += type.is(Kind::Enum) ? '{' + inner + '}' : '<' + inner + '>';
  return type.bound > 0 ? text + '[' + std::to_string(type.bound) + ']' : text;
}

}  // namespace

int Type::bits() const {
  if (isFloat()) return is(Kind::Float32) ? 32 : 64;
  return 8 << (static_cast<int>(kind) - static_cast<int>(Kind::Int8)) % 4;
}

bool Type::isChangeKind() const {
  return is(Kind::Enum) && std::ranges::equal(names, weirEnumerators(ChangeKind()));
}

bool Type::changes() const {
  return is(Kind::Tuple) && std::ranges::any_of(parts, &Type::isChangeKind);
}

std::optional<std::size_t> Type::indexOf(std::string_view name) const {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

bool Type::contains(bool (*test)(const Type&)) const {
  return test(*this) || std::any_of(parts.begin(), parts.end(),
                                    [&](const Type* part) { return part->contains(test); });
}

const Type* Types::get(Kind kind, std::vector<const Type*> parts, std::vector<std::string> names,
                       std::uint32_t bound) {
  Type type{kind, std::move(parts), std::move(names), bound};
  for (const Type* part : type.parts) {
    if (part->is(Kind::Error)) return part;
    type.depth = std::max(type.depth, part->depth + 1);
  }
  type.text = spell(type);
  auto& slot = types_[type.text];
  if (!slot) slot = std::make_unique<Type>(std::move(type));
  return slot.get();
}

const Type* Types::primitive(std::string_view keyword) {
  for (auto i = static_cast<std::size_t>(Kind::Void); i < static_cast<std::size_t>(Kind::Enum);
       ++i) {
    if (spellings[i] == keyword) return get(static_cast<Kind>(i));
  }
  return nullptr;
}

const Type* Types::unbounded(const Type* type) {
  if (!type->hasBounds()) return type;
  std::vector<const Type*> parts = type->parts;
  for (const Type*& part : parts) part = unbounded(part);
  return get(type->kind, std::move(parts), type->names);
}

}  // namespace weir::compiler
