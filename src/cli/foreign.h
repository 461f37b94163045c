#pragma once

#include <map>
#include <string>

#include "cli/folders.h"

namespace weir::cli {

/// What a namespace's folder declares in other languages than SPL: primitive operators and native
/// functions. By name, each with what it is, as "a Java operator".
std::map<std::string, std::string> foreignNamesIn(const Listing& listing);

}  // namespace weir::cli
