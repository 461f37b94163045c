#pragma once

// Reads text in every way that must give one result: whole or in pieces, in order or on threads,
// and resumed after each record.

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "weir/pipeline/formats.h"

namespace weir::test {

using Lines = std::vector<std::string>;

struct Records {
  /// Each tuple as a row of CSV, each bad row as "bad" with its line, and then any error.
  Lines records;
  Lines warnings;
};

/// Fails the test unless all the ways agree. In a long text, only some positions are tried.
Records readEveryWay(const ReadFormat& format, const detail::TupleType& type, const Schema& schema,
                     const std::string& text);

template <class T>
Records readEveryWay(const FilesOf<T>& files, const std::string& text) {
  return readEveryWay(files.format, detail::tupleType<T>, schemaOf<T>(), text);
}

}  // namespace weir::test
