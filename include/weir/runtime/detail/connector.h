#pragma once

namespace weir::detail {

class FileEnd;
class TopicSource;
class TopicSink;

/// What a source or sink offers to a host, such as Flink, that moves its bytes for it. At most one
/// is set.
struct Connector {
  FileEnd* fileSink = nullptr;
  TopicSource* topicSource = nullptr;
  TopicSink* topicSink = nullptr;
};

}  // namespace weir::detail
