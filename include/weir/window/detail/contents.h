#pragma once

// What a triggered window holds: the state of its aggregate or, where that is not enough, its
// tuples.

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/window/aggregate.h"
#include "weir/window/evictors.h"

namespace weir::detail {

struct NoEvictor {
  void operator()(const auto&, Window) const {}
};

template <class T, class Aggregate>
struct FoldedContents {
  using Data = std::optional<typename Aggregate::State>;
  Aggregate aggregate;

  static std::string describe() { return ""; }
  static bool empty(const Data& data) { return !data; }
  static void clear(Data& data) { data.reset(); }

  void add(Data& data, const T& tuple, Timestamp, Arrival arrival) const {
    addTo(aggregate, data ? *data : data.emplace(), tuple, arrival);
  }

  void merge(Data& data, Data&& other) const {
    if (!data) {
      data = std::move(other);
    } else if (other) {
      aggregate.merge(*data, *other);
    }
  }

  ResultOf<Aggregate> result(Data& data, Window) const { return aggregate.result(*data); }
};

template <class T, class Aggregate, class Evictor>
struct StoredContents {
  using Data = std::vector<Element<T>>;
  Aggregate aggregate;
  Evictor evictor;
  Evict when;

  std::string describe() const {
    if (std::is_same_v<Evictor, NoEvictor>) return "";
    std::string name = "an evictor";
    if constexpr (requires { evictor.describe(); }) name = evictor.describe();
    return ", " + name + (when == Evict::BeforeResult ? " before" : " after") + " each result,";
  }

  static bool empty(const Data& data) { return data.empty(); }
  static void clear(Data& data) { data.clear(); }

  void add(Data& data, const T& tuple, Timestamp time, Arrival arrival) const {
    data.push_back({tuple, time, arrival});
  }

  void merge(Data& data, Data&& other) const {
    const auto middle = data.insert(data.end(), std::make_move_iterator(other.begin()),
                                    std::make_move_iterator(other.end()));
    std::inplace_merge(data.begin(), middle, data.end(),
                       [](const auto& a, const auto& b) { return a.arrival < b.arrival; });
  }

  ResultOf<Aggregate> result(Data& data, Window window) const {
    if (when == Evict::BeforeResult) evictor(data, window);
    typename Aggregate::State state{};
    for (const Element<T>& element : data) addTo(aggregate, state, element.tuple, element.arrival);
    if (when == Evict::AfterResult) evictor(data, window);
    return aggregate.result(state);
  }
};

}  // namespace weir::detail
