// An operator of one's own that hosts a policy window: the median of each sensor's readings.

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "weir/weir.h"

using namespace std::chrono_literals;

struct Reading {
  std::string sensor;
  int level = 0;
};
WEIR_FIELDS(Reading, sensor, level);

/// At every third reading of a sensor, the median of its readings of the last minute.
class Median : public weir::Operator<weir::Inputs<Reading>, weir::Outputs<Reading>> {
 public:
  Median() {
    window_.onWindowTriggerEvent([this](const auto& partition) {
      std::vector<int> levels;
      for (const Reading& reading : partition.tuples) levels.push_back(reading.level);
      std::sort(levels.begin(), levels.end());
      submit(Reading{partition.key, levels[levels.size() / 2]});
    });
    window_.registerSerializationHandler({.onResetEvent = [this](weir::Checkpoint&) { rearm(); }});
    declareState(window_);
  }

  void process(const Reading& reading, std::size_t /*port*/) override {
    window_.advanceClock(runningTime());
    window_.insert(reading, reading.sensor);
    rearm();
  }

  void onTimer(weir::Timestamp /*now*/) override {
    window_.advanceClock(runningTime());
    rearm();
  }

 private:
  void rearm() { setRunningTimer(window_.nextTimer()); }

  weir::PolicyWindow<Reading, std::string> window_{weir::sliding(weir::Time(1min), weir::Count(3))};
};

int main() {
  weir::Job job;
  job.from<Reading>({{"a", 7}, {"b", 1}, {"a", 2}, {"a", 4}, {"b", 9}, {"b", 3}})
      .through<Median>("median")
      .forEach([](const Reading& median) {
        std::printf("%s %d\n", median.sensor.c_str(), median.level);  // a 4, b 3
      });
  job.run();
}
