#pragma once

// The functions of spl.utility that print, log and assert.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "weir/spl/detail/collections.h"
#include "weir/spl/detail/context.h"
#include "weir/spl/detail/functions/arguments.h"
#include "weir/spl/detail/text.h"

namespace weir::spl::fn {

/// Unbuffered, so that it keeps its place among a sink's output and survives a crash. No other
/// call's text comes between its bytes.
void writeOut(std::string_view text, bool endLine);

void printString(const Text auto& text) { writeOut(bytesOf(text), false); }
void printStringLn(const Text auto& text) { writeOut(bytesOf(text), true); }
void print(const auto& value) { writeOut(toText(value), false); }
void println(const auto& value) { writeOut(toText(value), true); }
void flushStdio();

void writeLog(const Context& cx, Level level, std::string_view message,
              std::string_view aspect = {});

/// Of a `Trace.Level` or `Log.Level`.
Level levelOf(Enum auto level) { return static_cast<Level>(indexOf(level) + 1); }

bool isTraceable(Context& cx, Enum auto level) {
  return levelOf(level) <= cx.settings().traceLevel;
}
bool isLoggable(Context& cx, Enum auto level) { return levelOf(level) <= cx.settings().logLevel; }

// The texts are a message and, perhaps, an aspect.

void appTrc(Context& cx, Enum auto level, const Text auto&... texts) {
  if (isTraceable(cx, level)) writeLog(cx, levelOf(level), bytesOf(texts)...);
}

void appLog(Context& cx, Enum auto level, const Text auto&... texts) {
  if (isLoggable(cx, level)) writeLog(cx, levelOf(level), bytesOf(texts)...);
}

void log(Context& cx, Enum auto level, const Text auto&... texts) {
  const Level wanted =
      std::array{Level::Error, Level::Info, Level::Debug, Level::Trace}[indexOf(level)];
  if (wanted <= cx.settings().traceLevel) writeLog(cx, wanted, bytesOf(texts)...);
}

[[noreturn]] void abort(Context& cx);

[[noreturn]] void failAssertion(const std::string& detail);

// NOLINTBEGIN(readability-identifier-naming): `assert` is a macro
inline void assert_(bool condition) {
  if (!condition) failAssertion({});
}

void assert_(bool condition, const Text auto& message) {
  if (!condition) failAssertion(": " + bytesOf(message));
}

void assert_(const std::vector<bool>& conditions);

template <class K>
void assert_(const Map<K, bool>& conditions) {
  for (const auto& [key, condition] : conditions) {
    if (!condition) failAssertion(" at the key " + toText(key));
  }
}
// NOLINTEND(readability-identifier-naming)

}  // namespace weir::spl::fn
