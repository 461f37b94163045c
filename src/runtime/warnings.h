#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

namespace weir::detail {

/// A run's warnings. A live job may give any number, so only the first and the latest are kept.
/// Any thread may use it.
class Warnings {
 public:
  /// False if the message is among those kept.
  bool add(const std::string& message);
  /// In order, with a line that counts those left out.
  std::vector<std::string> list() const;

 private:
  static constexpr std::size_t keptAtEachEnd = 500;

  mutable std::mutex mutex_;
  std::vector<std::string> kept_;
  std::uint64_t leftOut_ = 0;
};

}  // namespace weir::detail
