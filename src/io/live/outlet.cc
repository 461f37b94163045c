#include "io/live/outlet.h"

#include <utility>

#include "io/live/codec.h"

namespace weir::detail {

Outlet::Outlet(const LiveInput::Ports& ports)
    : ports_(ports), owner_(ports.op), skipped_(owner_.counter("skipped")), buffer_(ports.type) {
  constexpr std::size_t batchSize = 512;
  buffer_.reserve(batchSize);
}

void Outlet::add(std::size_t count) {
  for (; count > 0; --count, ++buffer_.size) complete(free());
  if (room() == 0) flush();
}

void Outlet::complete(void* tuple) {
  ++delivery.number;
  if (ports_.complete) ports_.complete(tuple, delivery);
}

void Outlet::reject(const BadRow& row) {
  // A live job has no end, and so no summary, to tell of them.
  constexpr int warningsMax = 10;
  if (warnings_ < warningsMax) {
    ++warnings_;
    owner_.warn("skipped " + describeBadRow(row));
  }
  ++delivery.number;
  skipped_.add();
  ports_.reject(row);
}

void Outlet::mark(Punctuation punctuation) {
  flush();
  closed_ = punctuation == Punctuation::FinalMarker;
  owner_.submit(punctuation);
}

void Outlet::flush() {
  if (buffer_.size > 0) ports_.submit(buffer_.at(0), std::exchange(buffer_.size, 0));
}

void Outlet::reopen() {
  buffer_.clear();
  closed_ = false;
}

}  // namespace weir::detail
