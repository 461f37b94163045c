#include "sql/queries/script.h"

namespace weir::sql {

std::string resultOf(const std::string& script, const Way& way, const std::string& declarations) {
  const PlanOptions options{resultWriter(way.format, "result"), way.run.untilCaughtUp, true};
  Interpreter interpreter(way.mode);
  for (const syntax::Statement& statement : interpreter.parse("tables.sql", declarations, {}))
    interpreter.take(statement, options);
  std::string result;
  for (const syntax::Statement& statement : interpreter.parse("job.sql", script, {})) {
    result += interpreter.take(statement, {resultWriter(way.format, "-")});
    if (!interpreter.hasJob()) continue;
    const Plan plan = interpreter.plan(options);
    Graph graph;
    plan.addTo(graph);
    graph.run(way.run);
    if (interpreter.hasResult()) result += textOf("result");
    interpreter.clear();
  }
  return result;
}

std::string plansOf(const std::string& script, Mode mode) {
  const PlanOptions options{resultWriter(ResultFormat::None, "")};
  Interpreter interpreter(mode);
  std::string plans;
  for (const syntax::Statement& statement : interpreter.parse("job.sql", script, {})) {
    plans += interpreter.take(statement, options);
    if (interpreter.hasJob()) plans += interpreter.plan(options).explain();
    interpreter.clear();
  }
  return plans;
}

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string textOf(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace weir::sql
