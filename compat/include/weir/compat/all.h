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

#include "weir/compat/boost_names.h"
#include "weir/compat/collections.h"
#include "weir/compat/functions.h"
#include "weir/compat/host.h"
#include "weir/compat/sliding_window.h"
#include "weir/compat/tr1.h"
#include "weir/compat/tumbling_window.h"

// Toolkits test for IBM's include guard to learn whether there are optional types.
#define SPL_RUNTIME_TYPE_OPTIONAL_H

#define UTILS_NAMESPACE Distillery
#define UTILS_NAMESPACE_USE using namespace Distillery;

// IBM compiles with GNU's keywords.
#define typeof __typeof__

#define DLL_PUBLIC
#define PUSH_DLL_PUBLIC
#define POP_DLL_PUBLIC
#define IS_LIKELY(condition) (condition)
#define IS_UNLIKELY(condition) (condition)
