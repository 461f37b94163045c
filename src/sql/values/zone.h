#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sql/values/value.h"

namespace weir::sql {

/// A time zone, as a script names one. It is cheap to copy, and threads may share it.
class Zone {
 public:
  /// UTC.
  Zone() = default;
  /// Such as "Europe/Oslo", "UTC", "GMT-03:30" or "+08:00". Empty if there is no such zone.
  static std::optional<Zone> named(std::string_view name);

  bool isUtc() const { return rules_ == nullptr; }
  const std::string& name() const { return name_; }

  /// What the zone's clocks show at an instant.
  Moment toLocal(Moment instant) const;
  /// When they show a reading. One that they skipped moves forward by the gap, and one that they
  /// showed twice is the earlier instant.
  Moment toInstant(Moment reading) const;
  /// When they have reached a reading for good: at the jump, or the later instant.
  Moment whenReached(Moment reading) const;

 private:
  struct Rules;
  std::string name_ = "UTC";
  std::shared_ptr<const Rules> rules_;
};

}  // namespace weir::sql
