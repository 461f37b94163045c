#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "io/sink/file_names.h"
#include "io/sink/job_outputs.h"
#include "io/sink/stager.h"

namespace weir::detail {

/// A sink's output outside a region, written as it comes.
class DirectOutput {
 public:
  /// If it `continues` an earlier run, it keeps what that has written.
  DirectOutput(JobOutputs& outputs, bool continues, std::string path,
               std::optional<FileSeries> series, Compression compression);

  /// Whether its one file already has a header.
  bool hasBegun() const;

  void write(const Staged& staged);
  /// Completes the open file, if there is one.
  void close();

 private:
  void startSeries();
  std::unique_ptr<ByteSink> open();

  JobOutputs& outputs_;
  bool continues_;
  std::string path_;
  std::optional<FileSeries> series_;
  Compression compression_;
  /// Of the next file of the series, once the folder has been looked at.
  std::optional<std::uint64_t> number_;
  std::unique_ptr<ByteSink> sink_;
};

}  // namespace weir::detail
