#include "core/evolution.h"

#include <algorithm>

namespace weir::detail {

Evolution& Evolution::of(Checkpoint& checkpoint) {
  // The copies of a checkpoint are read apart from each other.
  if (checkpoint.evolution_.use_count() != 1) {
    auto own = std::make_shared<Evolution>();
    if (checkpoint.evolution_) own->keys = checkpoint.evolution_->keys;
    checkpoint.evolution_ = std::move(own);
  }
  return *checkpoint.evolution_;
}

Evolution::Losses Evolution::lossesOf(const Checkpoint& checkpoint) {
  return checkpoint.evolution_ ? *checkpoint.evolution_->losses_ : Losses();
}

void Evolution::note(const TypeChange& change) {
  if (!change.dropped.empty()) losses_->insert(change.loss());
  if (readsInput && !change.added.empty()) losses_->insert(change.lack());
}

Checkpoint& Evolution::convert(Checkpoint& checkpoint, const Conversion& conversion) {
  ValueReader in(checkpoint.bytes_, checkpoint.position_, checkpoint.read_);
  ValueWriter out;
  conversion.apply(in, out);
  checkpoint.position_ = in.position();
  converted_.bytes_ = std::move(out.bytes);
  converted_.rewind();
  of(converted_).losses_ = losses_;
  return converted_;
}

void expectKeys(Checkpoint& checkpoint, TypeWords::Spell key) {
  std::vector<TypeWords::Spell>& keys = Evolution::of(checkpoint).keys;
  if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
}

}  // namespace weir::detail
