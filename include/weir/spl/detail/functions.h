#pragma once

// SPL's built-in functions, by their SPL names. The compiler's toolkit holds their prototypes.

#include "weir/spl/detail/functions/any_value.h"
#include "weir/spl/detail/functions/event_time.h"
#include "weir/spl/detail/functions/files.h"
#include "weir/spl/detail/functions/lists.h"
#include "weir/spl/detail/functions/numbers.h"
#include "weir/spl/detail/functions/output.h"
#include "weir/spl/detail/functions/searches.h"
#include "weir/spl/detail/functions/sets.h"
#include "weir/spl/detail/functions/strings.h"
#include "weir/spl/detail/functions/surroundings.h"
#include "weir/spl/detail/functions/times.h"
