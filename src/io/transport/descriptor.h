#pragma once

#include <unistd.h>

#include <string>
#include <system_error>
#include <utility>

#include "weir/core/error.h"

namespace weir::detail {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

  /// False, with `errno` set, if the system reports that an earlier write was lost.
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_ = -1;
};

/// `cause` is a value of `errno`.
inline IoError readError(const std::string& name, int cause) {
  return IoError("cannot read " + name + ": " + std::generic_category().message(cause));
}

inline IoError writeError(const std::string& name, int cause) {
  return IoError("cannot write " + name + ": " + std::generic_category().message(cause));
}

}  // namespace weir::detail
