#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "weir/core/detail/key_index.h"
#include "weir/operators/detail/by_port.h"
#include "weir/operators/detail/functions.h"
#include "weir/operators/detail/models.h"
#include "weir/runtime/operator.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/policy/detail/queue.h"

namespace weir::detail {

/// Queues the tuples of each input by key, and calls `Self::emit(time, tuples...)` whenever a key
/// has one from every input. The time is the latest of theirs.
template <class Self, class Out, class Keys, class... In>
class Matcher : public ByPort<Matcher<Self, Out, Keys, In...>,
                              Operator<Inputs<In...>, Outputs<Out>>, 0, In...>,
                public StateHandler {
  static constexpr std::size_t ports = sizeof...(In);
  using Key = KeyFrom<ForPort<0, Keys>, std::tuple_element_t<0, std::tuple<In...>>>;
  using Queues = std::tuple<policy::Queue<std::pair<In, Timestamp>>...>;
  using Sizes = std::array<std::size_t, ports>;

 public:
  template <std::size_t Port>
  void take(const auto& tuple) {
    const Key key(std::invoke(forPort<Port>(keys_), tuple));
    Queues& queues = table_.at(key);
    const Sizes before = sizesOf(queues);
    if (canMatch(before, Port)) {
      std::get<Port>(queues).push({tuple, this->eventTime()});
    } else {
      this->counter("unmatched").add();
    }
    const bool complete = least(sizesOf(queues)) > 0;
    // The tuples leave their queues first, in case `emit` throws and the job goes on.
    std::optional<std::tuple<std::pair<In, Timestamp>...>> group;
    if (complete) std::apply([&](auto&... each) { group.emplace(each.take(0)...); }, queues);
    const Sizes after = sizesOf(queues);
    // A table with one key keeps it, and so the queues' memory.
    if (after == Sizes{} && !std::is_same_v<Key, NoKey>) table_.erase(key);
    count(before, after);
    if (!group) return;
    std::apply(
        [this](const auto&... each) {
          static_cast<Self&>(*this).emit(std::max({each.second...}), each.first...);
        },
        *group);
  }

  using Matcher::ByPort::process;
  void process(Punctuation punctuation, std::size_t port) final {
    if (punctuation != Punctuation::FinalMarker) return;
    closed_[port] = true;
    pushBack();
    if (std::find(closed_.begin(), closed_.end(), false) != closed_.end()) return;
    std::int64_t left = 0;
    table_.forEach([&](const Key&, const Queues& queues) {
      for (const std::size_t size : sizesOf(queues)) left += static_cast<std::int64_t>(size);
    });
    if (left > 0) this->counter("unmatched").add(left);
  }

  void allPortsReady() final { pushBack(); }

  std::string describeState() const final {
    return "unmatched " + describeSaved<std::tuple<In...>>() + " by " + describeSaved<Key>();
  }
  void checkpoint(Checkpoint& checkpoint) final { checkpoint << closed_ << table_; }
  void reset(Checkpoint& checkpoint) final {
    resetToInitialState();
    checkpoint >> closed_ >> table_;
    table_.forEach([this](const Key&, const Queues& queues) { count({}, sizesOf(queues)); });
    pushBack();
  }
  void resetToInitialState() final {
    table_ = {};
    closed_ = {};
    overfull_ = {};
    pushBack();
  }

 protected:
  Matcher(OutputPunctuation punctuation, Keys keys, std::size_t bufferSize)
      : Matcher::ByPort(matcherModel(ports, punctuation)),
        keys_(std::move(keys)),
        bufferSize_(bufferSize) {}

 private:
  static Sizes sizesOf(const Queues& queues) {
    return std::apply([](const auto&... each) { return Sizes{each.size()...}; }, queues);
  }
  static std::size_t least(const Sizes& sizes) {
    return *std::min_element(sizes.begin(), sizes.end());
  }

  /// False if an input that has ended has no tuple left for it.
  bool canMatch(const Sizes& sizes, std::size_t port) const {
    for (std::size_t other = 0; other < ports; ++other) {
      if (closed_[other] && sizes[other] <= sizes[port]) return false;
    }
    return true;
  }

  void count(const Sizes& before, const Sizes& after) {
    const Sizes was = overfull_;
    for (std::size_t port = 0; port < ports; ++port) {
      overfull_[port] += after[port] > bufferSize_;
      overfull_[port] -= before[port] > bufferSize_;
    }
    if (overfull_ != was) pushBack();
  }

  /// No input is held back if all would be, or once one has ended: it might wait for ever.
  void pushBack() {
    const bool helps = least(overfull_) == 0 && closed_ == decltype(closed_){};
    for (std::size_t port = 0; port < ports; ++port) {
      this->setRoom(port, helps && overfull_[port] > 0 ? 0 : SIZE_MAX);
    }
  }

  Keys keys_;
  std::size_t bufferSize_;
  KeyIndex<Key, Queues> table_;
  std::array<bool, ports> closed_{};
  /// By port, how many keys have more than `bufferSize_` tuples waiting.
  Sizes overfull_{};
};

}  // namespace weir::detail
