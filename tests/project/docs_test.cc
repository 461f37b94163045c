#include <gmock/gmock.h>

#include <cctype>

#include "project/programs.h"

namespace weir::test {
namespace {

std::string withoutSpace(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  return text;
}

TEST(Docs, QuoteCodeThatTheBuildCompiles) {
  std::vector<std::filesystem::path> pages{sourceFolder() / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(sourceFolder() / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  int quotes = 0;
  for (const auto& page : pages) {
    const std::string text = contentOf(page), opening = "<!-- ", fence = " -->\n```";
    for (std::size_t at = 0; (at = text.find(fence, at)) != std::string::npos; ++quotes) {
      const std::size_t name = text.rfind(opening, at) + opening.size();
      const std::string file = text.substr(name, at - name);
      at = text.find('\n', at + fence.size());
      const std::string code = withoutSpace(text.substr(at, text.find("```", at) - at));
      EXPECT_NE(withoutSpace(contentOf(sourceFolder() / file)).find(code), std::string::npos)
          << page << " misquotes " << file;
    }
  }
  EXPECT_GE(quotes, 4);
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
