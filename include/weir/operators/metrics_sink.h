#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "weir/operators/detail/models.h"
#include "weir/runtime/operator.h"

namespace weir {

/// A counter of a `MetricsSink`. It shows `initialValue` until the first tuple.
template <class Measure>
struct Metric {
  std::string name;
  Measure measure;
  std::int64_t initialValue = 0;
};
template <class Measure>
Metric(std::string, Measure, std::int64_t = 0) -> Metric<Measure>;

/// Sets a counter of the job's report to `measure(tuple)`, for each metric and tuple.
template <class T, class... Measures>
class MetricsSink final : public Operator<Inputs<T>, Outputs<>> {
 public:
  explicit MetricsSink(const Metric<Measures>&... metrics)
      : MetricsSink::Operator(detail::memberModel(1, 0, {})), measures_(metrics.measure...) {
    (add(metrics.name, metrics.initialValue), ...);
  }

  void process(const T& tuple, std::size_t) override {
    auto counter = counters_.begin();
    std::apply([&](const auto&... each) { ((*counter++)->set(std::invoke(each, tuple)), ...); },
               measures_);
  }

  bool canRollBack() const override { return true; }

 private:
  void add(const std::string& name, std::int64_t initialValue) {
    Counter* const added = &this->counter(name);
    for (const Counter* other : counters_) {
      if (other == added) throw UsageError("two metrics are named \"" + name + '"');
    }
    added->set(initialValue);
    counters_.push_back(added);
  }

  std::tuple<Measures...> measures_;
  std::vector<Counter*> counters_;
};

}  // namespace weir
