// Each flight of one carrier, and its aircraft's next ones: a left interval join of a stream with
// itself.

#include "run.h"

using namespace std::chrono_literals;

struct Flight {
  weir::LineNumber line;
  std::string carrier;
  std::optional<std::string> tailnum;
  weir::Timestamp timeHour;
  int minute = 0;
};
WEIR_FIELDS(Flight, line, carrier, tailnum, timeHour, minute);

struct Turn {
  weir::LineNumber line;
  std::optional<std::string> tailnum;
  std::optional<weir::LineNumber> next_line;
};
WEIR_FIELDS(Turn, line, tailnum, next_line);

int main(int argc, char** argv) {
  return runExample(argc, argv, [](weir::Job& job, const char* input, const char* output) {
    const auto flights =
        job.read(weir::csv<Flight>(input))
            .filter([](const Flight& flight) { return flight.carrier == "US"; })
            .eventTime([](const Flight& flight) { return flight.timeHour + flight.minute * 1min; },
                       {.lag = 24h})
            .keyBy(&Flight::tailnum);

    flights
        .leftJoin(flights, weir::between(1h, 8h),
                  [](const Flight& flight, const Flight* next) -> Turn {
                    if (next == nullptr) return {flight.line, flight.tailnum};
                    return {flight.line, flight.tailnum, next->line};
                  })
        .write(weir::csv(output));
  });
}
