// A host program, such as the JVM, may set any locale. The expected values are those of "C".

#include <clocale>
#include <cstdlib>

#include "io/spl/name_pattern.h"
#include "io/transport/paths.h"
#include "spl/samples.h"
#include "support/temp_dir.h"

namespace weir::spl::test {
namespace {

class Locale : public testing::Test {
 protected:
  ~Locale() override {
    std::setlocale(LC_ALL, "C");
    unsetenv("LOCPATH");
  }

  const weir::test::TempDir dir;
};

TEST_F(Locale, AGermanOneChangesNoNumberTimeOrLetter) {
  ASSERT_EQ(std::system(("localedef -i de_DE -f ISO-8859-1 " + dir.path("de")).c_str()), 0);
  setenv("LOCPATH", dir.path("").c_str(), 1);
  ASSERT_NE(std::setlocale(LC_ALL, "de"), nullptr);

  EXPECT_EQ(fn::strtod("12.75"), 12.75);
  double number = 0;
  EXPECT_EQ(fn::parseNumber(number, "1,5"s), 1);
  EXPECT_EQ(fn::formatNumber(0.5), "0.5");
  EXPECT_EQ(fn::formatNumber(0.5, 0, 2, false), "0.50");
  Tm tm{};
  std::uint32_t used = 0;
  fn::strptime("4 Oct 2005", "%d %b %Y", tm, used);
  EXPECT_EQ(fn::strftime(tm, "%A %B %x"), "Tuesday October 10/04/05");
  EXPECT_EQ(weir::detail::expandName("{gmtime:%B}", 0, Timestamp()), "January");
  EXPECT_EQ(fn::regexMatch("gr\xFCn"s, "[[:alpha:]]+"s), Strings{"gr"});
  // The host's own calls still follow its locale.
  EXPECT_EQ(std::strtod("1,5", nullptr), 1.5);
}

TEST_F(Locale, AUnicodeOneLeavesPatternsToMatchBytes) {
  ASSERT_NE(std::setlocale(LC_ALL, "C.UTF-8"), nullptr);
  EXPECT_EQ(fn::regexMatch("é!"s, "^(.)(.)"s), (Strings{"é", "\xC3", "\xA9"}));
  EXPECT_EQ(fn::regexReplace("a\xFF."s, "[^a.]"s, "?"s, true), "a?.");
  const std::string plain = dir.write("e.csv", "");
  dir.write("é.csv", "");
  EXPECT_EQ(weir::detail::matchFiles(dir.path("?.csv")), Strings{plain});
}

}  // namespace
}  // namespace weir::spl::test
