#pragma once

// Shows a running job over HTTP. Link `Weir::status`.

#include <memory>
#include <string>

#include "weir/runtime/graph.h"

namespace weir {

/// Serves `/`, `/metrics`, `/healthz` and `/status.json`, on threads of its own, until it is
/// destroyed. Nothing that it is sent can change the job.
class StatusServer {
 public:
  /// The graph is complete, and outlives it. `address` is "PORT", which is on loopback, or
  /// "HOST:PORT". Port 0 is any. Throws `UsageError`, or `IoError` if it cannot listen there.
  StatusServer(const Graph& graph, const std::string& address, const std::string& jobName = "job");
  StatusServer(const StatusServer&) = delete;
  StatusServer& operator=(const StatusServer&) = delete;
  ~StatusServer();

  /// As "http://127.0.0.1:8080/".
  const std::string& url() const { return url_; }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  std::string url_;
};

}  // namespace weir
