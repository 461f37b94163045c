#pragma once

#include <string>

namespace weir::status {

struct Address {
  /// From "PORT", ":PORT", "HOST:PORT" or "[IPV6]:PORT". Throws `UsageError` with what it must be.
  explicit Address(const std::string& text);

  std::string host = "127.0.0.1";
  int port = 0;
};

}  // namespace weir::status
