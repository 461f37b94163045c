// When a button has been left alone for 15 minutes, how often it was pressed: a keyed process.

#include "coffee.h"
#include "run.h"

using namespace std::chrono_literals;

struct Silence {
  weir::Timestamp time;
  std::string device;
  int presses = 0;
};
WEIR_FIELDS(Silence, time, device, presses);

struct FindSilences : weir::KeyedProcess<std::string, int, Silence> {
  static void onTuple(const Press& /*press*/, Context& device) {
    ++device.state();
    device.cancelTimers();
    device.setTimer(device.time() + 15min);
  }
  static void onTimer(Context& device) {
    device.submit({device.time(), device.key(), device.state()});
    device.clear();
  }
};

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    readPresses(job, input, 24h)
        .keyBy(&Press::device)
        .process(FindSilences())
        .write(weir::csv(output));
  });
}
