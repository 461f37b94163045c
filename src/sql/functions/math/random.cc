// RAND, RAND_INTEGER and UUID.

#include <array>
#include <atomic>
#include <bit>
#include <random>

#include "io/text/hex.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

std::uint64_t randomWord() {
  thread_local std::mt19937_64 generator = [] {
    std::random_device device;
    std::seed_seq seeds{device(), device(), device(), device(),
                        device(), device(), device(), device()};
    return std::mt19937_64(seeds);
  }();
  return generator();
}

/// The sequence that Java specifies for a seed, so that a seeded script gives Flink's numbers.
/// Threads may share one.
class SeededSequence {
 public:
  explicit SeededSequence(std::int64_t seed)
      : state_(static_cast<std::uint64_t>(seed) ^ multiplier) {}

  double fraction() {
    const std::int64_t high = bits(26);
    return static_cast<double>(high << 27 | bits(27)) * 0x1p-53;
  }

  std::int64_t below(std::int64_t bound) {
    if (std::has_single_bit(static_cast<std::uint64_t>(bound))) return bound * bits(31) >> 31;
    // Draws from the last, incomplete run of `bound` numbers would favour the small results.
    constexpr std::int64_t range = std::int64_t{1} << 31;
    for (;;)
      if (const std::int64_t draw = bits(31); draw < range - range % bound) return draw % bound;
  }

 private:
  static constexpr std::uint64_t multiplier = 0x5deece66d;

  std::int64_t bits(int count) {
    std::uint64_t state = state_.load(std::memory_order_relaxed), next = 0;
    do {
      next = (state * multiplier + 11) & ((std::uint64_t{1} << 48) - 1);
    } while (!state_.compare_exchange_weak(state, next, std::memory_order_relaxed));
    return static_cast<std::int64_t>(next >> (48 - count));
  }

  std::atomic<std::uint64_t> state_;
};

/// A constant seed starts one sequence for all rows, and any other seed starts one for each row.
ExpressionPtr bindDraw(Call& call, bool isWhole) {
  const bool isSeeded = call.size() == (isWhole ? 2 : 1);
  const Value* const seed = isSeeded ? call.constant(0) : nullptr;
  const auto shared = seed != nullptr ? std::make_shared<SeededSequence>(seed->integer()) : nullptr;
  call.isVolatile = true;
  call.mayFail = isWhole;
  return call.strict(isWhole ? Type::Int : Type::Double, [=](Arguments arguments, Value& result) {
    SeededSequence own(isSeeded ? arguments.integer(0) : static_cast<std::int64_t>(randomWord()));
    SeededSequence& sequence = shared ? *shared : own;
    if (!isWhole) return result.setReal(sequence.fraction());
    const std::int64_t bound = arguments.integer(arguments.size() - 1);
    if (bound <= 0 || !fitsBits(bound, 32)) throw Failure("the bound must be a positive INT");
    result.setInteger(sequence.below(bound));
  });
}

ExpressionPtr bindUuid(Call& call) {
  call.isVolatile = true;
  return call.strict({Type::Char, 36}, [](Arguments, Value& result) {
    auto bytes = std::bit_cast<std::array<char, 16>>(std::array{randomWord(), randomWord()});
    bytes[6] = static_cast<char>((bytes[6] & 0x0f) | 0x40);  // the version
    bytes[8] = static_cast<char>((bytes[8] & 0x3f) | 0x80);  // the variant
    std::string& text = result.editText();
    text.clear();
    appendHex({bytes.data(), bytes.size()}, text);
    for (const std::size_t position : {8, 13, 18, 23}) text.insert(position, 1, '-');
  });
}

}  // namespace

FunctionTable randomFunctions() {
  static constexpr Function table[] = {
      {"RAND|RANDOM", "[INT]", [](Call& call) { return bindDraw(call, false); }},
      {"RAND_INTEGER", "INT [, INT]", [](Call& call) { return bindDraw(call, true); }},
      {"UUID", "", bindUuid},
  };
  return table;
}

}  // namespace weir::sql
