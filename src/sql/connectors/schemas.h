#pragma once

// How the formats reach SQL's values: a cell is an optional whose content lies at its own address.

#include <cstddef>
#include <string>

#include "sql/values/row_layout.h"
#include "weir/io/schema.h"

namespace weir::sql {

/// How values are spelled. The default is that of a query's result.
struct Spelling {
  /// Floating numbers and fractions of a second are printed as Flink prints them.
  bool asFlink = false;
  /// A timestamp has a T between its date and its time.
  bool isoTimes = false;
  /// A decimal has no zeros at the end of its fraction, and a round one has an exponent.
  bool shortDecimals = false;
  /// A string that is read may not be UTF-8, and is mended.
  bool mendsText = false;
  /// A string that is read is NULL only if it is empty, and not if it is a word such as NA.
  bool keepsWords = false;
};

/// Of a `Value` of that type. It refers to nothing outside itself.
Schema schemaOf(const Type& type, const Spelling& spelling = {});

/// A struct that is as large as a row, and has no member yet.
Schema emptyRecordOf(const RowLayout& rows);

/// Makes a member of a row's cell.
void addCell(Schema& record, std::string name, std::size_t cell, Schema schema);

/// A struct of all the columns. Changes have a first member `op` of +I, -U, +U or -D.
Schema schemaOf(const RowLayout& rows, const Spelling& spelling = {});

}  // namespace weir::sql
