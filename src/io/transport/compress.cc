#include "io/transport/compress.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "io/text/ascii.h"
#include "weir/core/error.h"

namespace weir::detail {
namespace {

constexpr std::size_t compressedBytes = std::size_t{128} << 10;

struct Encoded {
  std::size_t produced = 0;
  bool streamEnded = false;
};

// An encoder's `encode` takes bytes off the front of `input` and stores some in `output`.

/// 16 more window bits ask for gzip's wrapping, in place of zlib's.
template <int WindowBits>
class DeflateEncoder {
 public:
  DeflateEncoder() {
    constexpr int defaultMemoryLevel = 8;
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, WindowBits, defaultMemoryLevel,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  DeflateEncoder(const DeflateEncoder&) = delete;
  DeflateEncoder& operator=(const DeflateEncoder&) = delete;
  ~DeflateEncoder() { deflateEnd(&stream_); }

  Encoded encode(std::string_view& input, std::span<char> output, bool finish) {
    // zlib counts in 32 bits.
    const std::string_view piece = input.substr(0, compressedBytes);
    stream_.next_in = reinterpret_cast<const Bytef*>(piece.data());
    stream_.avail_in = static_cast<uInt>(piece.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = deflate(&stream_, finish ? Z_FINISH : Z_NO_FLUSH);
    if (status < 0) throw IoError(std::string("compression failed: ") + zError(status));
    input.remove_prefix(piece.size() - stream_.avail_in);
    return {output.size() - stream_.avail_out, status == Z_STREAM_END};
  }

 private:
  z_stream stream_{};
};

class Bzip2Encoder {
 public:
  Bzip2Encoder() {
    constexpr int largestBlocks = 9;
    if (BZ2_bzCompressInit(&stream_, largestBlocks, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Bzip2Encoder(const Bzip2Encoder&) = delete;
  Bzip2Encoder& operator=(const Bzip2Encoder&) = delete;
  ~Bzip2Encoder() { BZ2_bzCompressEnd(&stream_); }

  Encoded encode(std::string_view& input, std::span<char> output, bool finish) {
    const std::string_view piece = input.substr(0, compressedBytes);
    stream_.next_in = const_cast<char*>(piece.data());
    stream_.avail_in = static_cast<unsigned>(piece.size());
    stream_.next_out = output.data();
    stream_.avail_out = static_cast<unsigned>(output.size());
    const int status = BZ2_bzCompress(&stream_, finish ? BZ_FINISH : BZ_RUN);
    if (status < 0) throw IoError("bzip2 compression failed: code " + std::to_string(status));
    input.remove_prefix(piece.size() - stream_.avail_in);
    return {output.size() - stream_.avail_out, status == BZ_STREAM_END};
  }

 private:
  bz_stream stream_{};
};

class ZstdEncoder {
 public:
  ZstdEncoder() {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

  Encoded encode(std::string_view& input, std::span<char> output, bool finish) {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const std::size_t left =
        ZSTD_compressStream2(context_.get(), &out, &in, finish ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(left) != 0) {
      throw IoError(std::string("zstd compression failed: ") + ZSTD_getErrorName(left));
    }
    input.remove_prefix(in.pos);
    return {out.pos, finish && left == 0};
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

template <class Encoder>
class CompressingSink final : public ByteSink {
 public:
  explicit CompressingSink(std::unique_ptr<ByteSink> sink) : sink_(std::move(sink)) {}

  void write(std::string_view bytes) override {
    while (!bytes.empty()) step(bytes, false);
  }

  void close() override {
    std::string_view nothing;
    while (!ended_) step(nothing, true);
    sink_->close();
  }

 private:
  void step(std::string_view& input, bool finish) {
    const Encoded progress = encoder_.encode(input, buffer_, finish);
    ended_ = progress.streamEnded;
    if (progress.produced > 0) sink_->write({buffer_.data(), progress.produced});
  }

  std::unique_ptr<ByteSink> sink_;
  Encoder encoder_;
  std::array<char, compressedBytes> buffer_;
  bool ended_ = false;
};

/// The one with which `path` ends, in any case. Empty if there is none.
std::string_view endingAmong(std::string_view path,
                             std::initializer_list<std::string_view> endings) {
  for (const std::string_view ending : endings) {
    if (equalIgnoringCase(path.substr(path.size() - std::min(path.size(), ending.size())), ending))
      return ending;
  }
  return {};
}

class StringSink final : public ByteSink {
 public:
  explicit StringSink(std::string& bytes) : bytes_(bytes) {}

  void write(std::string_view bytes) override { bytes_ += bytes; }
  void close() override {}

 private:
  std::string& bytes_;
};

}  // namespace

Compression compressionOf(const std::string& path) {
  const auto isAmong = [&](std::initializer_list<std::string_view> endings) {
    return !endingAmong(path, endings).empty();
  };
  if (isAmong({".gz", ".gzip"})) return Compression::Gzip;
  if (isAmong({".bz2", ".bz", ".bzip2"})) return Compression::Bzip2;
  return isAmong({".zst", ".zstd"}) ? Compression::Zstd : Compression::None;
}

Compression compressionToWrite(const std::string& path) {
  const std::string_view ending =
      endingAmong(path, {".xz",   ".lzma",   ".lz",      ".lzip", ".lz4",  ".lzo",   ".lzh",
                         ".br",   ".snappy", ".sz",      ".z",    ".zz",   ".zlib",  ".deflate",
                         ".zip",  ".zipx",   ".7z",      ".rar",  ".cab",  ".tar",   ".tar.gz",
                         ".tgz",  ".taz",    ".tar.bz2", ".tbz",  ".tbz2", ".tb2",   ".tz2",
                         ".txz",  ".tlz",    ".tar.zst", ".tzst", ".xls",  ".xlsx",  ".xlsm",
                         ".xlsb", ".ods",    ".parquet", ".orc",  ".avro", ".arrow", ".feather"});
  if (ending.empty()) return compressionOf(path);
  throw UsageError("cannot write " + path + ": Weir has no writer for " + std::string(ending) +
                   ", but compresses text whose name ends in .gz, .bz2 or .zst");
}

Compression compressionAfter(std::string_view head, Compression wanted) {
  const std::string_view magic = wanted == Compression::Gzip    ? "\x1f\x8b"
                                 : wanted == Compression::Bzip2 ? "BZh"
                                 : wanted == Compression::Zstd  ? "\x28\xb5\x2f\xfd"
                                                                : "";
  return head.empty() || head.starts_with(magic) ? wanted : Compression::None;
}

std::unique_ptr<ByteSink> compress(Compression compression, std::unique_ptr<ByteSink> sink) {
  switch (compression) {
    case Compression::Gzip:
      return std::make_unique<CompressingSink<DeflateEncoder<MAX_WBITS + 16>>>(std::move(sink));
    case Compression::Zlib:
      return std::make_unique<CompressingSink<DeflateEncoder<MAX_WBITS>>>(std::move(sink));
    case Compression::Bzip2:
      return std::make_unique<CompressingSink<Bzip2Encoder>>(std::move(sink));
    case Compression::Zstd:
      return std::make_unique<CompressingSink<ZstdEncoder>>(std::move(sink));
    case Compression::None:
      break;
  }
  return sink;
}

std::unique_ptr<ByteSink> compressInto(Compression compression, std::string& bytes) {
  return compress(compression, std::make_unique<StringSink>(bytes));
}

std::string compressed(Compression compression, std::string bytes) {
  if (compression == Compression::None) return bytes;
  std::string result;
  const auto sink = compressInto(compression, result);
  sink->write(bytes);
  sink->close();
  return result;
}

}  // namespace weir::detail
