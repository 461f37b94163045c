// Random queries must give DuckDB's rows. WEIR_SEEDS says how many to try, from WEIR_FIRST_SEED.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <optional>

#include "sql/duckdb/random_query.h"
#include "sql/duckdb/random_tables.h"
#include "support/sql_script.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using Rows = std::vector<std::string>;

/// So many seeds in a row have the same tables.
constexpr std::uint64_t seedsPerTables = 25;

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::stoull(value);
}

/// As DuckDB prints them.
Rows respelled(Rows rows) {
  for (std::string& row : rows) {
    for (const auto& [own, other] :
         {std::pair<std::string, std::string>{"TRUE", "true"}, {"FALSE", "false"}, {".000", ""}}) {
      for (std::size_t at = 0; (at = row.find(own, at)) != std::string::npos;)
        row.replace(at, own.size(), other);
    }
  }
  return rows;
}

Rows sorted(Rows rows) {
  std::ranges::sort(rows);
  return rows;
}

std::string without(const Rows& rows, const Rows& others) {
  Rows rest;
  std::ranges::set_difference(sorted(rows), sorted(others), std::back_inserter(rest));
  return testing::PrintToString(rest);
}

class RandomQueries : public testing::Test {
 protected:
  std::string pathOf(const RandomTable& table, std::uint64_t seed) const {
    return dir_.path(fileOf(table, seed));
  }

  /// Writes the tables, and has one process answer all queries. It leaves out those that it fails.
  std::map<std::uint64_t, Rows> askDuckDb(std::uint64_t first, std::uint64_t end) const {
    // An internal error spoils a database, so each set of tables has a new one.
    constexpr const char* opening =
        ".open\nSET threads = 1;\n"
        "SET autoinstall_known_extensions = false;\nSET autoload_known_extensions = false;\n"
        "SET default_null_order = 'nulls_first_on_asc_last_on_desc';\n"
        // Its optimizer has faults of its own.
        "PRAGMA disable_optimizer;\n";
    std::string script = ".mode list\n.headers off\n.nullvalue NULL\n";
    for (std::uint64_t seed = first; seed < end; ++seed) {
      if (seed == first || seed % seedsPerTables == 0) {
        script += opening;
        for (const RandomTable& table : randomTables(seed / seedsPerTables))
          script += table.forDuckDb(dir_.write(fileOf(table, seed), table.csv));
      }
      // A failure skips the rest of its line.
      script += ".print begin\n" + randomQuery(seed).forDuckDb + "; SELECT 'end " +
                std::to_string(seed) + "';\n";
    }
    dir_.write("script", script);
    const std::string command = R"sh(duckdb=$("$WEIR_SOURCE/bench/peers/duckdb") && cd ')sh" +
                                dir_.path("") +
                                R"sh(' && "$duckdb" -no-init <script >answers 2>errors)sh";
    // Its status is 1 if any query has failed.
    [[maybe_unused]] const int status = std::system(command.c_str());
    std::map<std::uint64_t, Rows> answers;
    std::istringstream lines(dir_.read("answers"));
    Rows rows;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("end ")) answers[std::stoull(line.substr(4))] = rows;
      line == "begin" ? rows.clear() : rows.push_back(line);
    }
    return answers;
  }

  /// Empty if there is none, or if the query breaks a rule of streaming mode.
  std::string differenceOf(const std::string& script, sql::Mode mode, const RunOptions& options,
                           const Rows& expected, bool isSorted) {
    try {
      const LeftTable result = runScript(script, mode, options);
      ++answered_[mode];
      const Rows rows = respelled(result.rows());
      if (!result.strays.empty()) return "takes back a row that it never gave: " + result.strays[0];
      if (sorted(rows) != sorted(expected))
        return "lacks " + without(expected, rows) + ", and adds " + without(rows, expected);
      return isSorted && rows != expected ? "has the order " + testing::PrintToString(rows) : "";
    } catch (const sql::Mistake& mistake) {
      const std::string message = mistake.what();
      return mode == sql::Mode::Streaming ? ""
                                          : "refuses it: " + message.substr(0, message.find('\n'));
    } catch (const std::exception& error) {
      return std::string("fails: ") + error.what();
    }
  }

  void check(std::uint64_t seed, const Rows& expected) {
    const RandomQuery query = randomQuery(seed);
    std::string script, contents;
    for (const RandomTable& table : randomTables(seed / seedsPerTables)) {
      if (query.forWeir.find(' ' + table.name) == std::string::npos) continue;
      script += table.forWeir(pathOf(table, seed));
      contents += "\n" + table.name + ".csv:\n" + table.csv;
    }
    for (const sql::Mode mode : {sql::Mode::Automatic, sql::Mode::Streaming}) {
      const bool isAutomatic = mode == sql::Mode::Automatic;
      for (const RunOptions& options :
           {RunOptions{}, RunOptions{.batchSize = 1}, RunOptions{.threads = 2}}) {
        const std::string difference = differenceOf(script + query.forWeir, mode, options, expected,
                                                    query.isSorted && isAutomatic);
        ASSERT_TRUE(difference.empty())
            << "seed " << seed << ": " << query.forWeir << "\nIn "
            << (isAutomatic ? "automatic" : "streaming") << " mode, with batch size "
            << options.batchSize << " and " << options.threads << " threads, Weir " << difference
            << contents;
      }
    }
  }

  static std::string fileOf(const RandomTable& table, std::uint64_t seed) {
    return std::to_string(seed / seedsPerTables) + '/' + table.name + ".csv";
  }

  TempDir dir_;
  /// How many runs gave rows to compare. A query has three in each mode.
  std::map<sql::Mode, std::uint64_t> answered_;
};

TEST_F(RandomQueries, AgreeWithDuckDb) {
  const std::uint64_t first = setting("WEIR_FIRST_SEED", 1), count = setting("WEIR_SEEDS", 600);
  const std::map<std::uint64_t, Rows> answers = askDuckDb(first, first + count);
  for (const auto& [seed, rows] : answers) check(seed, rows);
  const std::uint64_t automatic = answered_[sql::Mode::Automatic] / 3,
                      streaming = answered_[sql::Mode::Streaming] / 3;
  std::cerr << "of " << count << " queries DuckDB answered " << answers.size()
            << ", automatic mode " << automatic << " and streaming mode " << streaming << '\n';
  // Queries that either side refuses show nothing.
  EXPECT_GE(answers.size(), count * 9 / 10) << dir_.read("errors").substr(0, 4000);
  EXPECT_GE(streaming, count / 2);
}

}  // namespace
}  // namespace weir::test
