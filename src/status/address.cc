#include "status/address.h"

#include <charconv>

#include "weir/core/error.h"

namespace weir::status {

Address::Address(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (colon + 1), end, port);
  if (error != std::errc() || stop != end || port < 0 || port > 65535)
    throw UsageError("a port, or an address and a port, such as 8080 or 0.0.0.0:8080");
  if (colon == std::string::npos || colon == 0) return;
  host = text.substr(0, colon);
  if (host.size() > 2 && host.starts_with('[') && host.ends_with(']'))
    host = host.substr(1, host.size() - 2);
}

}  // namespace weir::status
