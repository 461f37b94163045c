#pragma once

// SPL's binary form. Numbers are big-endian, and an enum is a uint32. A string or collection starts
// with its length: one byte if that is under 128, and otherwise 0x80 and a uint32. A ustring is
// UTF-16, a blob's length is a uint64, and an optional starts with a byte that is 0 for null.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "weir/io/schema.h"

namespace weir::detail {

void appendBinary(const Schema& schema, const void* value, std::string& bytes);

/// When `read` returns false it has set `fault`, or else `lacking`.
class BinaryScanner {
 public:
  explicit BinaryScanner(std::string_view bytes) : rest(bytes) {}

  bool read(const Schema& schema, void* value);

  std::string_view rest;
  std::string fault;
  /// At least so many more bytes are needed.
  std::uint64_t lacking = 0;

 private:
  bool has(std::uint64_t size);
  bool readBits(std::size_t size, std::uint64_t& bits);
  bool readLength(std::uint64_t& length);
  bool readString(const Schema& schema, std::string& value);
  bool readTime(const Schema& schema, void* value);
  bool readCollection(const Schema& schema, void* value);
  bool fail(std::string reason);
};

}  // namespace weir::detail
