#pragma once

// What joins a format to a connector. Neither knows which the other is.

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sql/connectors/options.h"
#include "sql/connectors/schemas.h"
#include "weir/io/detail/file_input.h"
#include "weir/io/live.h"

namespace weir::sql {

/// A column that a format reads or writes, and its cell in a row.
struct Place {
  StoredColumn column;
  std::size_t cell = 0;
};

/// The rows that a source fills or a sink prints. They start with the cells of the table's rows.
struct Coding {
  const RowLayout* rows = nullptr;
  /// Of the cells that the format has to do with.
  Schema record;
  /// Adds what turns the source's rows into the table's, or the table's into the sink's.
  std::function<PortId(Graph& graph, PortId from)> convert = [](Graph&, PortId from) {
    return from;
  };
};

/// Adds a source that fills those rows.
PortId addLiveSource(Graph& graph, const std::string& name, Origin origin, const Coding& coding);

/// What a connector says of the records that it carries.
struct Payload {
  /// The options under the format's own prefix, such as "value.json.".
  TableOptions options;
  /// All that a record holds, under its names for them.
  std::vector<StoredColumn> columns;
  bool inMessages = false;
};

/// A format with its options applied.
class Format {
 public:
  virtual ~Format() = default;

  /// For messages and watched files. Its codec also writes files.
  virtual RecordFormat records(const Schema& record) const = 0;
  virtual ReadFormat files(const Schema& record) const = 0;
  /// Whether a file is incomplete without a header.
  virtual bool needsHeader() const { return false; }

  virtual bool canWrite() const { return true; }

  virtual ChangeMode mode() const { return ChangeMode::AppendOnly; }
  /// What its METADATA columns may be, by key.
  virtual std::map<std::string, Type> metadata() const { return {}; }

  /// By default the places are the members of a record.
  virtual Coding reading(Layouts& layouts, const RowLayout& rows,
                         std::span<const Place> places) const;
  virtual Coding writing(Layouts& layouts, const RowLayout& rows,
                         std::span<const Place> places) const;

 protected:
  Coding direct(const RowLayout& rows, std::span<const Place> places) const;

  Spelling spelling_{.asFlink = true};
};

struct FormatKind {
  std::string_view name;
  /// With blanks between, and without the format's prefix.
  std::string_view options;
  /// Whether it also takes those of `readerOptionNames`.
  bool isText = true;
  std::shared_ptr<const Format> (*make)(const Payload& payload) = nullptr;
};

template <class Own>
std::shared_ptr<const Format> makeFormat(const Payload& payload) {
  return std::make_shared<Own>(payload);
}

/// Makes the format that the option `key` names, which is "format" or ends in it.
std::shared_ptr<const Format> formatOf(const StoredTable& table, const std::string& key,
                                       std::vector<StoredColumn> columns, bool inMessages);

/// That format's name and options. A sink does not resume if this has changed.
std::string describeFormat(const StoredTable& table, const std::string& key);

/// Refuses a METADATA column whose key is not known, or whose type does not suit that key's.
void checkMetadata(const StoredColumn& column, const std::map<std::string, Type>& known);
/// Converts such a value. Throws `DataError` if it does not fit.
void convertMetadata(const Value& value, const Type& own, const Type& wanted, const Zone& zone,
                     Value& result);

}  // namespace weir::sql
