#include "weir/io/read_options.h"

namespace weir {

std::vector<std::string> defaultMissingWords() {
  return {"NA", "N/A", "n/a", "#N/A", "null", "NULL", "\\N"};
}

}  // namespace weir
