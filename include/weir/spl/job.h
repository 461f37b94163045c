#pragma once

// All that generated code uses.

#include "weir/io/compress_operators.h"
#include "weir/io/sockets.h"
#include "weir/io/spl_readers.h"
#include "weir/io/spl_writers.h"
#include "weir/operators/distribute.h"
#include "weir/operators/event_time.h"
#include "weir/spl/adapted.h"
#include "weir/spl/collections.h"
#include "weir/spl/error.h"
#include "weir/spl/functions.h"
#include "weir/spl/operations.h"
#include "weir/spl/plan.h"
#include "weir/spl/program.h"
#include "weir/spl/site.h"
#include "weir/spl/subscripts.h"
#include "weir/spl/tables.h"
#include "weir/spl/text.h"
#include "weir/spl/utility.h"
#include "weir/spl/values.h"
#include "weir/spl/windows.h"
