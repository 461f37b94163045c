#pragma once

#include <string>

#include "native/blueprint.h"

namespace weir::flink {

/// What the host needs to build its own graph: a text for each section, exit and warning, in the
/// layout's order. Each holds texts in pairs, a name and a value; a name may come several times.
///
///     role   other names
///     -----  -------------------------------------------------------------------------------
///     section  name; kind; entry, or each file, or Kafka's options
///     exit     name; section; kind: shuffle, file or topics; path and header, or Kafka's options
///     warning  text
///
/// With `checking` it looks for no file.
std::string planOf(const Builder& builder, bool checking);

}  // namespace weir::flink
