#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "runtime/node.h"
#include "weir/io/file_sink.h"
#include "weir/runtime/graph.h"

namespace weir::flink {

struct Builder {
  std::function<std::shared_ptr<Graph>(const FileChoice&)> build;
  /// Where relative paths start.
  std::string folder;

  /// A URI stays as it is.
  std::string resolve(const std::string& path) const;

  /// Throws `UsageError` for what is no regular file.
  std::vector<std::string> findFiles(const std::string& pattern) const;
};

/// A job's graph, built without touching a file, and never run as a whole.
class Blueprint {
 public:
  /// A source of `pattern` reads `files`.
  explicit Blueprint(const Builder& builder, const std::string& pattern = {},
                     const std::vector<std::string>& files = {});

  detail::Nodes& nodes() const { return detail::nodesOf(*graph_); }
  detail::Node& operator[](std::size_t index) const { return *nodes()[index]; }

  /// Producers first.
  const std::vector<detail::Node*>& order() const { return order_; }

  /// The pattern of a source whose files a host may share out, or else empty.
  std::string patternOf(const detail::Node& node) const;

 private:
  std::set<std::string> patterns_;
  std::shared_ptr<Graph> graph_;
  std::vector<detail::Node*> order_;
};

/// Empty unless the node is a sink whose file the host can write.
std::optional<detail::FileEnd::Plain> plainFileOf(const detail::Node& node);

}  // namespace weir::flink
