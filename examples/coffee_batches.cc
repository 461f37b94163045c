// Each device's presses in batches of ten, and at the end of each hour what is left: a trigger that
// fires and purges, and flushes on cleanup.

#include "coffee.h"
#include "run.h"

using namespace std::chrono_literals;

struct Row {
  weir::Timestamp window_start, window_end;
  std::string device;
  std::int64_t batch = 0;
  std::string cause;
  std::int64_t presses = 0;
  weir::LineNumber first_line, last_line;
};
WEIR_FIELDS(Row, window_start, window_end, device, batch, cause, presses, first_line, last_line);

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    readPresses(job, input)
        .keyBy(&Press::device)
        .window(weir::tumbling(1h))
        .trigger(weir::flushOnCleanup(weir::purging(weir::CountTrigger(10))))
        .aggregate(weir::count(), weir::first(&Press::line), weir::last(&Press::line))
        .map([](const auto& r) {
          const auto [presses, first, last] = r.value;
          return Row{
              r.window.start, r.window.end, r.key, r.firing + 1, r.isFinal ? "cleanup" : "count",
              presses,        first,        last};
        })
        .write(weir::csv(output));
  });
}
