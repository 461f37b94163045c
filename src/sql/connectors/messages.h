#pragma once

// Between a table's rows and the keys, values and other parts of Kafka's messages.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/connectors/format.h"

namespace weir::sql {

/// Which columns lie where in a message. The constructor checks the options that say so.
class MessageLayout {
 public:
  /// With `upserts` the primary key is the message's key, and a null value deletes its row.
  MessageLayout(const StoredTable& table, bool upserts);

  /// What a source or a sink is made of.
  struct Messages {
    Coding coding;
    RecordFormat format;
  };
  /// Each place has one of the table's columns.
  Messages reading(Layouts& layouts, const RowLayout& rows, const std::vector<Place>& places) const;
  /// A partition that is not negative takes all the messages. Rows may name one of `topics`.
  Messages writing(Layouts& layouts, const RowLayout& rows, std::vector<std::string> topics,
                   std::int32_t partition) const;

  /// These refuse a table that cannot be used so.
  void checkReading() const;
  void checkWriting() const;

  ChangeMode mode() const { return upserts_ ? ChangeMode::Upserts : value_->mode(); }
  const StoredTable& table() const { return table_; }
  /// Of the values.
  std::string formatName() const;

 private:
  struct Parts;

  void findKeyColumns();
  bool isInValue(const StoredColumn& column) const;
  Parts sort(const std::vector<Place>& places) const;

  StoredTable table_;
  bool upserts_;
  /// "format" or "value.format".
  std::string valueOption_;
  /// By name, in the key's order.
  std::vector<std::string> keyColumns_;
  std::string keyPrefix_;
  bool valueHasKey_ = true;
  /// The first is null if messages have no key.
  std::shared_ptr<const Format> key_, value_;
};

}  // namespace weir::sql
