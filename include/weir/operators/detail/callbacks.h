#pragma once

// Sources and sinks that are a function of the host program.

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/operators/functions.h"
#include "weir/runtime/operator.h"

namespace weir {

/// Runs `body(emit)` on a thread of its own. The stream ends when it returns. A body that waits
/// takes a `std::stop_token` too, which tells it when the job stops.
template <class T, class Body>
class CallbackSource final : public Operator<Inputs<>, Outputs<T>> {
 public:
  explicit CallbackSource(Body body)
      : CallbackSource::Operator({.inputKind = InputKind::Paced}), body_(std::move(body)) {
    this->createThreads(1);
  }

  void process(std::size_t) override {
    Emit<T> emit = [this](const T& tuple) { this->submit(tuple); };
    if constexpr (std::is_invocable_v<Body&, Emit<T>&, std::stop_token>) {
      body_(emit, stop_.get_token());
    } else {
      body_(emit);
    }
  }

  void prepareToShutdown() override { stop_.request_stop(); }

 private:
  Body body_;
  std::stop_source stop_;
};

template <class T, class Callback>
class CallbackSink final : public Operator<Inputs<T>, Outputs<>> {
 public:
  explicit CallbackSink(Callback callback) : callback_(std::move(callback)) {}

  void process(const T& tuple, std::size_t) override { std::invoke(callback_, tuple); }

  std::string caveat() const override {
    return "a callback gets tuples before they are committed, and again when they are replayed";
  }

 private:
  Callback callback_;
};

}  // namespace weir
