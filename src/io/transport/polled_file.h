#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/identity/follower.h"
#include "io/transport/decompressors.h"
#include "io/transport/descriptor.h"
#include "io/transport/transcoder.h"

namespace weir::detail {

/// The content of a file or pipe, for a reader that may not wait.
class PolledFile {
 public:
  struct Options {
    /// If empty, the first bytes decide.
    std::optional<Compression> compression;
    /// Empty if the bytes stay as they are.
    std::string encoding;
    /// A pipe has no end, since another writer may come.
    bool hot = false;
  };

  PolledFile(const std::string& path, const Options& options);
  /// Of the file that `follower` has just opened.
  PolledFile(Follower& follower, const Options& options);

  /// Why it could not be opened, as a value of `errno`; or 0.
  int openError() const { return openError_; }
  const std::string& name() const { return name_; }
  /// Whether it can be read a second time.
  bool regular() const { return regular_; }

  /// The next bytes, valid until the next call; none if there are none yet. Empty at the end.
  /// Throws `DataError` for damage, once the bytes before it have been returned.
  std::optional<std::string_view> read();

 private:
  bool fill();
  std::size_t readRaw(std::span<char> into);
  std::string_view decompress();
  void checkEnd() const;

  std::string name_;
  Options options_;
  Descriptor file_;
  Follower* follower_ = nullptr;
  int openError_ = 0;
  bool regular_ = false, ended_ = false, sniffed_ = false;
  /// At the start of `raw_`: too few to tell the compression by.
  std::size_t heldBytes_ = 0;

  std::vector<char> raw_, decompressed_;
  /// The part of `raw_` that is still to be used.
  std::string_view pending_;
  std::unique_ptr<Decompressor> decompressor_;
  std::optional<Transcoder> transcoder_;
  std::string text_, failure_;
};

}  // namespace weir::detail
