#pragma once

// All that generated code uses.

#include "weir/spl/error.h"
#include "weir/spl/program.h"
#include "weir/spl/site.h"
