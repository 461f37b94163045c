#pragma once

// The expressions of a `Calculation`, in the form that its evaluators walk.

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "sql/eval/calculation.h"
#include "sql/eval/routine.h"

namespace weir::sql::eval {

/// Cells are reused only for values of one storage, so that strings and arrays keep their memory.
enum Storage : std::uint8_t { Plain, Text, Items };
template <class T>
using ByStorage = std::array<T, 3>;

struct Term {
  /// Whether several others use this call. Its result is then kept for the rest of the row.
  bool isShared() const { return kind == Expression::Kind::Call && uses > 1; }

  Expression::Kind kind;
  Routine::Flow flow = Routine::Flow::Strict;
  Storage storage = Plain;
  /// An input's cell in the row, or a call's number among the calls of its storage.
  std::uint32_t cell = 0;
  std::uint32_t uses = 0;
  /// How many calls deep it is, through the definitions that it uses.
  std::uint32_t depth = 0;
  /// A call's place in a list of the arguments of all calls.
  std::uint32_t firstArgument = 0;
  /// A shared call's number among the shared calls.
  std::uint32_t sharedIndex = 0;
  const Routine* routine = nullptr;
  std::vector<const Term*> arguments;
  ExpressionPtr expression;
};

class Graph {
 public:
  Graph(std::vector<Calculation::Input> columns, const std::vector<Calculation::Step>& steps,
        const Expressions& results);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  std::vector<Calculation::Input> inputs;
  /// None is an AND, whose operands are listed instead.
  std::vector<const Term*> conditions;
  std::vector<const Term*> outputs;
  std::vector<const Term*> shared;
  ByStorage<std::uint32_t> callCounts{};
  std::uint32_t argumentCount = 0;

 private:
  struct Builder;
  std::deque<Term> terms_;
};

}  // namespace weir::sql::eval
