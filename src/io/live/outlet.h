#pragma once

#include <cstddef>
#include <cstdint>

#include "weir/io/live.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// Collects a live source's tuples into batches.
class Outlet {
 public:
  explicit Outlet(const LiveInput::Ports& ports);

  /// Where `room` more tuples may be stored, which is at least one.
  void* free() const { return buffer_.at(buffer_.size); }
  std::size_t room() const { return buffer_.capacity() - buffer_.size; }
  void add(std::size_t count);

  /// In place of `add`, for a tuple that the source sends in another way.
  void complete(void* tuple);

  void reject(const BadRow& row);
  void warn(const std::vector<std::string>& warnings) const {
    for (const std::string& warning : warnings) owner_.warn(warning);
  }
  void countComments(std::int64_t lines) const {
    if (lines > 0) owner_.counter("comments").add(lines);
  }
  void mark(Punctuation punctuation);
  void flush();

  /// The final marker has been sent.
  bool closed() const { return closed_; }
  void reopen();

  const TupleType& type() const { return buffer_.type(); }
  Delivery delivery;

 private:
  LiveInput::Ports ports_;
  OperatorContext& owner_;
  Counter& skipped_;
  TupleBuffer buffer_;
  int warnings_ = 0;
  bool closed_ = false;
};

}  // namespace weir::detail
