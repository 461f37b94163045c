#pragma once

#include <cstddef>
#include <string>

namespace weir::csv_text {

inline std::string tooLong(std::size_t recordBytesMax) {
  return "the record is longer than " + std::to_string(recordBytesMax) +
         " bytes: look for a quote that is never closed, or raise the option recordBytesMax";
}

}  // namespace weir::csv_text
