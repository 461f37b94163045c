#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "weir/core/error.h"

namespace weir::csv_text {

inline DataError errorAt(const std::string& file, std::uint64_t line, const std::string& what) {
  return DataError(file + ":" + std::to_string(line) + ": " + what);
}

inline std::string tooLong(std::size_t recordBytesMax) {
  return "the record is longer than " + std::to_string(recordBytesMax) +
         " bytes: look for a quote that is never closed, or raise the option recordBytesMax";
}

}  // namespace weir::csv_text
