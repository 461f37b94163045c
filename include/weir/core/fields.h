#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

/// Lists the members of a struct, so that Weir can read, write and hash it. Put it after the
/// struct, in the same namespace, or inside it after `friend`. Up to 256 members.
///
///     struct Trade { weir::Timestamp time; std::string symbol; double price; };
///     WEIR_FIELDS(Trade, time, symbol, price);
#define WEIR_FIELDS(Type, ...)                                                  \
  constexpr void weirFields(const Type*, [[maybe_unused]] auto&& weirVisitor) { \
    using WeirSelf [[maybe_unused]] = Type;                                     \
    __VA_OPT__(WEIR_DETAIL_SCAN(WEIR_DETAIL_FIELD(__VA_ARGS__)))                \
  }                                                                             \
  static_assert(true)

// The preprocessor cannot recurse, so each field defers the next to another scan of the text.
#define WEIR_DETAIL_FIELD(name, ...)   \
  weirVisitor(#name, &WeirSelf::name); \
  __VA_OPT__(WEIR_DETAIL_NEXT WEIR_DETAIL_PARENTHESES(__VA_ARGS__))
#define WEIR_DETAIL_NEXT() WEIR_DETAIL_FIELD
#define WEIR_DETAIL_PARENTHESES ()
#define WEIR_DETAIL_SCAN(...) WEIR_DETAIL_S3(WEIR_DETAIL_S3(WEIR_DETAIL_S3(__VA_ARGS__)))
#define WEIR_DETAIL_S3(...) \
  WEIR_DETAIL_S2(WEIR_DETAIL_S2(WEIR_DETAIL_S2(WEIR_DETAIL_S2(__VA_ARGS__))))
#define WEIR_DETAIL_S2(...) \
  WEIR_DETAIL_S1(WEIR_DETAIL_S1(WEIR_DETAIL_S1(WEIR_DETAIL_S1(__VA_ARGS__))))
#define WEIR_DETAIL_S1(...) \
  WEIR_DETAIL_S0(WEIR_DETAIL_S0(WEIR_DETAIL_S0(WEIR_DETAIL_S0(__VA_ARGS__))))
#define WEIR_DETAIL_S0(...) __VA_ARGS__

namespace weir {

namespace detail {

struct IgnoreField {
  template <class Member>
  constexpr void operator()(std::string_view, Member) const {}
};

template <class T, template <class...> class Template>
inline constexpr bool isInstance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool isInstance<Template<Arguments...>, Template> = true;

template <class T>
concept Optional = isInstance<T, std::optional>;
template <class T>
concept Vector = isInstance<T, std::vector>;
template <class T>
concept TupleLike = isInstance<T, std::tuple> || isInstance<T, std::pair>;

template <class>
inline constexpr bool never = false;

}  // namespace detail

/// A struct with a `WEIR_FIELDS` list.
template <class T>
concept HasFields = requires(const T* object) { weirFields(object, detail::IgnoreField{}); };

/// Calls `visit(name, pointerToMember)` for each listed member of `T`, in order.
template <HasFields T, class Visit>
constexpr void forEachField(Visit&& visit) {
  weirFields(static_cast<const T*>(nullptr), std::forward<Visit>(visit));
}

namespace detail {

/// Calls `visit(name, std::type_identity<Member>())` for each member of a struct, pair or tuple.
template <class T, class Visit>
constexpr void forEachPartType([[maybe_unused]] const Visit& visit) {
  if constexpr (HasFields<T>) {
    forEachField<T>([&]<class Member, class Owner>(std::string_view name, Member Owner::*) {
      visit(name, std::type_identity<Member>());
    });
  } else if constexpr (TupleLike<T>) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (visit(std::string_view(), std::type_identity<std::tuple_element_t<I, T>>()), ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  }
}

}  // namespace detail

/// The name of the member that `selector` points to. Empty if it is anything else.
template <class T, class Selector>
constexpr std::string_view fieldName([[maybe_unused]] const Selector& selector) {
  std::string_view found;
  if constexpr (HasFields<T> && std::is_member_object_pointer_v<Selector>) {
    forEachField<T>(
        [&]<class Member>([[maybe_unused]] std::string_view name, [[maybe_unused]] Member member) {
          if constexpr (std::is_same_v<Member, Selector>) {
            if (member == selector) found = name;
          }
        });
  }
  return found;
}

}  // namespace weir
