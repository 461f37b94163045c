// Each airport's day in local time: calendar windows, and missing values.

#include "flights.h"
#include "run.h"

using namespace std::chrono_literals;

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    job.read(weir::csv<Flight>(input))
        .eventTime(&Flight::scheduled, {.lag = 24h})
        .keyBy(&Flight::origin)
        .window(weir::calendarDays("America/New_York"))
        .aggregate(weir::count().as("flights"), weir::countIf(&Flight::cancelled).as("cancelled"),
                   weir::mean(&Flight::depDelay).as("avg_delay"))
        .write(weir::csv(output));
  });
}
