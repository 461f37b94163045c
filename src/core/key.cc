#include "weir/core/key.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace weir::detail {

std::uint64_t hashLongText(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

}  // namespace weir::detail
