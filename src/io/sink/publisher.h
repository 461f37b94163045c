#pragma once

#include <functional>
#include <memory>
#include <string>

#include "io/sink/file_names.h"
#include "io/sink/stager.h"
#include "weir/core/checkpoint.h"
#include "weir/store/file_system.h"

namespace weir::detail {

/// Brings a sink's output to its place in a region: first into a checkpoint, and once that is
/// durable, to the readers. Calls do not overlap. After an error, the next is one of the resets.
class Publisher {
 public:
  virtual ~Publisher() = default;

  /// Makes what was published durable, since this checkpoint no longer holds it, and saves
  /// `staged`.
  virtual void save(Staged staged, Checkpoint& checkpoint) = 0;

  /// Publishes what was last saved or restored, unless that is done.
  virtual void publish() = 0;

  /// Checks the output against the checkpoint, and changes none of it.
  virtual void restore(Checkpoint& checkpoint) = 0;
  virtual void restoreInitialState() = 0;

  /// After `restore`: whether the output shows that no later checkpoint was published.
  virtual bool canRollBack() const = 0;

  /// Makes what was published durable.
  virtual void close() = 0;
};

std::unique_ptr<Publisher> publishToFile(FileSystem& files, const std::string& path,
                                         Compression compression,
                                         std::function<void()> beforeReplacing);
std::unique_ptr<Publisher> publishToSeries(FileSystem& files, const FileSeries& series,
                                           Compression compression);
/// For standard output, a pipe or a device.
std::unique_ptr<Publisher> publishToStream(const std::string& path, Compression compression);

}  // namespace weir::detail
