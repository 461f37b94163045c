#pragma once

#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace weir::detail {

class Node;

/// Pauses the operators whose tuples pile up where streams meet. One that some merge waits for is
/// never paused, so two merges cannot wait for each other. Any thread may use it.
class Pauses {
 public:
  struct Request {
    std::vector<Node*> ahead, awaited;
  };

  /// Replaces the earlier request of that merge.
  void set(const void* merge, Request request);

 private:
  std::mutex mutex_;
  std::map<const void*, Request> requests_;
  std::set<Node*> paused_;
};

}  // namespace weir::detail
