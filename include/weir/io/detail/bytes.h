#pragma once

// Where transports and formats meet: a transport moves bytes, a format gives them meaning.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace weir {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// What messages call this input.
  virtual std::string name() const = 0;

  /// True if `read` may wait without end, as on a pipe.
  virtual bool live() const = 0;

  /// Waits for at least one byte and returns how many it stored; 0 at the end. It may return fewer
  /// than fit, and on live input never waits for more than the first.
  virtual std::size_t read(std::span<char> into) = 0;

  /// Makes a waiting `read`, and each later one, throw `IoError`. Any thread may call it.
  virtual void interrupt() = 0;

  /// Differs whenever the bytes do, or is empty. It is asked before the first `read`. A resumed
  /// reader that finds it the same need not check what it had read.
  virtual std::string version() { return {}; }

  /// Has `read` go on from `offset`. False if it cannot, and nothing has changed.
  virtual bool seek(std::uint64_t /*offset*/) { return false; }
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;

  /// Hands the bytes to the operating system, or to a compressor.
  virtual void write(std::string_view bytes) = 0;

  /// Completes the output, and throws if any of it was lost.
  virtual void close() = 0;
};

/// Turns tuples into bytes.
class RecordWriter {
 public:
  virtual ~RecordWriter() = default;

  /// Appends what precedes the first record of a file.
  virtual void appendHeader(std::string& bytes) = 0;

  /// Appends `count` adjacent objects of the type that the writer was made for.
  virtual void append(const void* tuples, std::size_t count, std::string& bytes) = 0;
};

}  // namespace weir
