// Session windows on their own, with no job or thread.

#include "weir/window/event_time_window.h"

#include <iostream>
#include <string>

#include "weir/window/aggregates.h"

using namespace std::chrono_literals;

struct Click {
  std::string user;
};

int main() {
  weir::EventTimeWindow<Click, std::string, std::int64_t> visits =
      weir::eventTimeWindow<Click>(weir::sessions(30s), &Click::user).aggregate(weir::count());
  visits.onResult([](const auto& visit) { std::cout << visit.key << ' ' << visit.value << '\n'; });

  visits.insert({"ann"}, weir::Timestamp(0s));
  visits.insert({"ann"}, weir::Timestamp(20s));
  visits.insert({"bob"}, weir::Timestamp(45s));
  visits.advanceWatermark(weir::Timestamp(60s));  // ann 2
  visits.advanceWatermark(weir::maxTime);         // bob 1
}
