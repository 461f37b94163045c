#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "weir/runtime/detail/operator_logic.h"
#include "weir/runtime/operator_model.h"
#include "weir/spl/detail/collections.h"

namespace weir::spl {

enum class Level { Off, Error, Warn, Info, Debug, Trace };

/// What a run of an SPL job is given.
struct Settings {
  /// By the name that the program asks for.
  std::map<std::string, std::string> submissionValues;
  /// Absolute.
  std::string dataDirectory, applicationDirectory;
  /// Relative paths that the user typed in the shell, or folders of such. They stay as they are.
  std::vector<std::string> shellPaths;
  /// The main composite.
  std::string jobName;
  std::uint32_t relaunchCount = 0;
  /// What `appLog` and `appTrc` show.
  Level logLevel = Level::Warn, traceLevel = Level::Error;
  /// For a socket that listens, if the program names none. Empty means loopback.
  std::string listenAddress;
  /// Shows the user a line that is no warning. It may be empty.
  std::function<void(const std::string&)> tell;
  /// Set by a host such as Flink.
  FileChoice fileChoice;
};

/// One channel of the parallel regions around an operator.
struct Channel {
  std::int32_t index = 0, width = 1;
};

/// What an operator's SPL code knows of its surroundings. The functions of `OperatorLogic` are for
/// stateful built-in functions alone, since only an operator that calls one is given its logic.
class Context : public OperatorLogic {
 public:
  Context() = default;
  /// For code that belongs to no operator.
  Context(const Settings& settings, const std::string& name)
      : settings_(&settings), name_(name), logicalName_(name) {}

  const Settings& settings() const { return *settings_; }

  /// With its channel, as "Parse[2]", and without.
  const std::string& name() const { return name_; }
  const std::string& logicalName() const { return logicalName_; }

  /// Outermost first. Empty outside parallel regions.
  const std::vector<Channel>& channels() const { return channels_; }
  /// Whether it lies in the channel that tuples go to if their key has no parts.
  bool getsUnkeyedTuples() const;

  /// Where a program's `path` leads: a relative one lies in the data directory, unless it is "-" or
  /// one of the settings' `shellPaths`.
  std::string resolve(const std::string& path) const;

  /// Likewise for a file to read, which is sought in the data directory if the shell has none.
  std::string resolveInput(const std::string& path) const;

  /// Where a socket listens if the program names no address of its own. One that names the sender
  /// has said whom it wants to hear, and listens on every interface unless that is on loopback.
  std::string listenAddress(const std::string& sender) const;

  /// As " with name=value" for each of these submission values that has been given.
  std::string describeValues(std::initializer_list<const char*> names) const;

  /// False while the operator's state and parameters are worked out. `counter` works even then.
  using OperatorLogic::running;

  /// The names of its counters, as far as the built-in functions have met them.
  Set<std::string> customMetrics;

  /// For an operator whose window a failure may leave half changed. `@catch` then passes over only
  /// a failure in `onTuple`, or one that has been marked as harmless.
  void protectWindow() { protectsWindow_ = true; }
  void markHarmless() { harmless_ = true; }

 protected:
  bool protectsWindow_ = false, harmless_ = false;

 private:
  friend class Plan;
  const Settings* settings_ = nullptr;
  std::string name_, logicalName_;
  std::vector<Channel> channels_;
};

}  // namespace weir::spl
