#pragma once

// Runs readers and writers of tables with no query between them.

#include <gmock/gmock.h>

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sql/connectors/connector.h"
#include "support/errors.h"
#include "support/temp_dir.h"

namespace weir::sql {

using Lines = std::vector<std::string>;
using Columns = std::vector<StoredColumn>;
using Settings = std::vector<std::pair<std::string, std::string>>;

StoredTable tableOf(Columns columns, const Settings& settings, const Settings& further = {});

Lines linesOf(const std::string& text);

/// A job with the table's source, of all its columns unless some are listed.
struct TableJob {
  explicit TableJob(const StoredTable& table, std::optional<std::vector<std::size_t>> columns = {});
  void writeTo(const TableWriter& writer) { writer.add(graph, layouts, *rows, port); }

  Layouts layouts;
  Graph graph;
  const RowLayout* rows = nullptr;
  PortId port;
};

/// The rows as a query's result prints them in JSON, each without its keys, quotes and braces, as
/// in `1,tea,null`.
Lines rowsOf(const StoredTable& table, std::optional<std::vector<std::size_t>> columns = {});

/// Why reading all of the table fails as it runs.
std::string failureOf(const StoredTable& table);

class WithFiles : public testing::Test {
 protected:
  /// Over a new file with that text.
  StoredTable fileOf(const std::string& format, Columns columns, const std::string& text,
                     const Settings& further = {});

  test::TempDir dir_;

 private:
  int files_ = 0;
};

}  // namespace weir::sql
