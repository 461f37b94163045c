#pragma once

// What a first job for a data file reads and computes, in whichever language it is written.

#include <array>
#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "io/guess/profile.h"

namespace weir::cli {

/// In the order of `guess::Type`.
inline constexpr std::array splTypeNames{"rstring", "boolean", "int64", "float64", "timestamp"};
inline constexpr std::array sqlTypeNames{"STRING", "BOOLEAN", "BIGINT", "DOUBLE", "TIMESTAMP"};

/// It refers to its arguments. The profile has the event time and the key.
struct Draft {
  Draft(std::string file, const guess::Sample& start, const guess::Profile& found,
        const guess::SampleOptions& given);

  /// The attributes to average: numbers that name nothing.
  std::vector<std::size_t> measures() const;
  std::chrono::seconds lag() const;
  std::chrono::seconds windowSize() const;

  /// The columns that a reader must be told for an attribute. None if it finds them by `name`.
  std::vector<std::string> sourcesOf(std::size_t attribute, const std::string& name) const;

  std::string path;
  const guess::Sample& sample;
  const guess::Profile& profile;
  const guess::SampleOptions& options;
  /// By column. One that has no name has its number.
  std::vector<std::string> headings;
};

std::string capitalized(std::string word);

/// "Bid Price" gives bidPrice, and "#RIC" ric. A name that SPL allows stays as it is.
std::string identifierFor(const std::string& heading);

std::string splStarter(const Draft& draft);
std::string sqlStarter(const Draft& draft);

}  // namespace weir::cli
