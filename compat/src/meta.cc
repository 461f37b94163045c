#include "weir/compat/meta.h"

#include <map>
#include <memory>
#include <mutex>

#include "weir/compat/collections.h"

namespace SPL::Meta {
namespace {

using weir::compat::TypeFacts;

/// An empty collection has no element to ask, so each makes one.
const BaseType* typeOfSpare(const ValueHandle& spare) {
  const BaseType& type = BaseType::makeType(spare);
  spare.deleteValue();
  return &type;
}

std::vector<const BaseType*> partsOf(const ConstValueHandle& value) {
  switch (value.getMetaType()) {
    case Type::LIST:
      return {typeOfSpare(static_cast<const List&>(value).createElement())};
    case Type::SET:
      return {typeOfSpare(static_cast<const Set&>(value).createElement())};
    case Type::OPTIONAL:
      return {typeOfSpare(static_cast<const Optional&>(value).createValue())};
    case Type::MAP: {
      const Map& all = value;
      return {typeOfSpare(all.createKey()), typeOfSpare(all.createValue())};
    }
    case Type::TUPLE: {
      const Tuple& tuple = value;
      std::vector<const BaseType*> parts(tuple.getNumberOfAttributes());
      for (uint32_t i = 0; i < parts.size(); ++i)
        parts[i] = &BaseType::makeType(tuple.getAttributeValue(i));
      return parts;
    }
    default:
      return {};
  }
}

std::vector<std::string> namesOf(const ConstValueHandle& value) {
  if (value.getMetaType() == Type::ENUM) return static_cast<const Enum&>(value).getValidValues();
  if (value.getMetaType() != Type::TUPLE) return {};
  const Tuple& tuple = value;
  std::vector<std::string> names(tuple.getNumberOfAttributes());
  for (uint32_t i = 0; i < names.size(); ++i) names[i] = tuple.getAttributeName(i);
  return names;
}

std::string spellingOf(const TypeFacts& facts) {
  const std::vector<std::string>& names = facts.names.inOrder;
  std::string inside;
  for (size_t i = 0; i < std::max(facts.parts.size(), names.size()); ++i) {
    if (i > 0) inside += ',';
    if (!facts.parts.empty()) inside += facts.parts[i]->getName() + (names.empty() ? "" : " ");
    if (!names.empty()) inside += names[i];
  }
  if (facts.kind == Type::ENUM) return "enum{" + inside + '}';
  return facts.kind.toString() + (inside.empty() ? "" : '<' + inside + '>');
}

std::unique_ptr<BaseType> newType(const TypeFacts& facts) {
  switch (facts.kind) {
    case Type::ENUM:
      return std::make_unique<EnumType>(facts);
    case Type::LIST:
      return std::make_unique<ListType>(facts);
    case Type::SET:
      return std::make_unique<SetType>(facts);
    case Type::MAP:
      return std::make_unique<MapType>(facts);
    case Type::TUPLE:
      return std::make_unique<TupleType>(facts);
    case Type::OPTIONAL:
      return std::make_unique<OptionalType>(facts);
    default:
      return std::make_unique<SimplePrimitiveType>(facts);
  }
}

}  // namespace

const BaseType& BaseType::makeType(const ConstValueHandle& value) {
  TypeFacts facts{value.getMetaType(), {}, partsOf(value), weir::compat::Names(namesOf(value))};
  facts.name = spellingOf(facts);
  // Callers keep the reference, even in static objects, so the types are never destroyed.
  static auto& known = *new std::map<std::string, std::unique_ptr<BaseType>>();
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::unique_ptr<BaseType>& type = known[facts.name];
  if (!type) type = newType(facts);
  return *type;
}

const BaseType& BaseType::part(uint32_t index) const {
  if (index < facts_.parts.size()) return *facts_.parts[index];
  THROW(SPLRuntimeInvalidIndex, getName() << " has no attribute " << index);
}

const std::string& TupleType::getAttributeName(uint32_t index) const {
  part(index);
  return names().inOrder[index];
}

}  // namespace SPL::Meta
