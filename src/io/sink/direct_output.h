#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "io/sink/file_names.h"
#include "io/sink/stager.h"

namespace weir::detail {

/// A sink's output outside a region, written as it comes.
class DirectOutput {
 public:
  DirectOutput(std::string path, std::optional<FileSeries> series, Compression compression);

  void write(const Staged& staged);
  /// Completes the open file, if there is one.
  void close();

 private:
  std::unique_ptr<ByteSink> open();

  std::string path_;
  std::optional<FileSeries> series_;
  Compression compression_;
  std::uint64_t opened_ = 0;
  std::unique_ptr<ByteSink> sink_;
};

}  // namespace weir::detail
