#pragma once

// The window of an SPL case, with listeners that write its events as the case does.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "conformance/replay.h"
#include "weir/window/policy/policy_window.h"

namespace conformance {

struct SplTuple {
  std::int64_t id = 0, a = 0, b = 0;
};
WEIR_FIELDS(SplTuple, id, a, b);

using SplWindow = weir::PolicyWindow<SplTuple, std::int64_t>;

struct SplLog {
  /// As JSON with no spaces.
  std::vector<std::string> events;
  /// While the clock moves, the last instant that has had its "at".
  std::optional<weir::Timestamp> instant;
  /// What the serialization handler writes next.
  std::int64_t checkpoint = 0;
};

class SplSubject {
 public:
  SplSubject(Json settings, SplLog& log);

  /// Logs an event whose arguments are JSON already.
  void note(const std::string& name, std::vector<std::string> arguments);

  SplWindow window;

 private:
  void listenToTuples();
  void listenToPartitions();
  void listenToEviction(Json eviction);
  void listenToState();
  std::string contents();

  SplLog& log_;
};

}  // namespace conformance
