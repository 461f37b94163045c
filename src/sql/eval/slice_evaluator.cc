#include "sql/eval/slice_evaluator.h"

#include <bitset>
#include <memory>
#include <numeric>
#include <utility>

#include "sql/eval/lease.h"

namespace weir::sql::eval {
namespace {

/// Lends arrays with an element for each row of a slice. The last one taken is returned first.
template <class T>
struct ColumnStack {
  T* take() {
    if (used == columns.size()) columns.push_back(std::make_unique<T[]>(sliceRowsMax));
    return columns[used++].get();
  }

  std::vector<std::unique_ptr<T[]>> columns;
  std::size_t used = 0;
};

struct SharedColumn {
  Value* cells;
  std::bitset<sliceRowsMax> known;
  bool isFresh = true;
};

struct SliceScratch {
  ByStorage<ColumnStack<Value>> cells;
  ColumnStack<RowIndex> selections;
  std::vector<SharedColumn> shared;
  std::vector<Operand> operands;
  std::vector<const Value*> arguments;
};

/// Writes the rows that pass the test to `passed`, which may be where they are now.
template <class Test>
Selection select(Selection rows, RowIndex* passed, Test test) {
  std::size_t count = 0;
  for (const RowIndex row : rows) {
    passed[count] = row;
    count += test(row);
  }
  return {passed, count};
}

class SliceEvaluator {
 public:
  SliceEvaluator(const Graph& graph, Operand rows) : graph_(graph), rows_(rows) {
    restore({});
    scratch_->shared.clear();
    for (const Term* const term : graph.shared)
      scratch_->shared.push_back({scratch_->cells[term->storage].take()});
    if (scratch_->operands.size() < graph.argumentCount) {
      scratch_->operands.resize(graph.argumentCount);
      scratch_->arguments.resize(graph.argumentCount);
    }
  }

  std::size_t run(std::size_t count, Target results, RowIndex* kept) {
    std::iota(kept, kept + count, 0);
    Selection rows(kept, count);
    const Mark start = mark();
    for (const Term* const condition : graph_.conditions) {
      const Operand truth = evaluate(*condition, rows);
      rows = select(rows, kept, [=](RowIndex row) { return truth[row].isTrue(); });
      if (rows.empty()) return 0;
      restore(start);
    }
    for (const Term* const output : graph_.outputs) {
      if (rows.size() == count) {
        write(*output, rows, results);
      } else {
        gather(*output, rows, results);
      }
      restore(start);
      ++results.first;
    }
    return rows.size();
  }

 private:
  /// How much of each stack is in use.
  using Mark = std::array<std::size_t, 4>;

  Mark mark() const {
    const auto& cells = scratch_->cells;
    return {cells[Plain].used, cells[Text].used, cells[Items].used, scratch_->selections.used};
  }
  void restore(const Mark& earlier) {
    for (const Storage storage : {Plain, Text, Items})
      scratch_->cells[storage].used = earlier[storage];
    scratch_->selections.used = earlier.back();
  }

  static bool isTemporary(const Term& term) {
    return term.kind == Expression::Kind::Call && !term.isShared();
  }

  /// The result is valid until the caller restores its mark.
  Operand evaluate(const Term& term, Selection rows) {
    if (term.kind == Expression::Kind::Column) return {rows_.first + term.cell, rows_.stride};
    if (term.kind == Expression::Kind::Constant) return {&term.expression->value, 0};
    if (term.isShared()) return evaluateShared(term, rows);
    Value* const cells = scratch_->cells[term.storage].take();
    compute(term, rows, {cells, 1});
    return {cells, 1};
  }

  Operand evaluateShared(const Term& term, Selection rows) {
    SharedColumn& column = scratch_->shared[term.sharedIndex];
    std::bitset<sliceRowsMax>& known = column.known;
    if (!known.all()) {
      if (!std::exchange(column.isFresh, false))
        rows = select(rows, scratch_->selections.take(), [&](RowIndex row) { return !known[row]; });
      compute(term, rows, {column.cells, 1});
      if (rows.size() == sliceRowsMax) {
        known.set();
      } else {
        for (const RowIndex row : rows) known[row] = true;
      }
    }
    return {column.cells, 1};
  }

