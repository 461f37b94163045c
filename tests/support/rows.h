#pragma once

// Streams of whole seconds, and window results as text: "[0,10)=2 [10,20)=1".

#include <string>
#include <vector>

#include "weir/weir.h"

namespace weir::test {

inline Timestamp atSecond(int second) { return Timestamp(std::chrono::seconds(second)); }

inline std::string toText(const Window& window) {
  const auto seconds = [](Timestamp time) {
    return std::to_string(time.time_since_epoch() / std::chrono::seconds(1));
  };
  return "[" + seconds(window.start) + "," + seconds(window.end) + ")";
}

/// Notes a stream of numeric window results, and its final marker as "F".
template <class Result>
class ResultText : public Operator<Inputs<Result>, Outputs<>> {
 public:
  std::string text;

  void process(const Result& result, std::size_t) override {
    text += toText(result.window) + "=" + std::to_string(result.value) + " ";
  }
  void process(Punctuation marker, std::size_t) override {
    text += marker == Punctuation::FinalMarker ? "F" : "W ";
  }
};

template <class Result>
const std::string& textOf(const Stream<Result>& results) {
  return results.template through<ResultText<Result>>("text")->text;
}

/// One and two threads, at batch sizes 1, 7 and the default.
inline std::vector<RunOptions> everyWay() {
  std::vector<RunOptions> ways;
  for (const std::size_t threads : {1U, 2U}) {
    for (const std::size_t batchSize : {1U, 7U, 0U}) ways.push_back({threads, batchSize});
  }
  return ways;
}

}  // namespace weir::test
