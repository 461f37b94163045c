#pragma once

#include <charconv>
#include <cstdio>
#include <exception>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "weir/core/error.h"

namespace bench {

/// The `--name value` pairs of the command line.
class Flags {
 public:
  explicit Flags(const std::vector<std::string>& words) {
    if (words.size() % 2 != 0) throw weir::UsageError(words.back() + " needs a value");
    for (std::size_t i = 0; i < words.size(); i += 2) values_[words[i]] = words[i + 1];
  }

  std::string text(const std::string& name) {
    auto found = values_.extract(name);
    if (!found) throw weir::UsageError(name + " is missing");
    return found.mapped();
  }

  bool has(const std::string& name) const { return values_.contains(name); }

  template <class Number>
  Number number(const std::string& name, Number value) {
    if (!has(name)) return value;
    const std::string digits = text(name);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size()) {
      throw weir::UsageError(name + " takes a " + (std::is_integral_v<Number> ? "whole " : "") +
                             "number, not " + digits);
    }
    return value;
  }

  void checkAllUsed() const {
    if (!values_.empty()) throw weir::UsageError("unknown option " + values_.begin()->first);
  }

 private:
  std::map<std::string, std::string> values_;
};

/// Runs the body of a `main`, and returns the exit status.
int exitStatusOf(const char* program, const char* usage, const auto& body) {
  try {
    body();
    return 0;
  } catch (const weir::UsageError& error) {
    std::fprintf(stderr, "%s: %s\n%s\n", program, error.what(), usage);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", program, error.what());
    return 1;
  }
}

}  // namespace bench
