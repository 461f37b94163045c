#pragma once

#include <string>
#include <vector>

#include "weir/io/detail/bytes.h"

namespace weir::test {

/// The whole file that `writer` makes of `tuples`.
template <class T>
std::string written(RecordWriter& writer, const std::vector<T>& tuples) {
  std::string bytes;
  writer.appendHeader(bytes);
  writer.append(tuples.data(), tuples.size(), bytes);
  return bytes;
}

}  // namespace weir::test
