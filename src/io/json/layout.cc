#include "io/json/layout.h"

#include "io/text/ascii.h"

namespace weir::detail {

std::string_view wrongLayout(std::string_view line, bool whole) {
  if (line.starts_with('[')) {
    // Other text in brackets, such as "[INFO] started", is an ordinary bad row.
    const std::string_view rest = trimBlanks(line.substr(1));
    if (!rest.empty() && !rest.starts_with('{') && rest != "]") return {};
    return "the file is a JSON array, but JSON Lines has one object on each line: convert it with "
           "jq -c '.[]'";
  }
  if (!line.starts_with('{')) return {};
  if (line.find("}\r{") != std::string_view::npos || line.starts_with("{\r")) {
    return "the lines end with CR alone, but JSON Lines has LF or CRLF: convert it with jq -c .";
  }
  if (whole && (line.ends_with('{') || line.ends_with('[') || line.ends_with(','))) {
    return "the JSON goes on past the end of the line, as if pretty-printed, but JSON Lines has "
           "one "
           "whole object on each line: convert it with jq -c .";
  }
  return {};
}

}  // namespace weir::detail
