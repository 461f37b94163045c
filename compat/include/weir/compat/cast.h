#pragma once

#include <string>
#include <type_traits>

#include "weir/compat/collections.h"

namespace weir::compat {

template <class To, class From>
To castValue(const From& from) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else if constexpr (detail::isInstance<To, SPL::optional>) {
    using Value = typename To::value_type;
    if constexpr (detail::isInstance<From, SPL::optional>) {
      return from.isPresent() ? To(castValue<Value>(from.value())) : To();
    } else {
      return To(castValue<Value>(from));
    }
  } else if constexpr (std::is_same_v<From, SPL::ustring>) {
    return castValue<To>(from.utf8());
  } else if constexpr (std::is_same_v<From, SPL::timestamp> && std::is_floating_point_v<To>) {
    return static_cast<To>(spl::op::secondsOf(from.instant()));
  } else if constexpr (std::is_base_of_v<std::string, To> || std::is_same_v<To, SPL::ustring>) {
    if constexpr (std::is_base_of_v<std::string, From>) {
      return To(from);
    } else {
      return To(spl::toText(asWeir(from)));
    }
  } else if constexpr (std::is_base_of_v<std::string, From>) {
    return asIbm<To>(spl::fromText<WeirType<To>>(from));
  } else if constexpr (std::is_base_of_v<SPL::List, To> && std::is_same_v<From, SPL::blob>) {
    return To(from.getData(), from.getData() + from.getSize());
  } else if constexpr (std::is_base_of_v<SPL::Map, To> && Container<From>) {
    To all;
    for (const auto& [key, value] : from)
      all.emplace(castValue<typename To::key_type>(key),
                  castValue<typename To::mapped_type>(value));
    return all;
  } else if constexpr (Container<To> && Container<From>) {
    To all;
    for (const auto& element : from) all.add(castValue<typename To::value_type>(element));
    return all;
  } else {
    return static_cast<To>(from);
  }
}

}  // namespace weir::compat

namespace SPL {

/// SPL's casts. A collection or optional is cast element by element.
template <class To, class From>
struct spl_cast {
  static To cast(const From& from) {
    return weir::compat::withIbmErrors("spl_cast",
                                       [&] { return weir::compat::castValue<To>(from); });
  }
};

/// A reference, since toolkits keep the `c_str()` of the result, which IBM's strings let pass.
template <>
struct spl_cast<rstring, ustring> {
  static const rstring& cast(const ustring& from) { return from.utf8(); }
  static rstring cast(ustring&& from) { return from.utf8(); }
};

}  // namespace SPL
