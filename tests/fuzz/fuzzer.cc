#include "fuzz/fuzzer.h"

#include <gtest/gtest.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "weir/core/error.h"

// The sanitizers ask for these. They abort so that the seed can be printed.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "abort_on_error=1:max_allocation_size_mb=256:hard_rss_limit_mb=2048";
}
extern "C" [[gnu::visibility("default")]] const char* __ubsan_default_options() {
  return "abort_on_error=1:print_stacktrace=1";
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace weir::test {
namespace {

/// Says how to repeat the trial in hand. It is ready beforehand, for a signal's handler.
std::array<char, 128> repetition{};

void sayRepetition(int signal) {
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, repetition.data(), std::strlen(repetition.data()));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// AddressSanitizer keeps the signals that it handles, and aborts after its report.
void catchFatalSignals() {
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) {
    struct sigaction before{};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler == SIG_DFL) std::signal(signal, sayRepetition);
  }
}

/// In processor time, so a busy machine makes no difference. 0 lifts the limit.
void limitWork(int seconds) {
  const itimerval limit{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::stoull(value);
}

bool attempt(const Trial& trial, Mutator& mutator) {
  try {
    return trial(mutator);
  } catch (const Error& error) {
    EXPECT_STRNE(error.what(), "");
  } catch (const std::exception& error) {
    ADD_FAILURE() << "this is not one of Weir's errors: " << error.what();
  }
  return false;
}

}  // namespace

std::string Mutator::pieceOf(const std::string& donor) {
  const std::size_t from = below(donor.size() + 1);
  return donor.substr(from, 1 + below(oneIn(4) ? 200 : 12));
}

void Mutator::editBytes(std::string& bytes, const std::string& donor) {
  const std::size_t at = below(bytes.size() + 1), how = below(12);
  if (how < 3) {
    bytes.erase(at, 1 + below(oneIn(4) ? 40 : 3));
  } else if (how < 5) {
    bytes.insert(at, pieceOf(donor));
  } else if (how == 5) {
    bytes.resize(at);
    if (oneIn(2)) bytes += donor.substr(below(donor.size() + 1));
  } else if (how == 6) {
    // A run makes a long field, deep nesting or many rows.
    const std::string piece = bytes.substr(at, 1 + below(oneIn(4) ? 40 : 2));
    std::string run;
    for (std::size_t size = below(oneIn(8) ? 5000 : 150); !piece.empty() && run.size() < size;) {
      run += piece;
    }
    bytes.insert(at, run);
  } else if (at < bytes.size()) {
    bytes[at] =
        oneIn(2) ? static_cast<char>(random_()) : static_cast<char>(bytes[at] ^ (1 << below(8)));
  }
}

void Mutator::editInteger(std::string& bytes) {
  if (bytes.empty()) return;
  const std::size_t at = below(bytes.size());
  const std::size_t size = std::min(std::size_t{1} << below(4), bytes.size() - at);
  // A neighbour of what is there, of zero, or of a power of two.
  std::uint64_t value = 0;
  if (oneIn(2)) {
    std::memcpy(&value, &bytes[at], size);
  } else if (!oneIn(3)) {
    value = std::uint64_t{1} << (oneIn(2) ? 8 * size - 1 : below(8 * size));
  }
  value += below(5) - 2;
  std::string spelled(reinterpret_cast<const char*>(&value), size);
  if (oneIn(8)) std::reverse(spelled.begin(), spelled.end());
  if (oneIn(8)) {
    // A length of seven bits a byte, in place of a short one.
    for (spelled.clear(); value >= 0x80; value >>= 7) spelled += static_cast<char>(value | 0x80);
    bytes.replace(at, 1, spelled + static_cast<char>(value));
  } else {
    bytes.replace(at, size, spelled);
  }
}

void Mutator::editDigits(std::string& text) {
  static const Texts extremes{"0",
                              "00",
                              "-1",
                              "13",
                              "24",
                              "29",
                              "31",
                              "60",
                              "61",
                              "99",
                              "128",
                              "256",
                              "1677",
                              "2262",
                              "9999",
                              "65536",
                              "2147483648",
                              "4294967296",
                              "999999999",
                              "9223372036",
                              "9223372036854775807",
                              "9223372036854775808",
                              "-9223372036854775808",
                              "18446744073709551616",
                              "1e308",
                              "1e309",
                              "1e-400",
                              "1e99999999999999999999",
                              "0.0000000000000000000000001"};
  constexpr const char* digits = "0123456789";
  const std::size_t digit = text.find_first_of(digits, below(text.size() + 1));
  if (digit == std::string::npos) return;
  const std::size_t start = text.find_last_not_of(digits, digit) + 1;
  const std::size_t end = std::min(text.find_first_not_of(digits, digit), text.size());
  if (oneIn(2)) {
    text[digit] = digits[below(10)];
  } else {
    text.replace(start, end - start, among(extremes));
  }
}

std::string Mutator::text(const Texts& samples, const Texts& words) {
  latest_ = among(samples);
  for (std::size_t edits = editCount(); edits > 0; --edits) {
    const std::size_t how = below(3);
    if (how == 0) {
      editBytes(latest_, among(samples));
    } else if (how == 1) {
      editDigits(latest_);
    } else {
      const std::size_t at = below(latest_.size() + 1), replaced = oneIn(2) ? 0 : below(6);
      latest_.replace(at, replaced, among(words));
    }
  }
  return latest_;
}

std::string Mutator::binary(const std::string& sample) {
  latest_ = sample;
  for (std::size_t edits = editCount(); edits > 0; --edits) {
    oneIn(4) ? editBytes(latest_, sample) : editInteger(latest_);
  }
  return latest_;
}

void fuzz(const std::string& target, std::uint64_t seeds, const Trial& trial) {
  using std::chrono::steady_clock;
  const std::uint64_t first = setting("WEIR_FIRST_SEED", 1), seconds = setting("WEIR_SECONDS", 0);
  const auto end = steady_clock::now() + std::chrono::seconds(seconds);
  catchFatalSignals();
  std::uint64_t count = 0, accepted = 0;
  for (; seconds == 0 ? count < seeds : steady_clock::now() < end; ++count) {
    const std::string command = "./dev fuzz " + target + " 1 " + std::to_string(first + count);
    std::snprintf(repetition.data(), repetition.size(), "\nto repeat: %s\n", command.c_str());
    Mutator mutator(first + count);
    limitWork(10);
    accepted += attempt(trial, mutator);
    limitWork(0);
    repetition[0] = '\0';
    ASSERT_FALSE(testing::Test::HasFailure())
        << "input: " << testing::PrintToString(mutator.latest()) << "\nto repeat: " << command;
  }
  std::cerr << target << ": " << count << " inputs, of which " << accepted << " were accepted\n";
  // Mutants that are all refused, or all accepted, show little.
  if (seconds == 0) {
    EXPECT_GT(accepted, 0U);
    EXPECT_LT(accepted, count);
  }
}

}  // namespace weir::test
