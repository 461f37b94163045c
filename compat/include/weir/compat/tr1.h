#pragma once

// `std::tr1` as other names for the standard's own. With libstdc++'s separate copies, the C++03
// habit of using both namespaces would make each name ambiguous. The <tr1/...> paths lead here.

#include <array>
#include <functional>
#include <memory>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

// NOLINTBEGIN(misc-unused-using-decls)
namespace std::tr1 {

using std::array, std::get, std::make_tuple, std::tie, std::tuple;
using std::bad_function_call, std::bind, std::cref, std::function, std::hash, std::mem_fn, std::ref,
    std::reference_wrapper;
using std::const_pointer_cast, std::dynamic_pointer_cast, std::enable_shared_from_this,
    std::shared_ptr, std::static_pointer_cast, std::weak_ptr;
using std::unordered_map, std::unordered_multimap, std::unordered_multiset, std::unordered_set;
namespace placeholders = std::placeholders;

}  // namespace std::tr1
// NOLINTEND(misc-unused-using-decls)
