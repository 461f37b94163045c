// Bursts of orders for each beverage: session windows.

#include "coffee.h"
#include "run.h"

using namespace std::chrono_literals;

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    readPresses(job, input)
        .keyBy(&Press::beverage)
        .window(weir::sessions(2min))
        .aggregate(weir::count().as("presses"))
        .write(weir::csv(output));
  });
}
