#pragma once

// What sources and sinks of messages offer to a host, such as Flink, that moves their bytes for
// them.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/live/codec.h"

namespace weir::detail {

struct MessageView {
  std::string_view topic;
  /// In one that is to be sent, negative if the key chooses.
  std::int32_t partition = -1;
  /// The timestamp is in milliseconds. In one that is to be sent, negative for that moment.
  std::int64_t offset = 0, timestamp = 0;
  std::optional<std::string_view> key, value;
  std::vector<std::pair<std::string_view, std::string_view>> headers;
  /// Of one that has been read: the broker set its timestamp; its leader's epoch, or -1.
  bool isAppendTime = false;
  std::int32_t leaderEpoch = -1;
};

/// A source or sink of messages.
class TopicEnd {
 public:
  /// Names and values, as the host's own client needs them. A name may come several times.
  using Options = std::vector<std::pair<std::string, std::string>>;
  virtual Options options() const = 0;

 protected:
  ~TopicEnd() = default;
};

class TopicSource : public TopicEnd {
 public:
  /// Empty for a null message that no tuple stands for.
  virtual std::optional<MessageReader::Result> parse(const MessageView& message, void* tuple) = 0;

 protected:
  ~TopicSource() = default;
};

class TopicSink : public TopicEnd {
 public:
  /// Calls `send` once for each topic.
  virtual void print(const void* tuple, const std::function<void(const MessageView&)>& send) = 0;

 protected:
  ~TopicSink() = default;
};

}  // namespace weir::detail
