#pragma once

// SPL's built-in functions, by their SPL names. The compiler's toolkit holds their prototypes.

#include "weir/spl/functions/any_value.h"
#include "weir/spl/functions/event_time.h"
#include "weir/spl/functions/files.h"
#include "weir/spl/functions/lists.h"
#include "weir/spl/functions/numbers.h"
#include "weir/spl/functions/output.h"
#include "weir/spl/functions/searches.h"
#include "weir/spl/functions/sets.h"
#include "weir/spl/functions/strings.h"
#include "weir/spl/functions/surroundings.h"
#include "weir/spl/functions/times.h"
