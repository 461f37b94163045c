#pragma once

// Runs a SQL script within the test's process.

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "sql/eval/value_text.h"
#include "sql/interpreter.h"

namespace weir::test {

/// The table that a query's changes leave. A row is its values as text, with a bar between them.
class LeftTable {
 public:
  /// It must outlive the jobs that write to it.
  sql::TableWriter writer() {
    return {sql::ChangeMode::Changes, "the test",
            [this](Graph& graph, sql::Layouts&, const sql::RowLayout& rows, PortId from) {
              graph.connectPorts(from, graph.add<Sink>("result", rows, *this).in());
            }};
  }

  /// In the order in which they came.
  std::vector<std::string> rows() const {
    std::map<std::size_t, std::string> byArrival;
    for (const auto& [row, arrival] : arrivals_) byArrival[arrival] = row;
    std::vector<std::string> all;
    all.reserve(byArrival.size());
    for (const auto& entry : byArrival) all.push_back(entry.second);
    return all;
  }

  /// Rows that were taken back though the table did not have them.
  std::vector<std::string> strays;

 private:
  class Sink final : public Operator<Inputs<Batch<sql::AnyRow>>, Outputs<>> {
   public:
    Sink(const sql::RowLayout& rows, LeftTable& table)
        : Operator({.inputs = {{.type = &rows.tupleType()}}}), rows_(rows), table_(table) {}

    void process(const Batch<sql::AnyRow>& batch, std::size_t /*port*/) override {
      for (std::size_t i = 0; i < batch.size(); ++i) table_.apply(rows_, rows_.rowAt(&batch[0], i));
    }

   private:
    const sql::RowLayout& rows_;
    LeftTable& table_;
  };

  void apply(const sql::RowLayout& layout, const sql::Value* row) {
    std::string text;
    for (std::size_t i = 0; i < layout.size(); ++i) {
      if (i > 0) text += '|';
      row[i].isNull() ? void(text += "NULL") : appendText(row[i], layout.types()[i], {}, text);
    }
    if (adds(layout.kindOf(row))) {
      arrivals_.emplace(text, count_++);
    } else if (const auto found = arrivals_.find(text); found != arrivals_.end()) {
      arrivals_.erase(found);
    } else {
      strays.push_back(text);
    }
  }

  std::multimap<std::string, std::size_t> arrivals_;
  std::size_t count_ = 0;
};

/// Plans each of the script's jobs, and hands it to `take` before it goes on.
inline void forEachPlan(const std::string& script, sql::Mode mode, LeftTable& result,
                        const std::function<void(const sql::Plan&)>& take) {
  sql::Interpreter interpreter(mode);
  const sql::PlanOptions options{result.writer()};
  for (const sql::syntax::Statement& statement : interpreter.parse("job.sql", script, {})) {
    interpreter.take(statement, options);
    if (!interpreter.hasJob()) continue;
    take(interpreter.plan(options));
    interpreter.clear();
  }
}

inline LeftTable runScript(const std::string& script, sql::Mode mode = sql::Mode::Automatic,
                           const RunOptions& options = {}) {
  LeftTable result;
  forEachPlan(script, mode, result, [&](const sql::Plan& plan) {
    Graph graph;
    plan.addTo(graph);
    graph.run(options);
  });
  return result;
}

}  // namespace weir::test
