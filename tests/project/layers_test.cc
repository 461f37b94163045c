#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "project/programs.h"

namespace weir::test {
namespace {

namespace fs = std::filesystem;

/// What is wrong if the file `from`, such as "src/io/csv/reader.cc", has the line `line`.
std::string objection(const std::string& from, const std::string& line) {
  const std::vector<std::string> order{
      "core",   "window",   "store",   "state", "runtime", "operators", "io",       "kafka",
      "status", "pipeline", "testing", "sql",   "spl",     "flink",     "compiler", "cli"};
  const std::set<std::pair<std::string, std::string>> strangers{
      {"store", "window"}, {"io", "window"}, {"spl", "sql"}, {"compiler", "sql"}};
  if (!line.starts_with("#include ")) return "";
  const bool isPublic = from.starts_with("include/");
  const std::string path = line.substr(10, line.find_first_of("\">", 10) - 10);
  if (line[9] == '<') {
    const bool standard = path.find_first_of("./") == std::string::npos;
    return isPublic && !standard ? "a public header includes only the standard library" : "";
  }
  if (isPublic && !path.starts_with("weir/")) return "a public header includes a private one";

  const std::string own =
      from == "include/weir/weir.h" ? "pipeline" : split(from, '/')[1 + isPublic];
  const std::string other =
      path == "weir/weir.h" ? "pipeline" : split(path, '/')[path.starts_with("weir/")];
  const auto place = [&](const std::string& layer) {
    return std::find(order.begin(), order.end(), layer);
  };
  if (place(own) == order.end() || place(other) == order.end()) return "not in any layer";
  if (place(other) > place(own) || strangers.contains({own, other})) {
    return own + " may not include " + other;
  }
  return "";
}

TEST(Layers, TheRuleCatchesWhatItShould) {
  EXPECT_EQ(objection("src/core/a.cc", "#include \"weir/runtime/graph.h\""),
            "core may not include runtime");
  EXPECT_EQ(objection("src/sql/a.cc", "#include \"compiler/a.h\""), "sql may not include compiler");
  EXPECT_EQ(objection("src/io/a.cc", "#include \"weir/window/a.h\""), "io may not include window");
  EXPECT_NE(objection("include/weir/io/a.h", "#include <zlib.h>"), "");
  EXPECT_NE(objection("include/weir/io/a.h", "#include \"io/b.h\""), "");
  EXPECT_NE(objection("src/io/a.cc", "#include \"../pipeline/b.h\""), "");
  EXPECT_EQ(objection("src/io/a.cc", "#include \"weir/core/time.h\""), "");
}

TEST(Layers, IncludeOnlyThoseBeforeThem) {
  int files = 0;
  for (const char* folder : {"include", "src"}) {
    for (const auto& entry : fs::recursive_directory_iterator(sourceFolder() / folder)) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cc") continue;
      ++files;
      const std::string name = entry.path().lexically_relative(sourceFolder());
      for (const std::string& line : split(contentOf(entry.path()), '\n')) {
        EXPECT_EQ(objection(name, line), "") << name << ": " << line;
      }
    }
  }
  EXPECT_GT(files, 50);
}

}  // namespace
}  // namespace weir::test
