#pragma once

// Presses of the order buttons at a coffee bar, as JSON Lines among other lines.

#include <string>

#include "weir/weir.h"

struct Press {
  weir::LineNumber line;
  weir::Timestamp time;
  std::string beverage, device;
};
WEIR_FIELDS(Press, line, time, beverage, device);

inline weir::Stream<Press> readPresses(weir::Job& job, const std::string& path,
                                       weir::Duration lag = std::chrono::minutes(5)) {
  return job
      .read(
          weir::jsonLines<Press>(path, {.columns = {{"time", "@timestamp"}, {"device", "entityID"}},
                                        .badRows = weir::BadRows::Skip}))
      .eventTime(&Press::time, {.lag = lag});
}
