#pragma once

// Puts a user's operator, which has structs of its own, between SPL's streams.

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/operators/functor.h"
#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/site.h"
#include "weir/spl/detail/values.h"

namespace weir::detail {

[[noreturn]] void throwUnmatched(std::string_view member, bool isNamed);
void checkPortCounts(const OperatorModel& model, std::size_t inputs, std::size_t outputs);

template <class T>
concept SplScalar = std::is_same_v<T, spl::Ustring> || std::is_same_v<T, spl::Blob> ||
                    std::is_same_v<T, spl::Instant>;

template <class From, class To>
struct MemberCopies;

/// Copies a value between SPL's type and the user's. With `to` null, it only says whether it can.
template <class From, class To>
bool adapt(const From* from, To* to) {
  const auto set = [&](const auto& make) {
    if (to != nullptr) *to = make(*from);
    return true;
  };
  const auto part = []<class Part>(std::type_identity<Part>, const auto& value) {
    Part result{};
    adapt(&value, &result);
    return result;
  };
  const auto fits = []<class A, class B>(std::type_identity<A>, std::type_identity<B>) {
    return adapt<A, B>(nullptr, nullptr);
  };
  if constexpr (std::is_same_v<From, To>) {
    return set([](const From& value) -> const To& { return value; });
  } else if constexpr (std::is_enum_v<From> && std::is_enum_v<To>) {
    return set([](From value) { return static_cast<To>(value); });
  } else if constexpr (std::is_same_v<From, spl::Instant> && std::is_same_v<To, Timestamp>) {
    return set(spl::toTimestamp);
  } else if constexpr (std::is_same_v<From, Timestamp> && std::is_same_v<To, spl::Instant>) {
    return set(spl::toInstant);
  } else if constexpr (Optional<From> && Optional<To>) {
    const std::type_identity<typename To::value_type> element;
    if (to == nullptr) return fits(std::type_identity<typename From::value_type>(), element);
    return set([&](const From& value) { return value ? To(part(element, *value)) : To(); });
  } else if constexpr (Vector<From> && Vector<To>) {
    const std::type_identity<typename To::value_type> element;
    if (to == nullptr) return fits(std::type_identity<typename From::value_type>(), element);
    to->clear();
    for (const typename From::value_type& each : *from) to->push_back(part(element, each));
    return true;
  } else if constexpr (HasFields<From> && HasFields<To> && !SplScalar<From> && !SplScalar<To>) {
    static const MemberCopies<From, To> copies;
    if (to != nullptr) copies(*to, *from);
    return true;
  } else {
    return false;
  }
}

/// Gives each member of a `To` the member of that name of a `From`. Throws if there is none.
template <class From, class To>
struct MemberCopies {
  MemberCopies() {
    const From from{};
    const To to{};
    const auto offset = [](const auto& whole, const auto& member) {
      return reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&whole);
    };
    forEachPart(to, [&]<class Target>(std::string_view name, const Target& target) {
      bool isNamed = false, fits = false;
      forEachPart(from, [&]<class Source>(std::string_view other, const Source& source) {
        if (other != name) return;
        isNamed = true;
        fits = adapt<Source, Target>(nullptr, nullptr);
        copies.push_back({offset(from, source), offset(to, target), copy<Source, Target>});
      });
      if (!fits) throwUnmatched(name, isNamed);
    });
  }

  void operator()(To& to, const From& from) const {
    for (const auto& [source, target, apply] : copies)
      apply(reinterpret_cast<const char*>(&from) + source, reinterpret_cast<char*>(&to) + target);
  }

  template <class Source, class Target>
  static void copy(const void* from, void* to) {
    adapt(static_cast<const Source*>(from), static_cast<Target*>(to));
  }

  struct Copy {
    std::ptrdiff_t source, target;
    void (*apply)(const void*, void*);
  };
  std::vector<Copy> copies;
};

template <class From, class To>
OperatorId addAdapter(spl::Site& site, const char* role) {
  static_assert(
      HasFields<From> && HasFields<To>,
      "for SPL, an operator needs a port for each stream, and a WEIR_FIELDS struct on each");
  using Copies = MemberCopies<From, To>;
  return site.addHelper<Functor<From, To, Copies>>(role, Copies());
}

}  // namespace weir::detail

namespace weir::spl {

template <class Op, class... In, class... Out, class... Arguments>
void addAdapted(Site& site, Inputs<In...> /*inputs*/, Outputs<Out...> /*outputs*/,
                Arguments&&... arguments) {
  using weir::detail::addAdapter;
  const OperatorRef<Op> op = site.add<Op>(std::forward<Arguments>(arguments)...);
  weir::detail::checkPortCounts(op->model(), sizeof...(In), sizeof...(Out));
  [&]<std::size_t... Port>(std::index_sequence<Port...>) {
    (site.putBefore(Port, addAdapter<In, typename Op::template InputTuple<Port>>(site, "in")), ...);
  }(std::index_sequence_for<In...>());
  [&]<std::size_t... Port>(std::index_sequence<Port...>) {
    (site.putAfter(Port, addAdapter<typename Op::template OutputTuple<Port>, Out>(site, "out")),
     ...);
  }(std::index_sequence_for<Out...>());
}

}  // namespace weir::spl
