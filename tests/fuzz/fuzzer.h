#pragma once

// A mutation fuzzer with no coverage feedback, so that an input depends on its seed alone.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace weir::test {

using Texts = std::vector<std::string>;

/// The choices of one trial.
class Mutator {
 public:
  explicit Mutator(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  bool oneIn(std::size_t count) { return below(count) == 0; }
  const std::string& among(const Texts& texts) { return texts[below(texts.size())]; }

  template <class T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// One of the `samples`, with a few pieces moved, taken from the others, or replaced by `words`
  /// or extreme numbers.
  std::string text(const Texts& samples, const Texts& words);

  /// `sample` with a few bytes, integers or lengths changed. Most edits leave the rest in place.
  std::string binary(const std::string& sample);

  /// What `text` or `binary` last returned.
  const std::string& latest() const { return latest_; }

 private:
  std::size_t editCount() { return oneIn(2) ? 1 : 1 + below(6); }
  std::string pieceOf(const std::string& donor);
  void editBytes(std::string& bytes, const std::string& donor);
  void editInteger(std::string& bytes);
  void editDigits(std::string& text);

  std::mt19937_64 random_;
  std::string latest_;
};

using Trial = std::function<bool(Mutator&)>;

/// Calls `trial` for each of the first `seeds`, or for WEIR_SECONDS from WEIR_FIRST_SEED. It
/// returns whether its input was accepted. It fails by an expectation, a crash, ten seconds of
/// work, or an exception other than a `weir::Error` with a message; and under AddressSanitizer by
/// allocating 256 MB at once. `target` is the name that `./dev fuzz` takes.
void fuzz(const std::string& target, std::uint64_t seeds, const Trial& trial);

}  // namespace weir::test
