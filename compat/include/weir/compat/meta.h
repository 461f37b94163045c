#pragma once

// Whole types, such as `list<int32>`, as objects that can be taken apart at run time.

#include <cstdint>
#include <ostream>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "weir/compat/tuple.h"

namespace weir::compat {

struct TypeFacts {
  SPL::Meta::Type kind;
  std::string name;
  /// The types of its elements or attributes, or of its keys and values.
  std::vector<const SPL::Meta::BaseType*> parts;
  Names names;
};

}  // namespace weir::compat

namespace SPL::Meta {

class BaseType {
 public:
  explicit BaseType(weir::compat::TypeFacts facts) : facts_(std::move(facts)) {}
  virtual ~BaseType() = default;

  /// The result lasts as long as the process.
  static const BaseType& makeType(const ConstValueHandle& value);
  template <class T>
  static const BaseType& makeTypeFrom() {
    return makeType(T());
  }

  /// As SPL spells it.
  const std::string& getName() const { return facts_.name; }
  const Type& getMetaType() const { return facts_.kind; }

  template <class T>
  bool is() const {
    return dynamic_cast<const std::remove_cvref_t<T>*>(this) != nullptr;
  }
  template <class T>
  const std::remove_cvref_t<T>& as() const {
    if (!is<T>()) weir::compat::throwMismatch(getName(), "a type of another kind");
    return static_cast<const std::remove_cvref_t<T>&>(*this);
  }

#define WEIR_COMPAT_KINDS(Name, first, last) \
  bool is##Name() const { return getMetaType() >= Type::first && getMetaType() <= Type::last; }
#define WEIR_COMPAT_KIND(Name, kind) WEIR_COMPAT_KINDS(Name, kind, kind)
  // clang-format off
  WEIR_COMPAT_KIND(Boolean, BOOLEAN)       WEIR_COMPAT_KIND(Enum, ENUM)
  WEIR_COMPAT_KIND(Int8, INT8)             WEIR_COMPAT_KIND(Uint8, UINT8)
  WEIR_COMPAT_KIND(Int16, INT16)           WEIR_COMPAT_KIND(Uint16, UINT16)
  WEIR_COMPAT_KIND(Int32, INT32)           WEIR_COMPAT_KIND(Uint32, UINT32)
  WEIR_COMPAT_KIND(Int64, INT64)           WEIR_COMPAT_KIND(Uint64, UINT64)
  WEIR_COMPAT_KIND(Float32, FLOAT32)       WEIR_COMPAT_KIND(Float64, FLOAT64)
  WEIR_COMPAT_KIND(Decimal32, DECIMAL32)   WEIR_COMPAT_KIND(Decimal64, DECIMAL64)
  WEIR_COMPAT_KIND(Decimal128, DECIMAL128) WEIR_COMPAT_KIND(Timestamp, TIMESTAMP)
  WEIR_COMPAT_KIND(Complex32, COMPLEX32)   WEIR_COMPAT_KIND(Complex64, COMPLEX64)
  WEIR_COMPAT_KIND(RString, RSTRING)       WEIR_COMPAT_KIND(BString, BSTRING)
  WEIR_COMPAT_KIND(UString, USTRING)       WEIR_COMPAT_KIND(Blob, BLOB)
  WEIR_COMPAT_KIND(List, LIST)             WEIR_COMPAT_KIND(BList, BLIST)
  WEIR_COMPAT_KIND(Set, SET)               WEIR_COMPAT_KIND(BSet, BSET)
  WEIR_COMPAT_KIND(Map, MAP)               WEIR_COMPAT_KIND(BMap, BMAP)
  WEIR_COMPAT_KIND(Tuple, TUPLE)           WEIR_COMPAT_KIND(Xml, XML)
  WEIR_COMPAT_KIND(Optional, OPTIONAL)
      // clang-format on
      WEIR_COMPAT_KINDS(Signed, INT8, INT64) WEIR_COMPAT_KINDS(Unsigned, UINT8, UINT64)
          WEIR_COMPAT_KINDS(Integral, INT8, UINT64) WEIR_COMPAT_KINDS(Float, FLOAT32, FLOAT64)
              WEIR_COMPAT_KINDS(Decimal, DECIMAL32, DECIMAL128)
                  WEIR_COMPAT_KINDS(Floatingpoint, FLOAT32, DECIMAL128)
                      WEIR_COMPAT_KINDS(Complex, COMPLEX32, COMPLEX64)
                          WEIR_COMPAT_KINDS(Numeric, INT8, COMPLEX64)
                              WEIR_COMPAT_KINDS(String, RSTRING, USTRING)
                                  WEIR_COMPAT_KINDS(Collection, LIST, BMAP)
                                      WEIR_COMPAT_KINDS(Templated, LIST, TUPLE)
#undef WEIR_COMPAT_KIND
#undef WEIR_COMPAT_KINDS
                                          bool isComposite() const {
    return isTemplated();
  }
  bool isPrimitive() const { return !isComposite(); }
  bool isBounded() const { return isBList() || isBSet() || isBMap(); }
  bool isOrdered() const {
    return isIntegral() || isFloatingpoint() || isEnum() || isString() || isTimestamp();
  }

