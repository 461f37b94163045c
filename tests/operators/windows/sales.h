#pragma once

#include <random>
#include <string>
#include <vector>

#include "weir/testing/script.h"
#include "weir/weir.h"

namespace weir::test {

struct Sale {
  int id = 0;
  std::string shop;
  int item = 0, amount = 0;
  /// Rises on the whole, but not from each sale to the next.
  int day = 0;
  bool operator==(const Sale&) const = default;
};
WEIR_FIELDS(Sale, id, shop, item, amount, day);

inline void PrintTo(const Sale& sale, std::ostream* out) { *out << '#' << sale.id; }

inline std::vector<Sale> randomSales(unsigned seed, int count) {
  std::mt19937 random(seed);
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  std::vector<Sale> sales;
  sales.reserve(count);
  for (int id = 1; id <= count; ++id) {
    sales.push_back({id, std::string(1 + below(3), 's'), below(3), below(5) - 2, id + below(8)});
  }
  return sales;
}

inline Script<Sale> scriptOf(const std::vector<Sale>& sales) {
  Script<Sale> script;
  for (const Sale& sale : sales) script.tuple(sale);
  return script;
}

/// Such as "3 1 W", where W is a window marker.
template <class T>
std::string textOf(const Transcript<T>& transcript, const auto& show) {
  std::string text;
  for (const auto& entry : transcript.entries) {
    if (entry.tuple) text += ' ' + show(*entry.tuple);
    if (entry.punctuation == Punctuation::WindowMarker) text += " W";
  }
  return text.empty() ? text : text.substr(1);
}

inline std::string idOf(const Sale& sale) { return std::to_string(sale.id); }

}  // namespace weir::test
