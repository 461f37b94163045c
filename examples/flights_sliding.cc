// Delays over the last three hours, every hour: sliding windows over rows that are out of order.

#include "flights.h"
#include "run.h"

using namespace std::chrono_literals;

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    job.read(weir::csv<Flight>(input))
        // A flight that left after midnight comes first in its day, and would make the rest late.
        .filter([](const Flight& f) { return !f.cancelled() && !f.leftAfterMidnight(); })
        .eventTime(&Flight::scheduled, {.lag = 30min})
        .keyBy(&Flight::origin)
        .window(weir::sliding(3h, 1h))
        .aggregate(weir::count().as("flights"), weir::mean(&Flight::depDelay).as("avg_delay"),
                   weir::max(&Flight::depDelay).as("max_delay"))
        .write(weir::csv(output));
  });
}
