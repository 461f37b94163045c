#pragma once

// Each of IBM's header paths leads here. Its headers brought in much of the standard library, and
// code has come to rely on that.

// NOLINTBEGIN(modernize-deprecated-headers)
#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
// NOLINTEND(modernize-deprecated-headers)

#include <algorithm>
#include <bitset>
#include <deque>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <unordered_map>
#include <unordered_set>

#include "weir/compat/collections.h"
#include "weir/compat/functions.h"
#include "weir/compat/host.h"
#include "weir/compat/sliding_window.h"
#include "weir/compat/tr1.h"
#include "weir/compat/tumbling_window.h"

// IBM ships Boost under another name.
#define streams_boost boost
#define STREAMS_BOOST_ASSERT BOOST_ASSERT
#define STREAMS_BOOST_AUTO BOOST_AUTO
#define STREAMS_BOOST_FOREACH BOOST_FOREACH
#define STREAMS_BOOST_FUSION_ADAPT_ADT BOOST_FUSION_ADAPT_ADT
#define STREAMS_BOOST_FUSION_ADAPT_STRUCT BOOST_FUSION_ADAPT_STRUCT
#define STREAMS_BOOST_REVERSE_FOREACH BOOST_REVERSE_FOREACH
#define STREAMS_BOOST_SCOPE_EXIT BOOST_SCOPE_EXIT
#define STREAMS_BOOST_SCOPE_EXIT_END BOOST_SCOPE_EXIT_END
#define STREAMS_BOOST_STATIC_ASSERT BOOST_STATIC_ASSERT
#define STREAMS_BOOST_STATIC_ASSERT_MSG BOOST_STATIC_ASSERT_MSG
#define STREAMS_BOOST_TYPEOF BOOST_TYPEOF
#define STREAMS_BOOST_VERSION BOOST_VERSION

#define UTILS_NAMESPACE Distillery
#define UTILS_NAMESPACE_USE using namespace Distillery;

// IBM compiles with GNU's keywords.
#define typeof __typeof__

#define DLL_PUBLIC
#define PUSH_DLL_PUBLIC
#define POP_DLL_PUBLIC
#define IS_LIKELY(condition) (condition)
#define IS_UNLIKELY(condition) (condition)
