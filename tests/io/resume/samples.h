#pragma once

// Random files, and what reading them must give.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/resume/trial.h"
#include "support/temp_dir.h"
#include "weir/io/read_options.h"

namespace weir::test {

enum class Format { Csv, Json };

struct Sample {
  struct Record {
    Row row;
    std::uint64_t line = 0;
    bool bad = false;
  };

  /// `count` records with ids from `firstId`, among them blank lines, bad rows, both kinds of line
  /// end and letters beyond ASCII. With an odd seed the last line has no end.
  Sample(Format format, unsigned seed, std::size_t count, std::int64_t firstId = 0);

  std::vector<Seen> tuples() const;
  std::vector<std::string> badRows(const std::string& file) const;

  /// In UTF-8.
  std::string text;
  std::vector<Record> records;
};

/// For text within Latin-1. UTF-8 that is named, and UTF-16, get a byte order mark.
std::string encode(const std::string& text, const Encoding& encoding);

/// Compresses if the name asks for it. Returns the path.
std::string store(const TempDir& dir, const std::string& name, const std::string& bytes);

Leg readFiles(const std::string& pattern, Format format = Format::Csv, std::vector<Step> steps = {},
              BadRows badRows = BadRows::Skip);

/// A CSV line for each id from `begin` up to `end`, after a header if `begin` is 0.
std::string plainRows(std::int64_t begin, std::int64_t end);

std::vector<std::int64_t> idsUpTo(std::int64_t end);

}  // namespace weir::test
