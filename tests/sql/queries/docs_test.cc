// Runs the examples of the SQL manual.

#include <gmock/gmock.h>

#include <regex>

#include "sql/queries/case.h"
#include "sql/queries/script.h"

namespace weir::sql {
namespace {

std::vector<std::string> pageOf(const std::string& name) {
  return linesOf(textOf(WEIR_SOURCE "/docs/" + name));
}

/// Each row of four cells, whose last two are code, has an expression and its value.
int checkTables(const std::string& page, const std::string& declarations, const std::string& from) {
  const std::regex row(R"(\| .* \| .* \| (`+) ?(.+?) ?\1 \| (`+) ?(.+?) ?\3 \|)");
  const auto plain = [](const std::string& cell) {
    return std::regex_replace(cell, std::regex(R"(\\\|)"), "|");
  };
  int count = 0;
  for (const std::string& line : pageOf(page)) {
    std::smatch cells;
    if (!std::regex_match(line, cells, row)) continue;
    std::string values;
    const std::string query = "SELECT DISTINCT CAST(" + plain(cells[2]) + " AS STRING) AS v" + from;
    try {
      for (const std::string& json :
           linesOf(resultOf(declarations + query, {.format = ResultFormat::Json}))) {
        const Json value = Json::parse(json)["v"];
        values +=
            (values.empty() ? "" : ", ") + (value.kind == Json::Kind::Null ? "NULL" : value.text);
      }
    } catch (const std::exception& failure) {
      values = failure.what();
    }
    EXPECT_EQ(values, plain(cells[4])) << query;
    ++count;
  }
  return count;
}

struct Fence {
  std::string label, text;
};

std::vector<Fence> fencesOf(const std::string& page) {
  std::vector<Fence> fences;
  bool isInside = false;
  for (const std::string& line : pageOf(page)) {
    const bool isMark = line.starts_with("```");
    if (isMark && !isInside) fences.push_back({line.substr(3)});
    if (!isMark && isInside) fences.back().text += line + '\n';
    isInside ^= isMark;
  }
  return fences;
}

/// A fence such as "csv NAME" is a file. A script prints the "csv" after it, or prints or fails
/// with the "text" after it. Any other is only planned, and what it declares holds from there on.
std::string checkScripts(const std::string& page, const WorkFolder& folder) {
  const std::vector<Fence> fences = fencesOf(page);
  EXPECT_FALSE(fences.empty());
  std::string declarations;
  for (std::size_t i = 0; i < fences.size(); ++i) {
    const auto& [label, text] = fences[i];
    if (const std::size_t blank = label.find(' '); blank != std::string::npos)
      folder.write(label.substr(blank + 1), text);
    if (label != "sql") continue;
    const Fence next = i + 1 < fences.size() ? fences[i + 1] : Fence();
    const Way way{text.starts_with("-- weir sql --mode streaming") ? Mode::Streaming
                  : text.starts_with("-- weir sql --mode flink")   ? Mode::Flink
                                                                   : Mode::Automatic};
    try {
      if (next.label == "csv" || next.label == "text") {
        EXPECT_EQ(resultOf(text, way, declarations), next.text) << text;
      } else if (plansOf(declarations + text, way.mode).empty()) {
        declarations += text;
      }
    } catch (const std::exception& failure) {
      EXPECT_EQ(next.label, "text") << text << failure.what();
      const std::string part = next.text.substr(0, next.text.size() - 1);
      EXPECT_THAT(failure.what(),
                  testing::HasSubstr(part.substr(part.starts_with("error: ") ? 7 : 0)));
    }
  }
  return declarations;
}

TEST(Manual, EachFunctionGivesWhatItsExampleShows) {
  const WorkFolder folder;
  EXPECT_GT(checkTables("sql-functions.md", "", ""), 200);
}

TEST(Manual, TheReferenceHolds) {
  const WorkFolder folder;
  EXPECT_GT(
      checkTables("sql-reference.md", checkScripts("sql-reference.md", folder), " FROM sample"),
      25);
}

TEST(Manual, TheTutorialHolds) { checkScripts("sql.md", WorkFolder()); }
TEST(Manual, ThePageOnFlinkHolds) { checkScripts("sql-flink.md", WorkFolder()); }

}  // namespace
}  // namespace weir::sql
