#include "compiler/toolkit/windows/windows.h"

namespace weir::compiler::toolkit::windows {
namespace {

void checkSort(const Invocation& op, Diagnostics& diagnostics) {
  const WindowClause& window = *op.inputs[0].window;
  checkSameTuples(op, diagnostics);
  checkSizes(window, diagnostics);
  checkPartitioning(op, diagnostics, "partitionBy");
  checkFiresAtEachTuple(op, diagnostics);
  if (window.kind == WindowClause::Kind::Sliding &&
      window.eviction.kind != WindowPolicy::Kind::Count) {
    diagnostics.error(window.position, "the sliding window of a Sort must be by count",
                      "write sliding, count(n), or use a tumbling window");
  }
  if (window.kind != WindowClause::Kind::Tumbling && !op.flag("flushOnFinal", true)) {
    diagnostics.error(op.parameters.at("flushOnFinal").position,
                      "this window of a Sort is always emptied at the end of the stream",
                      "remove \"flushOnFinal\"");
  }
  const std::vector<ExpressionPtr> keys = op.values("sortBy");
  for (const ExpressionPtr& key : keys) {
    if (key->type->isOrdered()) continue;
    diagnostics.error(key->position, "values of " + key->type->text + " have no order to sort by",
                      "give numbers, strings, timestamps or other single values");
  }
  const std::size_t orders = op.values("order").size();
  if (orders > 1 && orders != keys.size()) {
    diagnostics.error(op.parameters.at("order").position,
                      "\"order\" has " + std::to_string(orders) + " values, but \"sortBy\" has " +
                          std::to_string(keys.size()),
                      "give one order for all, or one for each");
  }
}

void emitSort(const Invocation& op, OperatorCode& code) {
  std::vector<std::string> keys = selectorsOf(op, code, "sortBy");
  const std::vector<ExpressionPtr> orders = op.values("order");
  for (std::size_t i = 0; i < keys.size() && !orders.empty(); ++i) {
    if (orders[orders.size() == 1 ? 0 : i]->text != "descending") continue;
    keys[i] = "weir::descending(" + keys[i] + ')';
  }
  const std::string type = code.type(op.inputs[0].type), selectors = classOf("Selectors", {type});
  code.add(classOf("Sort", {type}),
           {windowOf(op, code), selectors + '{' + join(keys) + '}',
            selectors + '{' + join(selectorsOf(op, code, "partitionBy")) + '}',
            "weir::SortOptions{" +
                join({evictionOf(op, code), boolean(op.outputs[0].markersHeard),
                      boolean(op.flag("flushOnFinal")), minimumGapOf(op, code)}) +
                '}'});
}

}  // namespace

OperatorSpec sortSpec() {
  return {.space = "spl.relational",
          .name = "Sort",
          .inputs = {1, 1},
          .outputs = {1, 1},
          .parameters = {{.name = "sortBy",
                          .mode = Mode::Expression,
                          .required = true,
                          .most = unlimited,
                          .role = Role::FeedsState},
                         {.name = "order",
                          .mode = Mode::Word,
                          .most = unlimited,
                          .words = {"ascending", "descending"}},
                         keyParameter("partitionBy"),
                         flag("flushOnFinal")},
          .windowing = {Windowing::Required},
          .model = windowedModel,
          .check = checkSort,
          .emit = emitSort,
          .ignoresMarkers = hasNoPunctWindow};
}

}  // namespace weir::compiler::toolkit::windows
