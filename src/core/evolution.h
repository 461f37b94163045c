#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/conversion.h"

namespace weir::detail {

/// What a checkpoint keeps in order to read values as other types than they were saved with.
struct Evolution {
  using Losses = std::set<std::string>;

  static Evolution& of(Checkpoint& checkpoint);

  /// A warning for each type that has lost members as it was read.
  static Losses lossesOf(const Checkpoint& checkpoint);

  void note(const TypeChange& change);

  /// Takes the next value of `checkpoint`, and returns one that has only that value, converted.
  Checkpoint& convert(Checkpoint& checkpoint, const Conversion& conversion);

  std::vector<TypeWords::Spell> keys;
  /// The values are tuples that wait to be processed, so a member that they lack is a loss too.
  bool readsInput = false;

 private:
  /// It is shared with `converted_`, whose custom members may have changed as well.
  std::shared_ptr<Losses> losses_ = std::make_shared<Losses>();
  Checkpoint converted_;
};

}  // namespace weir::detail
