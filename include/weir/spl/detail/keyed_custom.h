#pragma once

// What generated code needs to run a KeyedCustom as a keyed process.

#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

#include "weir/operators/keyed_process.h"
#include "weir/spl/detail/key_bytes.h"
#include "weir/spl/detail/subscripts.h"

namespace weir::spl {

/// Why `onProcess` runs for a key.
enum class Alarm { Timer, ClockTimer, Expiry };

/// Passes a keyed process's hooks to `Handlers`, the invocation's subclass of `Logic`.
template <class Handlers, class Key, class State, class... Results>
struct KeyedCustom : KeyedProcess<Key, State, Results...> {
  using Context = typename KeyedCustom::KeyedProcess::Context;

  explicit KeyedCustom(Handlers& logic) : handlers(&logic) {}

  State initialState() const { return handlers->initialState(); }

  // A failure is caught here, since the tuple in hand may have come long before.
  void onTuple(const auto& tuple, Context& key) const {
    try {
      handlers->onKeyTuple(tuple, key);
    } catch (const std::exception& error) {
      if (!handlers->survives(error)) throw;
    }
  }
  void onTimer(Context& key) const { ring(Alarm::Timer, key); }
  void onClockTimer(Context& key) const { ring(Alarm::ClockTimer, key); }
  void onExpiry(Context& key) const { ring(Alarm::Expiry, key); }

  void ring(Alarm alarm, Context& key) const {
    try {
      handlers->onKeyAlarm(alarm, key);
    } catch (const std::exception& error) {
      if (!handlers->passesOver(error, alarm == Alarm::Expiry ? "an expiry" : "a timer")) throw;
    }
  }

  Handlers* handlers;
};

[[noreturn]] void throwOtherTuple(std::size_t port);

/// Submits to a port that is chosen as the job runs.
template <class Key, class State, class... Results, class T>
void submitTo(const Keyed<Key, State, Results...>& key, const T& tuple, op::Index index) {
  const std::size_t port = index.asPort(sizeof...(Results));
  const auto submitIf = [&]<std::size_t Port, class Result>() {
    if constexpr (std::is_same_v<T, Result>) {
      if (port == Port) key.template submit<Port>(tuple);
    } else {
      if (port == Port) throwOtherTuple(port);
    }
  };
  [&]<std::size_t... Ports>(std::index_sequence<Ports...>) {
    (submitIf.template operator()<Ports, Results>(), ...);
  }(std::index_sequence_for<Results...>());
}

/// For `setClockTimer`. A delay in the past is none, and one of centuries lasts until the end.
Duration clockDelay(double seconds);

}  // namespace weir::spl
