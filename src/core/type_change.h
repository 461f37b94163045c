#pragma once

// Which changes of a type its saved values survive.

#include <string>
#include <vector>

#include "core/type_tree.h"

namespace weir::detail {

/// Saved state is whole, but cannot be given the type that its reader has.
class ChangedType : public StateError {
 public:
  using StateError::StateError;
};

struct TypeChange {
  /// `why` may be empty, if the two types say it all.
  void refuse(const std::string& why);
  /// What to warn of if tuples that wait lack the added members.
  std::string lack() const;
  /// What to warn of. It is empty if no member is dropped.
  std::string loss() const;

  bool isRefused = false;
  std::string reason;
  /// Such as "last.price".
  std::vector<std::string> dropped, added;
};

/// Adds to `change` how the member at `path` has changed. If `to` is a type of this program, the
/// recursive parts of `from` are made to follow it.
void compareTypes(TypeNode& from, const TypeNode& to, const std::string& path, TypeChange& change);

/// How many ticks of `to` make one of `from`, or 0 if that is no whole number.
__int128_t ticksIn(const TypeNode& from, const TypeNode& to);

/// The path of a member of what is at `path`.
std::string pathOf(const std::string& path, const TypeNode& member);

}  // namespace weir::detail
