#pragma once

#include <memory>
#include <utility>

namespace weir::sql::eval {

/// Lends the thread's scratch memory of one type. A host's function may evaluate an expression of
/// its own meanwhile, and then gets another.
template <class Scratch>
class Lease {
 public:
  Lease() : scratch_(std::move(idle())) {
    if (!scratch_) scratch_ = std::make_unique<Scratch>();
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { idle() = std::move(scratch_); }

  Scratch* operator->() const { return scratch_.get(); }

 private:
  static std::unique_ptr<Scratch>& idle() {
    thread_local std::unique_ptr<Scratch> scratch;
    return scratch;
  }

  std::unique_ptr<Scratch> scratch_;
};

}  // namespace weir::sql::eval
