#pragma once

// Compiles the text of an argument, such as a regular expression, as seldom as it can.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "sql/functions/call.h"

namespace weir::sql {

/// Runs something that reads a constant, whose `Failure` is then the script's mistake.
template <class Action>
auto failureAsMistake(const Call& call, Action action) {
  try {
    return action();
  } catch (const Failure& failure) {
    throw Mistake(call.site.span, failure.what());
  }
}

/// Each thread remembers what it has lately made of a text.
template <class Product>
std::shared_ptr<const Product> recentlyCompiled(Product (*compile)(std::string_view),
                                                std::string_view text) {
  constexpr std::size_t recentMax = 256;
  using Recent = std::map<std::string, std::shared_ptr<const Product>, std::less<>>;
  thread_local std::map<decltype(compile), Recent> all;
  Recent& recent = all[compile];
  if (const auto found = recent.find(text); found != recent.end()) return found->second;
  if (recent.size() == recentMax) recent.clear();
  return recent.emplace(text, std::make_shared<const Product>(compile(text))).first->second;
}

/// What one argument compiles to. A constant is compiled once.
template <class Product>
class Compiled {
 public:
  /// `compile` throws `Failure` for text that it refuses. `otherwise` stands for an argument that
  /// is left out.
  Compiled(Call& call, std::size_t index, Product (*compile)(std::string_view),
           std::string_view otherwise = {})
      : index_(index), compile_(compile) {
    const Value* const constant = call.constant(index);
    if (constant == nullptr && index < call.size()) {
      call.mayFail = true;
    } else {
      fixed_ = std::make_shared<const Product>(failureAsMistake(call, [&] {
        return compile(constant != nullptr ? std::string_view(constant->text()) : otherwise);
      }));
    }
  }

  std::shared_ptr<const Product> operator()(Arguments arguments) const {
    // This pointer owns nothing, so threads do not contend for a count.
    if (fixed_) return {std::shared_ptr<void>(), fixed_.get()};
    return recentlyCompiled(compile_, arguments.text(index_));
  }

 private:
  std::size_t index_;
  Product (*compile_)(std::string_view);
  std::shared_ptr<const Product> fixed_;
};

}  // namespace weir::sql
