#pragma once

// Types such as the compiler generates, and a check of errors.

#include <gmock/gmock.h>

#include <span>
#include <string>
#include <vector>

#include "weir/spl/detail/error.h"
#include "weir/spl/detail/functions.h"

#define EXPECT_REFUSED(call, part) \
  EXPECT_THAT([&] { call; }, testing::ThrowsMessage<RuntimeError>(testing::HasSubstr(part)))

namespace weir::spl::test {

using namespace std::string_literals;
using Ints = std::vector<std::int32_t>;
using Strings = std::vector<std::string>;

// NOLINTBEGIN(readability-identifier-naming): the names of generated code
struct Tm {
  std::int32_t a_sec, a_min, a_hour, a_mday, a_mon, a_year, a_wday, a_yday, a_isdst, a_gmtoff;
  std::string a_zone;
  bool operator==(const Tm&) const = default;
};
// NOLINTEND(readability-identifier-naming)
WEIR_FIELDS(Tm, a_sec, a_min, a_hour, a_mday, a_mon, a_year, a_wday, a_yday, a_isdst, a_gmtoff,
            a_zone);

struct Order {
  std::string name;
  std::int8_t small = 0;
  std::uint64_t big = 0;
  float weight = 0;
  bool open = false;
  Strings tags;
  std::vector<double> prices;
  bool operator==(const Order&) const = default;
};
WEIR_FIELDS(Order, name, small, big, weight, open, tags, prices);

inline Ustring u(const char* utf8) { return {utf8}; }

}  // namespace weir::spl::test
