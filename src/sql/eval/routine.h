#pragma once

// How the evaluator calls a function: for one row, or for a column of rows.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "sql/values/value.h"

namespace weir::sql {

/// Why a call has no result. The evaluator adds the expression and the row.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The arguments of a call, for one row.
class Arguments {
 public:
  Arguments(const Value* const* values, std::size_t size) : values_(values, size) {}

  std::size_t size() const { return values_.size(); }
  std::span<const Value* const> all() const { return values_; }
  const Value& operator[](std::size_t index) const { return *values_[index]; }

  std::string_view text(std::size_t index) const { return values_[index]->text(); }
  std::int64_t integer(std::size_t index) const { return values_[index]->integer(); }
  double real(std::size_t index) const { return values_[index]->real(); }
  const Value::Items& items(std::size_t index) const { return values_[index]->items(); }

  /// These are for an argument that may be left out.
  std::string_view textOr(std::size_t index, std::string_view otherwise) const {
    return index < size() ? text(index) : otherwise;
  }
  std::int64_t integerOr(std::size_t index, std::int64_t otherwise) const {
    return index < size() ? integer(index) : otherwise;
  }

 private:
  std::span<const Value* const> values_;
};

/// One cell of each row, where it lies. A constant has a stride of 0.
template <class Cell>
struct Strided {
  Cell& operator[](std::size_t row) const { return first[row * stride]; }

  Cell* first;
  std::size_t stride;
};
using Operand = Strided<const Value>;
using Target = Strided<Value>;

/// The rows of a slice that an expression is wanted for, in rising order.
using RowIndex = std::uint32_t;
using Selection = std::span<const RowIndex>;

struct Routine {
  /// Which arguments are evaluated. Only `Strict` and `Eager` have a `scalar`.
  enum class Flow : std::uint8_t {
    Strict,    ///< All of them, and a NULL among them makes the result NULL.
    Eager,     ///< All of them, and the function is given NULLs too.
    Identity,  ///< The first, which is the result.
    And,       ///< Each until one is false.
    Or,        ///< Each until one is true.
    Case,      ///< Every other one until it is true, and then the next. Otherwise the last.
    Coalesce,  ///< Each until one is not NULL.
  };

  /// `result` holds anything at first, and is none of the arguments. It may throw `Failure`.
  using Scalar = std::function<void(Arguments arguments, Value& result)>;
  using Loop = std::function<void(const Operand* operands, Selection rows, Target results)>;

  Flow flow = Flow::Strict;
  Scalar scalar;
  /// The same as `scalar` for many rows, NULLs included. Only hot functions have one.
  Loop loop;
  /// If it is set, the arguments after so many are constants that the routine has read already.
  std::optional<std::size_t> argumentsUsed;
  /// What the result depends on besides the arguments and the type, such as a time zone.
  std::string context;
};

/// A strict routine of one argument, with `compute` inlined in its loop.
template <class Compute>
Routine unaryRoutine(const Compute& compute) {
  return {.scalar = [=](Arguments arguments, Value& result) { compute(arguments[0], result); },
          .loop =
              [=](const Operand* operands, Selection rows, Target results) {
                // A write to a cell may alias anything, so only copies stay in registers.
                const Compute own = compute;  // NOLINT(performance-unnecessary-copy-initialization)
                const Operand a = operands[0];
                for (const RowIndex row : rows) {
                  if (a[row].isNull()) {
                    results[row].setNull();
                  } else {
                    own(a[row], results[row]);
                  }
                }
              }};
}

/// A strict routine of two arguments, with `compute` inlined in its loop.
template <class Compute>
Routine binaryRoutine(const Compute& compute) {
  return {.scalar = [=](Arguments arguments,
                        Value& result) { compute(arguments[0], arguments[1], result); },
          .loop =
              [=](const Operand* operands, Selection rows, Target results) {
                const Compute own = compute;  // NOLINT(performance-unnecessary-copy-initialization)
                const Operand a = operands[0], b = operands[1];
                for (const RowIndex row : rows) {
                  if (a[row].isNull() || b[row].isNull()) {
                    results[row].setNull();
                  } else {
                    own(a[row], b[row], results[row]);
                  }
                }
              }};
}

}  // namespace weir::sql
