#include <gmock/gmock.h>

#include <cctype>
#include <set>

#include "project/programs.h"

namespace weir::test {
namespace {

std::string withoutSpace(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  return text;
}

namespace fs = std::filesystem;

std::vector<fs::path> pages() {
  std::vector<fs::path> all{sourceFolder() / "README.md", sourceFolder() / "CONTRIBUTING.md",
                            sourceFolder() / "CHANGELOG.md"};
  for (const auto& entry : fs::directory_iterator(sourceFolder() / "docs")) {
    if (entry.path().extension() == ".md") all.push_back(entry.path());
  }
  return all;
}

/// The names that GitHub gives to a page's headings.
std::set<std::string> anchorsOf(const fs::path& page) {
  std::set<std::string> anchors;
  for (const std::string& line : split(contentOf(page), '\n')) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char c : line.substr(line.find(' ') + 1)) {
      if (c == ' ' || c == '-') anchor += '-';
      if (std::isalnum(c) != 0 || c == '_') anchor += static_cast<char>(std::tolower(c));
    }
    anchors.insert(anchor);
  }
  return anchors;
}

TEST(Docs, EveryExampleIsQuotedFromAFileThatTheTestsUse) {
  int quotes = 0;
  for (const fs::path& page : pages()) {
    // The test sql/queries runs these pages themselves.
    if (std::set<fs::path>{"sql.md", "sql-reference.md", "sql-flink.md"}.contains(page.filename()))
      continue;
    const std::vector<std::string> lines = split(contentOf(page), '\n');
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (!lines[at].starts_with("```")) continue;
      SCOPED_TRACE(page.string() + ':' + std::to_string(at + 1));
      const std::string& before = lines.at(at - 1);
      const std::string language = lines[at].substr(3);
      std::string code;
      while (!lines.at(++at).starts_with("```")) code += withoutSpace(lines[at]);
      if (!before.starts_with("<!-- ")) {
        // A message is no example, and the README's commands are what runs this test.
        EXPECT_TRUE(language == "text" || code.starts_with("./devdemo"));
        continue;
      }
      ++quotes;
      const std::string file = before.substr(5, before.size() - 9);
      EXPECT_NE(withoutSpace(contentOf(sourceFolder() / file)).find(code), std::string::npos)
          << "misquotes " << file;
    }
  }
  EXPECT_GE(quotes, 30);
}

TEST(Docs, LinksLeadToPagesAndHeadings) {
  int links = 0;
  for (const fs::path& page : pages()) {
    // What stands between backticks is code.
    std::string text;
    const std::vector<std::string> parts = split(contentOf(page), '`');
    for (std::size_t i = 0; i < parts.size(); i += 2) text += parts[i];
    for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos; ++links) {
      at += 2;
      const std::string link = text.substr(at, text.find(')', at) - at);
      if (link.starts_with("http")) continue;
      const std::size_t mark = link.find('#');
      const fs::path target = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
      EXPECT_TRUE(exists(target) &&
                  (mark == std::string::npos || anchorsOf(target).contains(link.substr(mark + 1))))
          << page << " links to " << link;
    }
  }
  EXPECT_GE(links, 50);
}

TEST(Docs, NameEveryPublicHeaderAndNoOther) {
  std::set<std::string> named, found;
  for (const std::string& word : split(contentOf(sourceFolder() / "docs/headers.md"), '`')) {
    if (word.ends_with(".h")) named.insert(word);
  }
  const fs::path folder = sourceFolder() / "include/weir";
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder);
    if (entry.is_regular_file() && name.find("detail/") == std::string::npos) found.insert(name);
  }
  EXPECT_EQ(named, found);
}

TEST(Docs, ExamplesPrintWhatTheySay) {
  EXPECT_EQ(runProgram("example-operator", {}).text, "3\n7\n5\n");
  EXPECT_EQ(runProgram("example-embedded", {}).text, "/cart: 2 requests, slowest 31 ms\n");
  EXPECT_EQ(runProgram("example-event-time-window", {}).text, "ann 2\nbob 1\n");
  EXPECT_EQ(runProgram("example-trigger", {}).text, "110\n115\n");
  EXPECT_THAT(runProgram("example-demo", {}).text,
              testing::EndsWith("1770 rows in, 9 out, 0 late, 0 skipped\n"));
}

}  // namespace
}  // namespace weir::test
