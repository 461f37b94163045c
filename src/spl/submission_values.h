#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/spl/detail/program.h"

namespace weir::spl {

using Values = std::map<std::string, std::string>;

struct BoundValues {
  /// By the names that the program asks for.
  Values values;
  /// One for each that it does not ask for.
  std::vector<std::string> warnings;
};

/// A name that is not wanted stands for its longest wanted end after a dot, and overrides that.
BoundValues matchValues(std::span<const SubmissionValue> wanted, const Values& given);

/// Likewise, but throws `UsageError` if one that is required is not given.
BoundValues bindValues(std::span<const SubmissionValue> wanted, const Values& given);

/// "; did you mean ...?", or nothing if no known name is near.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

}  // namespace weir::spl
