#pragma once

// Everything that a pipeline needs.

#include "weir/core/calendar.h"                // IWYU pragma: export
#include "weir/core/clock.h"                   // IWYU pragma: export
#include "weir/core/decimal.h"                 // IWYU pragma: export
#include "weir/core/key_table.h"               // IWYU pragma: export
#include "weir/operators/join.h"               // IWYU pragma: export
#include "weir/operators/sort.h"               // IWYU pragma: export
#include "weir/pipeline/job.h"                 // IWYU pragma: export
#include "weir/pipeline/joined_stream.h"       // IWYU pragma: export
#include "weir/pipeline/keyed_steps.h"         // IWYU pragma: export
#include "weir/pipeline/matched_stream.h"      // IWYU pragma: export
#include "weir/pipeline/policy_stream.h"       // IWYU pragma: export
#include "weir/pipeline/processed_stream.h"    // IWYU pragma: export
#include "weir/store/state_directory.h"        // IWYU pragma: export
#include "weir/window/aggregates.h"            // IWYU pragma: export
#include "weir/window/event_time_window.h"     // IWYU pragma: export
#include "weir/window/groups.h"                // IWYU pragma: export
#include "weir/window/policy/policy_window.h"  // IWYU pragma: export
