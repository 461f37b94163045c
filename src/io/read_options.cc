#include "weir/io/read_options.h"

#include <array>

namespace weir {

Encoding::Encoding(Common common) noexcept
    : name(std::array{"", "UTF-8", "UTF-16LE", "UTF-16BE", "WINDOWS-1252"}[common]) {}

std::vector<std::string> defaultMissingWords() {
  return {"NA", "N/A", "n/a", "#N/A", "null", "NULL", "\\N"};
}

}  // namespace weir
