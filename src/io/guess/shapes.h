#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace weir::guess {

/// Picks the rows of a sample that may show something new. Values of one shape, such as 12.5 and
/// 10.7, say the same of their column's type, and looking at a shape costs far less than a trial.
class ValueShapes {
 public:
  /// These rows are kept in any case.
  static constexpr std::size_t firstRows = 100;

  /// Notes the value's shape, and returns whether its column has had none like it.
  bool isNew(std::size_t column, std::string_view text);

 private:
  struct Column {
    std::unordered_set<std::uint64_t> all;
    /// Some of them, by their top bits.
    std::vector<std::uint64_t> recent = std::vector<std::uint64_t>(256);
    std::size_t withLetters = 0;
  };

  std::vector<Column> columns_;
};

}  // namespace weir::guess
