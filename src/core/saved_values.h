#pragma once

// Reading and writing saved values by their descriptions, with no C++ type at hand.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/type_tree.h"

namespace weir::detail {

/// Every call throws `StateError` if the bytes are damaged.
class ValueReader {
 public:
  /// Counts how deep a walk is, so that damaged bytes cannot overflow the stack.
  class Level {
   public:
    explicit Level(ValueReader& reader);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --reader_.depth_; }

   private:
    ValueReader& reader_;
  };

  explicit ValueReader(std::string_view bytes) : bytes_(bytes) {}
  /// To go on from another reader, which has met these types.
  ValueReader(std::string_view bytes, std::size_t position, std::vector<ReadType>& types)
      : bytes_(bytes), position_(position), types_(&types) {}
  ValueReader(const ValueReader&) = delete;
  ValueReader& operator=(const ValueReader&) = delete;

  std::size_t position() const { return position_; }
  /// Goes to a place that it has been at.
  void seek(std::size_t position) { position_ = position; }
  bool atEnd() const { return position_ == bytes_.size(); }

  bool flag();
  /// A count of things that take a byte or more each.
  std::size_t count();
  std::string_view text() { return take(count()); }
  __int128_t integer(const TypeNode& number);
  /// Any number.
  long double real(const TypeNode& number);
  /// The type that precedes a value.
  const TypeNode& type();
  /// Starts a custom value, and returns the position at which the values in it end.
  std::size_t enterCustom();
  /// Passes over a value, and returns its bytes.
  std::string_view skip(const TypeNode& node);

 private:
  std::string_view take(std::size_t size);
  std::uint64_t number();

  std::string_view bytes_;
  std::size_t position_ = 0;
  int depth_ = 0;
  std::vector<ReadType> ownTypes_;
  std::vector<ReadType>* types_ = &ownTypes_;
};

class ValueWriter {
 public:
  /// Writes the type that precedes a value.
  void type(const std::string& description);
  /// Takes over the next value of `in`.
  void copy(ValueReader& in, const TypeNode& node);

  std::string bytes;

 private:
  std::vector<std::string> types_;
};

/// Makes a custom value of the typed values from `start` on.
void delimitCustom(std::string& bytes, std::size_t start);

}  // namespace weir::detail
