#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "weir/core/key.h"
#include "weir/runtime/operator.h"

namespace weir {

/// It hashes again, or a channel's keys would crowd into a part of its tables.
constexpr std::size_t channelOf(std::uint64_t hash, std::size_t channels) {
  return detail::hashWord(hash) % channels;
}

/// Feeds parallel channels, one an output.
template <class T>
class Distribute final : public Operator<Inputs<T>, Outputs<T>> {
 public:
  struct Options {
    std::size_t channels = 1;
    /// Every channel gets every tuple.
    bool broadcast = false;
    /// Tuples with one hash share a channel. If empty, the channels take turns.
    std::function<std::uint64_t(const T&)> hash;
    /// Every channel gets every window marker.
    bool forwardsMarkers = true;
    /// The program has left the routing open. Its state is the same whether or not it has a hash.
    bool isByDefault = false;
  };

  explicit Distribute(Options options)
      : Distribute::Operator(
            {.outputs = std::vector<OutputModel>(
                 options.channels, {options.forwardsMarkers ? OutputPunctuation::Preserving
                                                            : OutputPunctuation::Free})}),
        options_(std::move(options)) {
    if (options_.channels == 0) throw UsageError("a parallel region needs at least one channel");
    if (options_.isByDefault || (!options_.broadcast && !options_.hash)) this->declareState(turn_);
  }

  void process(const T& tuple, std::size_t /*port*/) override {
    if (options_.broadcast) {
      for (std::size_t channel = 0; channel < options_.channels; ++channel)
        this->submit(tuple, channel);
    } else {
      this->submit(tuple, options_.hash ? channelOf(options_.hash(tuple), options_.channels)
                                        : turn_++ % options_.channels);
    }
  }

  void process(Punctuation punctuation, std::size_t /*port*/) override {
    if (options_.forwardsMarkers) this->forwardWindowPunctuation(punctuation);
  }

 private:
  Options options_;
  std::uint64_t turn_ = 0;
};

}  // namespace weir
