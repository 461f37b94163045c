// Files of a declared form, and optional members, read in every way and resumed after each record.

#include <random>

#include "io/columns/reading.h"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct NamedId {
  std::optional<int> id;
  std::optional<std::string> name;
};
WEIR_FIELDS(NamedId, id, name);

struct LoneName {
  std::string name;
};
WEIR_FIELDS(LoneName, name);

template <class T>
Lines readDeclared(const DeclaredCsv& form, const std::string& text) {
  const BadRows badRows = form.lenient ? BadRows::Skip : BadRows::Fail;
  return readEveryWay(csv<T>("", {.missing = {}, .badRows = badRows, .declared = form}), text)
      .records;
}

TEST(DeclaredCsv, AnEmptyLineIsOneRowWhereverAJobResumes) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string text;
    for (const char* line : {"name", "", "a", "", "", "b", ""}) text += line + end;
    EXPECT_THAT(readDeclared<LoneName>({.columns = {"name"}}, text),
                ElementsAre("\"\"", "a", "\"\"", "\"\"", "b", "\"\""));
  }
}

TEST(DeclaredCsv, ShortRowsAndCommentsKeepTheirPlaces) {
  EXPECT_THAT(readDeclared<NamedId>({.columns = {"id", "name"}, .comments = true, .lenient = true},
                                    "#top\r\n1\r\n\r\n# 2,b\r\nx,c\r\n4,d,e\r\n5"),
              ElementsAre("1,", "\"\",", ",c", "bad 6", "5,"));
}

TEST(DeclaredCsv, ACommentSwallowsNoRows) {
  EXPECT_THAT(readDeclared<NamedId>({.columns = {"id", "name"}, .comments = true, .lenient = true},
                                    "1,a\n#,\"b\n2,c\"\n"),
              ElementsAre("1,a", HasSubstr("is a comment that leaves a quote open")));
}

// Batches reuse their tuples, so each row finds its optionals as an earlier one left them.
TEST(OptionalColumns, FollowTheirFieldsAlone) {
  using Pairs = std::vector<std::pair<std::string, std::string>>;
  const Pairs ids{{"7", "7"}, {"-12", "-12"}, {"", ""}, {"NA", ""}, {"\"3\"", "3"}, {" 4", "4"}};
  const Pairs names{{"Oslo", "Oslo"}, {"NB", "NB"},         {"null", ""},
                    {"", ""},         {"\"NA\"", "\"NA\""}, {"\"a b\"", "a b"}};
  std::mt19937 random(1);
  std::string text = "other,id,name\n";
  Lines expected;
  for (int i = 0; i < 3000; ++i) {
    const auto &id = ids[random() % ids.size()], &name = names[random() % names.size()];
    text += "x," + id.first + ',' + name.first + '\n';
    const bool isBlank = id.second.empty() && name.second.empty();
    expected.push_back((isBlank ? "\"\"" : id.second) + ',' + name.second);
  }
  EXPECT_EQ(readEveryWay(csv<NamedId>(""), text).records, expected);
}

}  // namespace
}  // namespace weir::test