  void write(const Term& term, Selection rows, Target results) {
    if (isTemporary(term)) return compute(term, rows, results);
    const Operand values = evaluate(term, rows);
    for (const RowIndex row : rows) results[row] = values[row];
  }

  /// As `write`, but to adjacent rows.
  void gather(const Term& term, Selection rows, Target results) {
    if (isTemporary(term)) {
      Value* const cells = scratch_->cells[term.storage].take();
      compute(term, rows, {cells, 1});
      for (std::size_t i = 0; i < rows.size(); ++i) results[i] = std::move(cells[rows[i]]);
    } else {
      const Operand values = evaluate(term, rows);
      for (std::size_t i = 0; i < rows.size(); ++i) results[i] = values[rows[i]];
    }
  }

  void compute(const Term& term, Selection rows, Target results) {
    if (rows.empty()) return;
    const Mark start = mark();
    switch (term.flow) {
      case Routine::Flow::And:
      case Routine::Flow::Or:
        connect(term, rows, results);
        break;
      case Routine::Flow::Case:
        choose(term, rows, results);
        break;
      case Routine::Flow::Coalesce:
        coalesce(term, rows, results);
        break;
      default:
        call(term, rows, results);
    }
    restore(start);
  }

  void connect(const Term& term, Selection rows, Target results) {
    const bool decisive = term.flow == Routine::Flow::Or;
    const auto isOpen = [=](const Value& value) {
      return value.isNull() || value.boolean() != decisive;
    };
    RowIndex* const open = scratch_->selections.take();
    const Mark start = mark();
    write(*term.arguments[0], rows, results);
    for (const Term* const argument : std::span(term.arguments).subspan(1)) {
      rows = select(rows, open, [=](RowIndex row) { return isOpen(results[row]); });
      const Operand next = evaluate(*argument, rows);
      for (const RowIndex row : rows) {
        // An earlier NULL gives way only to the decisive value.
        if (next[row].isNull()) {
          results[row].setNull();
        } else if (!results[row].isNull() || !isOpen(next[row])) {
          results[row].setBoolean(next[row].boolean());
        }
      }
      restore(start);
    }
  }

  void choose(const Term& term, Selection rows, Target results) {
    RowIndex* const taken = scratch_->selections.take();
    RowIndex* const open = scratch_->selections.take();
    const Mark start = mark();
    for (std::size_t i = 0; i + 1 < term.arguments.size() && !rows.empty(); i += 2) {
      const Operand truth = evaluate(*term.arguments[i], rows);
      const Selection met = select(rows, taken, [=](RowIndex row) { return truth[row].isTrue(); });
      rows = select(rows, open, [=](RowIndex row) { return !truth[row].isTrue(); });
      write(*term.arguments[i + 1], met, results);
      restore(start);
    }
    write(*term.arguments.back(), rows, results);
  }

  void coalesce(const Term& term, Selection rows, Target results) {
    RowIndex* const open = scratch_->selections.take();
    const Mark start = mark();
    for (const Term* const argument : term.arguments) {
      write(*argument, rows, results);
      rows = select(rows, open, [=](RowIndex row) { return results[row].isNull(); });
      restore(start);
    }
  }

  void call(const Term& term, Selection rows, Target results) {
    const std::size_t count = term.arguments.size();
    Operand* const operands = scratch_->operands.data() + term.firstArgument;
    for (std::size_t i = 0; i < count; ++i) operands[i] = evaluate(*term.arguments[i], rows);
    const Routine& routine = *term.routine;
    if (routine.loop) return routine.loop(operands, rows, results);

    const bool strict = term.flow == Routine::Flow::Strict;
    const Value** const values = scratch_->arguments.data();
    for (const RowIndex row : rows) {
      bool hasNull = false;
      for (std::size_t i = 0; i < count; ++i) {
        values[i] = &operands[i][row];
        hasNull |= values[i]->isNull();
      }
      if (strict && hasNull) {
        results[row].setNull();
      } else {
        routine.scalar({values, count}, results[row]);
      }
    }
  }

  const Graph& graph_;
  Operand rows_;
  Lease<SliceScratch> scratch_;
};

}  // namespace

std::size_t evaluateSlice(const Graph& graph, Operand rows, std::size_t count, Target results,
                          std::uint32_t* kept) {
  return SliceEvaluator(graph, rows).run(count, results, kept);
}

}  // namespace weir::sql::eval
