#pragma once

// All that generated code uses.

#include "weir/io/compress_operators.h"
#include "weir/io/sockets.h"
#include "weir/io/spl_readers.h"
#include "weir/io/spl_writers.h"
#include "weir/operators/detail/distribute.h"
#include "weir/operators/detail/event_time.h"
#include "weir/spl/detail/adapted.h"
#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/error.h"
#include "weir/spl/detail/functions.h"
#include "weir/spl/detail/operations.h"
#include "weir/spl/detail/plan.h"
#include "weir/spl/detail/program.h"
#include "weir/spl/detail/site.h"
#include "weir/spl/detail/subscripts.h"
#include "weir/spl/detail/tables.h"
#include "weir/spl/detail/text.h"
#include "weir/spl/detail/utility.h"
#include "weir/spl/detail/values.h"
#include "weir/spl/detail/windows.h"
