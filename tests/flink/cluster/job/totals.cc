// The C++ job of the cluster's tests.

#include <filesystem>
#include <thread>

#include "weir/flink/job.h"
#include "weir/weir.h"

using namespace std::chrono_literals;

namespace {

struct Row {
  weir::Timestamp time;
  std::int64_t key = 0, value = 0;
};
WEIR_FIELDS(Row, time, key, value);

}  // namespace

void weir::flink::build(Job& job, const Values& values) {
  // While the file `brake` exists, rows of the key -1 pass slowly, so the job cannot end too soon.
  const auto pass = [brake = values["brake"]](const Row& row) {
    if (row.key < 0 && std::filesystem::exists(brake)) std::this_thread::sleep_for(1ms);
    return true;
  };
  job.read(csv<Row>(values["in"]))
      .filter(pass)
      .eventTime(&Row::time)
      .keyBy(&Row::key)
      .window(tumbling(1h))
      .aggregate(sum(&Row::value))
      .map([](const auto& r) {
        return std::tuple(r.window.start.time_since_epoch() / 1s, r.key, r.value);
      })
      .write(csv(values["out"], {.header = false}));
}
