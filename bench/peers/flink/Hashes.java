/** The parts of splitmix64 from which events and checksums are made. */
final class Hashes {
  static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private Hashes() {}

  static long mix(long z) {
    z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }

  /** Spreads a small number over all 64 bits, so that no engine gains from dense keys. */
  static long keyOf(long id) {
    long x = (id + 1) * GOLDEN;
    return x ^ (x >>> 32);
  }
}
