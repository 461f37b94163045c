#include "compiler/emit/definitions.h"

#include "compiler/emit/text.h"
#include "compiler/operator_code.h"

namespace weir::compiler {

using TypeKind = Type::Kind;

std::string Definitions::type(const Type* type) {
  static const std::map<TypeKind, std::string> names{{TypeKind::Void, "void"},
                                                     {TypeKind::Boolean, "bool"},
                                                     {TypeKind::Float32, "float"},
                                                     {TypeKind::Float64, "double"},
                                                     {TypeKind::Rstring, "std::string"},
                                                     {TypeKind::Ustring, "weir::spl::Ustring"},
                                                     {TypeKind::Blob, "weir::spl::Blob"},
                                                     {TypeKind::Timestamp, "weir::spl::Instant"},
                                                     {TypeKind::List, "std::vector"},
                                                     {TypeKind::Set, "weir::spl::Set"},
                                                     {TypeKind::Map, "weir::spl::Map"},
                                                     {TypeKind::Optional, "std::optional"}};
  if (type->isInteger()) return "std::" + type->text + "_t";
  if (type->is(TypeKind::Tuple) || type->is(TypeKind::Enum)) {
    if (!types_.contains(type))
      types_[type] = type->is(TypeKind::Tuple) ? defineTuple(type) : defineEnum(type);
    return types_.at(type);
  }
  std::vector<std::string> parts;
  parts.reserve(type->parts.size());
  for (const Type* part : type->parts) parts.push_back(this->type(part));
  return names.at(type->kind) + (parts.empty() ? "" : '<' + join(parts) + '>');
}

std::string Definitions::defineTuple(const Type* tuple) {
  std::string members;
  for (std::size_t i = 0; i < tuple->parts.size(); ++i) {
    members += "  " + type(tuple->parts[i]) + ' ' + cppMember(tuple->names[i]) + "{};\n";
  }
  const auto [known, isNew] = structs_.try_emplace(members);
  if (!isNew) return known->second;
  const std::string& name = known->second = newName("Tuple");
  text_ += "struct " + name + " {\n" + members + "  bool operator==(const " + name +
           "&) const = default;\n};\n" + "constexpr void weirFields(const " + name +
           "*, auto&& visit) {\n";
  for (const std::string& attribute : tuple->names) {
    text_ += "  visit(std::string_view(" + cLiteral(attribute) + "), &" + name +
             "::" + cppMember(attribute) + ");\n";
  }
  text_ += "}\n";
  return name;
}

std::string Definitions::defineEnum(const Type* enumeration) {
  const std::string name = newName("Enum");
  std::vector<std::string> literals;
  literals.reserve(enumeration->names.size());
  for (const std::string& enumerator : enumeration->names) literals.push_back(cLiteral(enumerator));
  text_ += "enum class " + name +
           " : std::uint32_t {};\ninline std::span<const std::string_view> weirEnumerators(" +
           name + ") {\n  static constexpr std::string_view names[] = {" + join(literals) +
           "};\n  return names;\n}\n";
  if (enumeration->isChangeKind()) text_ += "void weirIsChangeKind(" + name + ");\n";
  return name;
}

std::string Definitions::string(const std::string& text) {
  const auto [known, isNew] = stringIndexes_.try_emplace(text, strings_.size());
  if (isNew) strings_.push_back(text);
  return "strings[" + std::to_string(known->second) + ']';
}

std::string Definitions::nativeCall(const Expression& call) {
  NativeCall wrapper{.function = call.function, .result = call.type, .caller = caller_};
  std::vector<std::string> parameters{"weir::spl::Context& cx"};
  for (const ExpressionPtr& operand : call.operands) {
    const std::size_t index = wrapper.arguments.size();
    parameters.push_back((call.changes(index) ? "" : "const ") + type(operand->type) + "& a" +
                         std::to_string(index));
    wrapper.arguments.push_back(operand->type);
  }
  for (const NativeCall& known : nativeCalls_) {
    if (known.caller == caller_ && known.function == call.function &&
        known.arguments == wrapper.arguments)
      return known.name;
  }
  wrapper.name = newName("native");
  wrapper.head = type(call.type) + ' ' + wrapper.name + '(' + join(parameters) + ')';
  text_ += wrapper.head + ";\n";
  return nativeCalls_.emplace_back(std::move(wrapper)).name;
}

std::string Definitions::storage() const {
  std::string text = "constexpr std::string_view texts[] = {\n";
  for (const std::string& each : strings_)
    text += "  {" + cLiteral(each) + ", " + std::to_string(each.size()) + "},\n";
  return text +
         "  {}};\nconst std::vector<std::string> strings = weir::spl::op::stringsOf(texts);\n";
}

std::string Definitions::cast(const std::string& value, const Type* from, const Type* to) {
  if (from == to) return value;
  if (!to->hasBounds()) return castWhole(value, from, to);
  return "weir::spl::op::fitted<" + type(to) + ">(" + castWhole(value, from, to) + ", " +
         fitter(to) + ')';
}

/// Heeds no bound.
std::string Definitions::castWhole(const std::string& value, const Type* from, const Type* to) {
  const std::string target = type(to);
  const auto call = [&](const std::string& function) { return function + '(' + value + ')'; };
  if (type(from) == target) return value;
  if (to->is(TypeKind::Optional) && !from->is(TypeKind::Optional)) {
    return target + '(' + castWhole(value, from, to->parts[0]) + ')';
  }
  if (from->isString() || to->isString()) return castText(value, from, to);
  if (to->is(TypeKind::Enum)) {
    return target + '(' + call("weir::spl::op::Index") + ".among(" +
           std::to_string(to->names.size()) + "))";
  }
  if (from->isFloat() && to->isInteger()) return call("weir::spl::op::truncate<" + target + '>');
  if (to->is(TypeKind::Timestamp)) return call("weir::spl::op::instantOf");
  if (from->is(TypeKind::Timestamp)) return call("weir::spl::op::secondsOf");
  if (to->isNumber()) return call("static_cast<" + target + '>');
  if (to->is(TypeKind::Blob)) return call("weir::spl::op::blobOf");
  if (from->is(TypeKind::Blob)) return call("weir::spl::op::elementsOf");
  if (!casts_.contains({from, to})) casts_[{from, to}] = castParts(from, to);
  return call(casts_.at({from, to}));
}

std::string Definitions::castText(const std::string& value, const Type* from, const Type* to) {
  std::string text = from->is(TypeKind::Rstring)   ? value
                     : from->is(TypeKind::Ustring) ? '(' + value + ").utf8"
                                                   : "weir::spl::toText(" + value + ')';
  if (to->is(TypeKind::Rstring)) return text;
  return (to->is(TypeKind::Ustring) ? "weir::spl::toUstring("
                                    : "weir::spl::fromText<" + type(to) + ">(") +
         text + ')';
}

std::string Definitions::castParts(const Type* from, const Type* to) {
  const auto part = [&](const std::string& value, std::size_t index) {
    return castWhole(value, from->parts[index], to->parts[index]);
  };
  std::string body;
  if (to->is(TypeKind::Tuple)) {
    for (std::size_t i = 0; i < to->parts.size(); ++i) {
      const std::string member = cppMember(to->names[i]);
      body += "  to." + member + " = " +
              castWhole("from." + member, from->parts[*from->indexOf(to->names[i])], to->parts[i]) +
              ";\n";
    }
  } else if (to->is(TypeKind::Optional)) {
    body = "  if (from) to = " + part("(*from)", 0) + ";\n";
  } else if (to->is(TypeKind::Map)) {
    body = "  for (const auto& each : from) to.assign(" + part("each.first", 0) + ", " +
           part("each.second", 1) + ");\n";
  } else {
    body = "  for (const " + type(from->parts[0]) + "& each : from) to." +
           (to->is(TypeKind::List) ? "push_back(" : "insert(") + part("each", 0) + ");\n";
  }
  const std::string source = type(from), target = type(to), name = newName("cast");
  text_ += "inline " + target + ' ' + name + "(const " + source + "& from) {\n  " + target +
           " to;\n" + body + "  return to;\n}\n";
  return name;
}

std::string Definitions::fitter(const Type* bounded) {
  if (!bounded->hasBounds()) return {};
  if (fitters_.contains(bounded)) return fitters_.at(bounded);
  const std::string own = type(bounded);
  const auto fit = [&](const std::string& value, std::size_t index) {
    const std::string function = fitter(bounded->parts[index]);
    return function.empty() ? "" : function + '(' + value + "); ";
  };
  std::string body;
  if (bounded->is(TypeKind::Tuple)) {
    for (std::size_t i = 0; i < bounded->parts.size(); ++i)
      body += fit("value." + cppMember(bounded->names[i]), i);
  } else if (bounded->is(TypeKind::Optional)) {
    body = "if (value) " + fit("*value", 0);
  } else if (bounded->is(TypeKind::List)) {
    if (bounded->parts[0]->hasBounds()) body = "for (auto& each : value) " + fit("each", 0);
  } else if (bounded->is(TypeKind::Set) && bounded->parts[0]->hasBounds()) {
    body = own + " all; for (auto each : value) { " + fit("each", 0) +
           "all.insert(each); } value = all; ";
  } else if (bounded->is(TypeKind::Map) &&
             (bounded->parts[0]->hasBounds() || bounded->parts[1]->hasBounds())) {
    body = own + " all; for (auto each : value) { " + fit("each.first", 0) + fit("each.second", 1) +
           "all.assign(each.first, each.second); } value = all; ";
  }
  if (bounded->bound > 0)
    body += "weir::spl::op::fit(value, " + std::to_string(bounded->bound) + "); ";
  const std::string name = newName("fit");
  text_ += "inline void " + name + '(' + own + "& value) { " + body + "}\n";
  return fitters_[bounded] = name;
}

}  // namespace weir::compiler
