#pragma once

// A program is built for any processor, but a loop over a batch may be compiled a second time, for
// those with AVX-512. Only that has the 64-bit multiplications and comparisons with which the
// compiler can do a user's function on eight tuples at once. It also has fused multiply-add, so
// results are the same on every processor only with -ffp-contract=off, which `Weir::weir` sets.

namespace weir::detail {

#ifdef __x86_64__

/// Marks a function that may be called only if `hasWideVectors()`.
#define WEIR_WIDE __attribute__((target("avx512dq,avx512vl,avx512bw,bmi,bmi2")))

inline bool hasWideVectors() {
  return __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("bmi2");
}

template <class Loop>
WEIR_WIDE auto runWide(const Loop& loop) {
  return loop();
}

#endif

/// Runs `loop()`, which must be `always_inline`, as compiled for this processor.
template <class Loop>
auto runWidest(const Loop& loop) {
#if defined(WEIR_WIDE) && defined(__OPTIMIZE__)
  if (hasWideVectors()) return runWide(loop);
#endif
  return loop();
}

}  // namespace weir::detail
