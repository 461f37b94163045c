#pragma once

// A checkpoint's own file, as docs/state-format.md describes it.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weir/core/error.h"

namespace weir::detail {

/// A file of the store is missing, or is not as it was written.
class Damage : public StateError {
 public:
  using StateError::StateError;
};

/// A part that has a file to itself.
struct Blob {
  using Hash = std::array<std::uint64_t, 2>;

  /// The checkpoint that wrote the file, and which of that one's files it is.
  std::uint64_t checkpoint = 0;
  std::uint64_t index = 0;
  std::uint64_t size = 0;
  Hash hash{};
};

Blob::Hash hashOfBlob(std::string_view bytes);

struct Manifest {
  /// Holds its bytes, unless `blob.checkpoint` is set.
  struct Part {
    std::string bytes;
    Blob blob;

    bool isBlob() const { return blob.checkpoint != 0; }
  };

  struct Operator {
    std::string name;
    std::string description;
    std::int64_t cut = 0;
    std::vector<Part> parts;
  };

  /// 0 stands for no checkpoint.
  std::uint64_t number = 0;
  bool finished = false;
  std::vector<Operator> operators;

  std::vector<Blob> blobs() const;
};

std::string encode(const Manifest& manifest);

/// Throws `Damage`, or a plain `StateError` for a newer format. `path` is for the messages.
Manifest decodeManifest(std::string_view bytes, const std::string& path);

}  // namespace weir::detail
