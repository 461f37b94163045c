#pragma once

// What the built-in functions ask of their arguments.

#include <cstdint>
#include <string>
#include <type_traits>

#include "weir/spl/detail/values.h"

namespace weir::spl::fn {

template <class T>
concept Text = std::is_same_v<T, std::string> || std::is_same_v<T, Ustring>;

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;

template <class T>
concept Enum = std::is_enum_v<T>;

/// A parameter whose type the collection settles.
template <class T>
using Element = std::type_identity_t<T>;

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is used within the caller's call
inline const std::string& bytesOf(const std::string& text) { return text; }
inline const std::string& bytesOf(const Ustring& text) { return text.utf8; }

std::uint32_t indexOf(Enum auto value) { return static_cast<std::uint32_t>(value); }

}  // namespace weir::spl::fn
