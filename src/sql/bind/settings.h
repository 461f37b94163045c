#pragma once

#include <map>
#include <optional>
#include <string>

#include "sql/connectors/connector.h"
#include "weir/sql/mode.h"

namespace weir::sql {

/// What SET changes.
class Settings {
 public:
  explicit Settings(Mode mode) : given_(mode) {}

  /// Both throw `Mistake` for a key or a value that is unknown.
  void set(const Option& option);
  void reset(const std::optional<Option>& option);

  const std::map<std::string, Option>& all() const { return all_; }

  Mode mode() const;
  Zone zone() const;
  /// How long state is kept, and how long a source may be silent before it holds nothing back.
  std::optional<Duration> stateTtl() const { return durationAt("table.exec.state.ttl"); }
  std::optional<Duration> idleTimeout() const {
    return durationAt("table.exec.source.idle-timeout");
  }
  /// Between checkpoints.
  std::optional<Duration> period() const { return durationAt("execution.checkpointing.interval"); }

 private:
  std::optional<Duration> durationAt(const std::string& key) const;

  Mode given_;
  std::map<std::string, Option> all_;
};

/// Of a value such as "10 min" or "500ms". Empty for 0. Throws `Mistake`.
std::optional<Duration> durationOf(const Option& option);

}  // namespace weir::sql
