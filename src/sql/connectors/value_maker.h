#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sql/connectors/options.h"

namespace weir::sql {

/// Makes the values of one column of the connector `datagen`, or of a part of one.
class ValueMaker {
 public:
  /// What one value is made from. The same gives the same.
  struct Draw {
    std::uint64_t row = 0, state = 0;
    Moment now;

    std::uint64_t next();
  };

  /// `options` are those under "fields.NAME.". It adds the keys that it knows to `known`.
  ValueMaker(Type type, const TableOptions& options, std::vector<std::string>& known);

  /// How many values its sequence has, or the shortest within it. Empty if there is none.
  std::optional<std::uint64_t> count() const;

  void make(Draw& draw, Value& value) const;

 private:
  void setSequence(const TableOptions& options);
  void setRange(const TableOptions& options);
  void setLength(const TableOptions& options);
  std::size_t drawLength(Draw& draw) const;
  void makeText(Draw& draw, Value& value) const;
  void makeTime(Draw& draw, Value& value) const;
  void makeItems(Draw& draw, Value& value) const;
  void setNumber(std::int64_t number, Value& value) const;

  Type type_;
  bool isSequence_ = false, lengthVaries_ = false;
  /// The bounds of a sequence, or of an exact number without its point.
  Int128 least_ = 0, greatest_ = 0;
  double leastReal_ = 0, greatestReal_ = 0, nullRate_ = 0;
  std::size_t length_ = 0;
  Duration past_{};
  std::vector<ValueMaker> parts_;
};

}  // namespace weir::sql
