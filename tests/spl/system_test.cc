// The built-in functions of time, files and output.

#include <cmath>
#include <cstdlib>
#include <ctime>
#include <random>
#include <set>
#include <thread>

#include "spl/samples.h"
#include "support/temp_dir.h"

namespace weir::spl::test {
namespace {

enum class Format : std::uint32_t { Compact, Ymd, Mdy, Dmy, YmdMs, MdyMs, DmyMs };

TEST(Time, ArithmeticCarriesAndKeepsTheMachine) {
  EXPECT_EQ(fn::createTimestamp(1, 4'000'000'001), (Instant{5, 1}));
  EXPECT_EQ(fn::add(Instant{10, 5}, -6L), (Instant{9, 999'999'999}));
  EXPECT_EQ(fn::add(Instant{10, 0}, -0.25), (Instant{9, 750'000'000}));
  EXPECT_EQ(fn::add(Instant{1, 0, 7}, 1.0).machineId, 7);
  EXPECT_EQ(fn::diffAsNanos({1, 0}, {2, 5}), -1'000'000'005);
  EXPECT_EQ(fn::diffAsSecs({3, 0}, {1, 500'000'000}), 1.5);
  EXPECT_REFUSED(fn::add(Instant{INT64_MAX}, 1.0), "do not fit");
  EXPECT_REFUSED(fn::add(Instant{}, fn::nanl()), "do not fit");
  EXPECT_REFUSED(fn::gmyear(Instant{INT64_MAX}), "beyond the calendar");
}

TEST(Time, ZonesAgreeWithTheCLibrary) {
  std::mt19937_64 random(1);
  for (const char* zone :
       {"America/New_York", "Australia/Lord_Howe", "UTC-7", "IST-5:30", "EST5EDT", "<-03>3",
        "CET-1CEST,M3.5.0,M10.5.0/3", "AAA-10BBB,M10.1.0,M4.1.0/3", "AAA3BBB1,J60/0,300/-1:30"}) {
    setenv("TZ", zone, 1);
    tzset();
    for (int i = 0; i < 3000; ++i) {
      const auto seconds = static_cast<std::time_t>(random() % 1'000'000 * 1800 + 40'000'000);
      std::tm c{};
      localtime_r(&seconds, &c);
      Tm tm{};
      fn::time({seconds}, zone, tm);
      ASSERT_EQ(tm, (Tm{c.tm_sec, c.tm_min, c.tm_hour, c.tm_mday, c.tm_mon, c.tm_year, c.tm_wday,
                        c.tm_yday, c.tm_isdst, static_cast<int>(c.tm_gmtoff), c.tm_zone}))
          << zone << ' ' << seconds;
      ASSERT_EQ(fn::toTimestamp(tm).seconds, seconds) << zone;
      tm.a_zone = zone;
      tm.a_gmtoff = 0;
      ASSERT_EQ(fn::toTimestamp(tm).seconds, seconds) << zone;
    }
  }
  unsetenv("TZ");
}

TEST(Time, TheCalendarReachesFarBothWays) {
  for (const std::time_t seconds : {-1L, -86'400L * 365 * 2500, 951'782'400L, 1L << 50}) {
    std::tm c{};
    gmtime_r(&seconds, &c);
    Tm tm{};
    fn::gmtime({seconds}, tm);
    EXPECT_EQ(tm, (Tm{c.tm_sec, c.tm_min, c.tm_hour, c.tm_mday, c.tm_mon, c.tm_year, c.tm_wday,
                      c.tm_yday, 0, 0, "GMT"}));
    EXPECT_EQ(fn::toTimestamp(tm).seconds, seconds);
  }
}

TEST(Time, Text) {
  const Instant noon{1'128'427'200};  // 2005-10-04T12:00:00Z
  const Instant later{noon.seconds, 324'000'000};
  EXPECT_EQ(fn::toTimestamp(Format::Compact, "20051004190000"s, "UTC-7"s), noon);
  EXPECT_EQ(fn::toTimestamp(Format::Mdy, u("10/ 4/2005 08.00.00"), u("America/New_York")), noon);
  EXPECT_EQ(fn::toTimestamp(Format::DmyMs, "04-10-2005 12:00:00.324"s, "UTC"s), later);
  // The clocks skipped this reading, which counts as winter time.
  EXPECT_EQ(fn::toTimestamp(Format::Ymd, "2013-03-10 02:30:00"s, "America/New_York"s).seconds,
            1'362'900'600);
  for (const bool lenient : {false, true}) {
    EXPECT_EQ(fn::timeStringToTimestamp("04-OCT-2005"s, "12:00:00.324"s, "UTC"s, lenient), later);
  }
  EXPECT_EQ(fn::timeStringtoTimestamp("soon"s, ""s, true), Instant{});
  EXPECT_REFUSED(fn::timeStringToTimestamp("04-CTN-2005"s, "12:00:00.324"s, false), "the form");
  EXPECT_REFUSED(fn::toTimestamp(Format::Ymd, "2005-10-04"s), "form YYYY-MM-DD hh:mm:ss");
  EXPECT_REFUSED(fn::toTimestamp(Format::Compact, "20051004190000"s, "../UTC"s), "unknown time");

  Tm tm{};
  std::uint32_t used = 9;
  fn::strptime("never", "%Y", tm, used);
  EXPECT_EQ(used, 0U);
  fn::strptime("2005-10-04 14:00 +0200!", "%Y-%m-%d %H:%M %z", tm, used);
  EXPECT_EQ(used, 22U);
  EXPECT_EQ(fn::toTimestamp(tm), noon);
  fn::time(noon, "Europe/Paris", tm);
  EXPECT_EQ(fn::strftime(tm, "%a %F %T %Z %z"), "Tue 2005-10-04 14:00:00 CEST +0200");
  EXPECT_EQ(fn::strftime(tm, ""), "");
  EXPECT_EQ(fn::strftime(tm, "%3000Y").size(), 3000U);
}

class Files : public testing::Test {
 protected:
  fn::Handle open(const std::string& mode) { return fn::fopen(cx, path, mode, error); }

  weir::test::TempDir directory;
  std::string path = directory.path("file");
  Context cx;
  std::int32_t error = 99;
};

TEST_F(Files, LinesAndTokens) {
  const fn::Handle file = open("w+");
  fn::fwriteString("one  two\n\na\0b"s, file, error);
  EXPECT_EQ(fn::ftell(file, error), 13);
  fn::rewind(file);
  EXPECT_EQ(fn::freadToken(file, error), "one");
  EXPECT_EQ(fn::freadLine(file, error), "  two");
  EXPECT_EQ(fn::freadLine(file, error), "");
  EXPECT_EQ(fn::freadLine(file, error), "a\0b"s);
  EXPECT_EQ(error, 0);
  EXPECT_TRUE(fn::feof(file));
  fn::freadLine(file, error);
  EXPECT_TRUE(fn::isEOF(error));

  fn::fseek(file, -3, fn::optSEEK_END(), error);
  std::vector<std::uint8_t> bytes;
  EXPECT_EQ(fn::fread(bytes, file, UINT64_MAX, error), 3U);
  EXPECT_REFUSED(fn::fwrite(bytes, file, 2, UINT64_MAX, error), "outside a list of size 3");
  fn::fwrite(bytes, file, 2, 1, error);
  fn::fseek(file, 12, fn::optSEEK_SET(), error);
  Blob rest;
  fn::freadfile(rest, file, error);
  EXPECT_EQ(rest.bytes, "bb");
  EXPECT_EQ(fn::fclose(file, error), 0);

  std::uint64_t size = 0;
  fn::fstat(cx, path, "size"s, size, error);
  EXPECT_EQ(size, 14U);
  fn::fstat(cx, path, "mtime"s, size, error);
  EXPECT_TRUE(fn::isEINVAL(error));
}

TEST_F(Files, ValuesComeBackFromText) {
  const Order order{"a \"}\\", -3, 7, 0.5F, true, {"]"}, {1.5}};
  const fn::Handle file = open("w+");
  fn::fwriteTxt(order, file, error);
  fn::fwriteString(" 12\n\"a b\"x"s, file, error);
  fn::rewind(file);
  Order read;
  std::int32_t number = 0;
  std::string text;
  fn::freadTxt(read, file, error);
  fn::freadTxt(number, file, error);
  fn::freadTxt(text, file, error);
  EXPECT_EQ(std::tie(read, number, text, error), std::tuple(order, 12, "a b", 0));
  fn::freadTxt(number, file, error);
  EXPECT_TRUE(fn::isEIO(error));
  fn::freadTxt(number, file, error);
  EXPECT_TRUE(fn::isEOF(error));
  fn::fclose(file, error);
}

TEST_F(Files, ValuesComeBackFromBinary) {
  const Order order{std::string(200, 'x'), -3, 7, 0.5F, true, {"", "a", ""}, {1.5, 2}};
  const fn::Handle file = open("w+");
  fn::fwriteBin(order, file, error);
  fn::fwriteBin(Strings(3), file, error);
  fn::fwriteString("\x01\x02\x7F"s, file, error);
  fn::rewind(file);
  Order read;
  Strings empties;
  std::int16_t number = 0;
  fn::freadBin(read, file, error);
  fn::freadBin(empties, file, error);
  fn::freadBin(number, file, error);
  EXPECT_EQ(std::tie(read, empties, number, error), std::tuple(order, Strings(3), 0x0102, 0));
  fn::freadBin(empties, file, error);
  EXPECT_TRUE(fn::isEIO(error));
  fn::freadBin(number, file, error);
  EXPECT_TRUE(fn::isEOF(error));
  fn::fclose(file, error);
}

TEST_F(Files, FaultsAreReported) {
  EXPECT_EQ(open("r"), 0U);
  EXPECT_EQ(fn::strerror(error), "No such file or directory");
  EXPECT_EQ(open("w,ccs=UTF-8"), 0U);
  EXPECT_EQ(fn::fopen(cx, path + "\0.txt"s, "w"s, error), 0U);

  const fn::Handle file = open("w");
  fn::freadLine(file, error);
  EXPECT_TRUE(fn::isEBADF(error));
  fn::fclose(file, error);
  for (const fn::Handle bad : {file, fn::Handle{0}, fn::Handle{12345}}) {
    EXPECT_EQ(fn::fclose(bad, error), -1);
    fn::fwriteString("x"s, bad, error = 0);
    EXPECT_TRUE(fn::isEBADF(error));
    EXPECT_REFUSED(fn::feof(bad), "is not an open file");
  }
  EXPECT_EQ(fn::fflush(0, error), 0);
  fn::mkdir(cx, path, 0700, error);
  EXPECT_EQ(error, EEXIST);
  fn::remove(cx, path, error);
  EXPECT_EQ(error, 0);
}

TEST(Output, LinesOfSeveralThreadsStayWhole) {
  testing::internal::CaptureStdout();
  {
    std::vector<std::jthread> threads;
    for (const char c : {'a', 'b', 'c'}) {
      threads.emplace_back([c] {
        for (int i = 0; i < 200; ++i) fn::println(std::string(5000, c));
      });
    }
  }
  const Strings lines = fn::tokenize(testing::internal::GetCapturedStdout(), "\n"s, false);
  EXPECT_EQ(lines.size(), 600U);
  EXPECT_EQ(std::set(lines.begin(), lines.end()).size(), 3U);
}

TEST(Output, SurvivesAbort) {
  const auto crash = [] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    fn::printString("last words"s);
    Context cx;
    fn::abort(cx);
  };
  EXPECT_EXIT(crash(), testing::KilledBySignal(SIGABRT), "last words.*called abort");
}

TEST(Output, AssertionsSayWhatFailed) {
  fn::assert_(std::vector{true});
  EXPECT_REFUSED(fn::assert_(false, u("oh")), "assertion failed: oh");
  EXPECT_REFUSED(fn::assert_(std::vector{true, false}), "at the index 1");
  const Map<std::string, bool> conditions{{"a", true}, {"b", false}};
  EXPECT_REFUSED(fn::assert_(conditions), "at the key \"b\"");
}

}  // namespace
}  // namespace weir::spl::test
