#pragma once

#include <array>
#include <compare>
#include <string>
#include <string_view>

namespace weir {

/// An exact number of `Precision` digits, of which `Scale` follow the point. Formats round a longer
/// fraction half away from zero, and print all of the scale.
template <int Precision, int Scale>
struct Decimal {
  static_assert(0 <= Scale && Scale <= Precision && 1 <= Precision && Precision <= 38,
                "a Decimal has 1 to 38 digits, and its scale counts some of them");

  /// The number times 10^`Scale`: 1999 for 19.99 in a `Decimal<10, 2>`.
  __int128_t unscaled = 0;

  auto operator<=>(const Decimal&) const = default;

  constexpr Decimal& operator+=(Decimal other) { return unscaled += other.unscaled, *this; }
  constexpr Decimal& operator-=(Decimal other) { return unscaled -= other.unscaled, *this; }
  friend constexpr Decimal operator+(Decimal a, Decimal b) { return a += b; }
  friend constexpr Decimal operator-(Decimal a, Decimal b) { return a -= b; }

  explicit constexpr operator double() const {
    double unit = 1;
    for (int i = 0; i < Scale; ++i) unit *= 10;
    return static_cast<double>(unscaled) / unit;
  }
};

namespace detail {

/// Appends `unscaled` with a point before its last `scale` digits.
void appendDecimal(std::string& text, __int128_t unscaled, int scale);

/// A checkpoint knows the member by a name that has the scale, so no other scale can load it.
template <int Scale>
inline constexpr std::array<char, 7> scaleName{
    's', 'c', 'a', 'l', 'e', '0' + Scale / 10, '0' + Scale % 10};

}  // namespace detail

template <int Precision, int Scale>
constexpr void weirFields(const Decimal<Precision, Scale>* /*type*/, auto&& visit) {
  constexpr const auto& name = detail::scaleName<Scale>;
  visit(std::string_view(name.data(), name.size()), &Decimal<Precision, Scale>::unscaled);
}

/// Such as "-0.50".
template <int Precision, int Scale>
std::string toString(Decimal<Precision, Scale> number) {
  std::string text;
  detail::appendDecimal(text, number.unscaled, Scale);
  return text;
}

}  // namespace weir