  bool operator==(const BaseType& other) const { return getName() == other.getName(); }
  friend std::ostream& operator<<(std::ostream& out, const BaseType& type) {
    return out << type.getName();
  }

 protected:
  /// Throws `SPLRuntimeInvalidIndexException` if there is none.
  const BaseType& part(uint32_t index) const;
  const weir::compat::Names& names() const { return facts_.names; }

 private:
  weir::compat::TypeFacts facts_;
};

struct PrimitiveType : BaseType {
  using BaseType::BaseType;
};

struct SimplePrimitiveType : PrimitiveType {
  using PrimitiveType::PrimitiveType;
};

struct EnumType : PrimitiveType {
  using Values = std::vector<std::string>;
  using PrimitiveType::PrimitiveType;
  const Values& getValidValues() const { return names().inOrder; }
  uint32_t getNumberOfValues() const { return static_cast<uint32_t>(names().inOrder.size()); }
};

struct OptionalType : BaseType {
  using BaseType::BaseType;
  const BaseType& getUnderlyingType() const { return part(0); }
};

struct CompositeType : BaseType {
  using BaseType::BaseType;
};

struct CollectionType : CompositeType {
  using CompositeType::CompositeType;
};

struct ListType : CollectionType {
  using CollectionType::CollectionType;
  const BaseType& getElementType() const { return part(0); }
};

struct SetType : CollectionType {
  using CollectionType::CollectionType;
  const BaseType& getElementType() const { return part(0); }
};

struct MapType : CollectionType {
  using CollectionType::CollectionType;
  const BaseType& getKeyType() const { return part(0); }
  const BaseType& getValueType() const { return part(1); }
  std::pair<const BaseType*, const BaseType*> getElementType() const {
    return {&part(0), &part(1)};
  }
};

struct TupleType : CompositeType {
  using Name2Index = std::unordered_map<std::string, uint32_t>;
  using CompositeType::CompositeType;
  uint32_t getNumberOfAttributes() const { return static_cast<uint32_t>(names().inOrder.size()); }
  const Name2Index& getAttributeNames() const { return names().indexes; }
  const std::string& getAttributeName(uint32_t index) const;
  const BaseType& getAttributeType(uint32_t index) const { return part(index); }
  const BaseType& getAttributeType(const std::string& name) const {
    return part(names().indexOfAttribute(name));
  }
};

// No type is one of these. They let code compile that has a case for every type.
using BStringType = weir::compat::WithBound<PrimitiveType>;
using BListType = weir::compat::WithBound<ListType>;
using BSetType = weir::compat::WithBound<SetType>;
using BMapType = weir::compat::WithBound<MapType>;

}  // namespace SPL::Meta
