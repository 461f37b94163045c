// Saved state as JSON Lines.

#include <gmock/gmock.h>

#include <cmath>

#include "store/states.h"
#include "support/errors.h"
#include "support/simulated_file_system.h"
#include "weir/core/detail/keyed_tables.h"
#include "weir/core/key_table.h"
#include "weir/core/time.h"
#include "weir/store/state_directory.h"

namespace weir::test::dumped {
namespace {

using namespace std::chrono;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> linesOf(const Checkpoint& part, const std::string& description = "state",
                                 const std::string& name = "op") {
  SimulatedFileSystem files;
  Store store(files, "state");
  store.load();
  store.commit({{"op", description, 1, {"record", part.bytes()}}, {"other", "", 1}}, {});
  std::vector<std::string> lines;
  dumpState("state", name, [&](std::string_view line) { lines.emplace_back(line); }, files);
  return lines;
}

template <class... T>
std::string jsonOf(T... values) {
  const std::string line = linesOf(Checkpoint() << std::tuple<T...>(std::move(values)...)).at(0);
  const std::size_t start = std::string_view(R"({"part":1,"value":[)").size();
  return line.substr(start, line.size() - start - 2);
}

struct Visit {
  Timestamp time;
  std::optional<double> price;
  std::vector<Visit> next;
};
WEIR_FIELDS(Visit, time, price, next);

TEST(Dump, HasALineForEachValue) {
  EXPECT_THAT(
      linesOf(Checkpoint() << true << Visit{Timestamp(1'717'243'200'250ms), {}, {{{}, 0.5}}}),
      ElementsAre(R"({"part":1,"value":true})",
                  R"({"part":1,"value":{"time":"2024-06-01T12:00:00.250Z","price":null,"next":[)"
                  R"({"time":"1970-01-01T00:00:00Z","price":0.5,"next":[]}]}})"));
  EXPECT_THAT(
      linesOf(Checkpoint() << 3 << large('x'), "the variables int32 n, rstring s"),
      ElementsAre(R"({"name":"n","value":3})", R"({"name":"s","value":")" + large('x') + "\"}"));
}

TEST(Dump, HasALineForEachKeyAndName) {
  detail::KeyedTables saved{"string",
                            {detail::KeyedTable::of("state", "{n: int8}"),
                             detail::KeyedTable::of("marks", "list<bool>")}};
  saved.tables[0].add(3, "\1a", "\xFF");
  saved.tables[0].add(90, "\1b", "\2");
  saved.tables[1].add(3, "\1a", "\1\1");
  EXPECT_THAT(linesOf(Checkpoint() << saved << 5),
              ElementsAre(R"({"name":"state","key":"a","value":{"n":-1}})",
                          R"({"name":"state","key":"b","value":{"n":2}})",
                          R"({"name":"marks","key":"a","value":[true]})"));
}

TEST(Dump, IsValidJsonWhateverTheValues) {
  EXPECT_EQ(jsonOf(INT64_MIN, UINT64_MAX, 0.1F, 1e300),
            "-9223372036854775808,18446744073709551615,0.1,1e+300");
  EXPECT_EQ(jsonOf(NAN, -HUGE_VAL), R"("NaN","-Infinity")");
  EXPECT_EQ(jsonOf(std::string("é😀\"\\\n\0\x1F", 11)), R"("é😀\"\\\n\u0000\u001f")");
  EXPECT_EQ(jsonOf(std::string("\xFF\xC0\x80\xED\xA0\x80z\xE2\x82")),
            R"("\\xff\\xc0\\x80\\xed\\xa0\\x80z\\xe2\\x82")");
  EXPECT_EQ(jsonOf(2min, -1500ms, 0ns, sys_days(days(1)), sys_seconds::max()),
            R"("PT120S","-PT1.5S","PT0S","1970-01-02T00:00:00Z",9223372036854775807)");
  KeyTable<int, bool> table;
  table[4] = true;
  EXPECT_EQ(jsonOf(std::move(table), std::tuple<>(), std::map<int, int>{{1, 2}}),
            "[1,[4],[true]],{},[[1,2]]");
}

TEST(Dump, ListsTheOperatorsIfThereIsNoSuchOne) {
  EXPECT_EQ(messageOf<UsageError>([] { linesOf({}, "", "typo"); }),
            R"(state has no operator "typo"; it has "op", "other")");
}

TEST(Dump, RefusesDamagedValuesAndTypes) {
  using namespace std::string_literals;
  for (const std::string& bytes :
       {"\0\x0Clist<string>\xFF\xFF\xFF\xFF\x7F"s, "\0\x0E{a: recursive}"s, "\0\x09recursive"s,
        "\0\4int7x"s, "\5"s, "\0\6custom\x7F"s, "\0\x80\x40"s + std::string(8192, '{')}) {
    EXPECT_THAT(messageOf<StateError>([&] { linesOf(Checkpoint(bytes)); }),
                HasSubstr("the checkpoint"));
  }
}

}  // namespace
}  // namespace weir::test::dumped
