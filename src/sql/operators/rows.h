#pragma once

// The operators that take rows one by one.

#include <cstdint>
#include <optional>
#include <vector>

#include "sql/eval/calculation.h"
#include "sql/operators/cells.h"
#include "weir/runtime/stage.h"

namespace weir::sql {

/// Filters rows, and computes the columns of the output. It adds or drops the kind of a change
/// where only one of the layouts has one.
class Calculate final : public Stage<AnyRow, AnyRow> {
 public:
  enum class Changes : std::uint8_t {
    Pass,
    /// For a sink. Half an update, whose other half is filtered out, becomes an insertion or a
    /// deletion.
    Mend,
    /// Likewise, and then a whole update is only its new row.
    AsUpserts,
    DropRetractions,
    /// The operator before it sends its final table and nothing else, if that is all that is asked.
    AskForFinalTable,
  };

  Calculate(const RowLayout& input, const RowLayout& output, Calculation calculation,
            Changes changes, bool isPure);

  Batch<AnyRow> apply(const Batch<AnyRow>& batch, Scratch<AnyRow> scratch) const override;

 private:
  bool pure() const override { return isPure_; }
  /// Returns how many of the rows are left.
  std::size_t setKinds(const void* inputs, Value* rows, std::span<std::uint32_t> kept) const;

  const RowLayout &input_, &output_;
  Calculation calculation_;
  Changes changes_;
  /// None of its expressions is volatile.
  bool isPure_;
};

/// Repeats a row for each entry of a collection.
class UnnestRows final : public RowOperator {
 public:
  struct Plan {
    /// The output has these of the input's cells, then `parts` of the entry, and then its number.
    Places kept;
    std::size_t collection, parts;
    bool hasOrdinal, keepsEmpty;
  };

  UnnestRows(const RowLayout& input, const RowLayout& output, Plan plan);
  void process(const Batch<AnyRow>& batch, std::size_t port) override;

 private:
  /// `entry` is null for a row that has none.
  void add(const Batch<AnyRow>& batch, std::size_t index, const Value* entry, std::int64_t ordinal);
  void send();

  const RowLayout &input_, &output_;
  Plan plan_;
  detail::TupleBuffer results_;
};

/// Where the streams of UNION ALL meet.
class UniteRows final : public RowOperator {
 public:
  explicit UniteRows(const RowLayout& rows);
  void process(const Batch<AnyRow>& batch, std::size_t /*port*/) override { submit(batch); }
};

/// Passes `count` rows on after the first `skip`, and then ends its stream.
class LimitRows final : public RowOperator {
 public:
  LimitRows(const RowLayout& rows, std::int64_t skip, std::int64_t count);
  void process(const Batch<AnyRow>& batch, std::size_t port) override;

 private:
  std::int64_t skip_, end_, seen_ = 0;
};

/// The rows of VALUES.
class ValuesSource final : public Operator<Inputs<>, Outputs<AnyRow>> {
 public:
  ValuesSource(const RowLayout& rows, std::vector<Expressions> values);
  bool produce() override;

 private:
  const RowLayout& rows_;
  std::vector<Expressions> values_;
  std::uint64_t sent_ = 0;
};

}  // namespace weir::sql
