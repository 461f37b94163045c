#pragma once

#include <map>
#include <string>
#include <vector>

#include "store/store.h"

namespace weir::test {

using detail::OperatorState;
using detail::Store;
using detail::StoreContents;

/// A part that gets a file of its own.
inline std::string large(char filler) { return std::string(70'000, filler); }

/// States in a form that is short to print and easy to compare.
inline std::string summary(const std::vector<OperatorState>& states, bool finished = false) {
  std::map<std::string, std::string> lines;
  for (const OperatorState& state : states) {
    std::string& line = lines[state.name];
    line += state.name + " (" + state.description + ") at " + std::to_string(state.cut) + ":";
    for (const std::string& part : state.parts) {
      line += " " + (part.size() < 20 ? part : std::to_string(std::hash<std::string>()(part)));
    }
  }
  std::string text = finished ? "finished\n" : "";
  for (const auto& [name, line] : lines) text += line + "\n";
  return text;
}

inline std::string summary(const StoreContents& contents) {
  return summary(contents.operators, contents.finished);
}

}  // namespace weir::test
