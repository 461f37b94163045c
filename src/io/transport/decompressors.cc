#include "io/transport/decompressors.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <limits>
#include <new>

namespace weir::detail {
namespace {

uInt clampToZlib(std::size_t size) {
  return static_cast<uInt>(std::min<std::size_t>(size, std::numeric_limits<uInt>::max()));
}

class Inflater final : public Decompressor {
 public:
  /// 16 more window bits ask for gzip's wrapping, in place of zlib's.
  explicit Inflater(int windowBits) {
    if (inflateInit2(&stream_, windowBits) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() override { inflateEnd(&stream_); }

  Decoded decode(std::string_view& input, std::span<char> output) override {
    if (memberEnded_ && !startMember(input)) return {};
    const uInt offered = clampToZlib(input.size());
    const uInt room = clampToZlib(output.size());
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = offered;
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = room;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    input.remove_prefix(offered - stream_.avail_in);
    memberEnded_ = status == Z_STREAM_END;
    Decoded progress{.produced = room - stream_.avail_out};
    // Z_BUF_ERROR only asks for more input.
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      progress.damage = stream_.msg != nullptr ? stream_.msg : zError(status);
    }
    return progress;
  }

  bool complete() const override { return memberEnded_; }

 private:
  bool startMember(std::string_view& input) {
    // Tape and block devices pad a file with zeros, which gzip itself passes over.
    input.remove_prefix(std::min(input.find_first_not_of('\0'), input.size()));
    if (input.empty()) return false;
    inflateReset(&stream_);
    return true;
  }

  z_stream stream_{};
  bool memberEnded_ = false;
};

class Bzip2Decompressor final : public Decompressor {
 public:
  Bzip2Decompressor() { start(); }
  Bzip2Decompressor(const Bzip2Decompressor&) = delete;
  Bzip2Decompressor& operator=(const Bzip2Decompressor&) = delete;
  ~Bzip2Decompressor() override { BZ2_bzDecompressEnd(&stream_); }

  Decoded decode(std::string_view& input, std::span<char> output) override {
    if (streamEnded_) {
      if (input.empty()) return {};
      BZ2_bzDecompressEnd(&stream_);
      start();
    }
    const uInt offered = clampToZlib(input.size());
    const uInt room = clampToZlib(output.size());
    stream_.next_in = const_cast<char*>(input.data());
    stream_.avail_in = offered;
    stream_.next_out = output.data();
    stream_.avail_out = room;
    const int status = BZ2_bzDecompress(&stream_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    input.remove_prefix(offered - stream_.avail_in);
    streamEnded_ = status == BZ_STREAM_END;
    Decoded progress{.produced = room - stream_.avail_out};
    if (status < 0) progress.damage = status == BZ_DATA_ERROR_MAGIC ? "wrong header" : "damaged";
    return progress;
  }

  bool complete() const override { return streamEnded_; }

 private:
  void start() {
    stream_ = {};
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  bz_stream stream_{};
  bool streamEnded_ = false;
};

class ZstdDecompressor final : public Decompressor {
 public:
  ZstdDecompressor() {
    if (!context_) throw std::bad_alloc();
  }

  // A call that fails does not say how much it had stored. So one call hands over what has been
  // decoded, and another, with no room for output, decodes the next block and may fail.
  Decoded decode(std::string_view& input, std::span<char> output) override {
    Decoded progress = flush(output);
    if (progress.produced > 0 || !progress.damage.empty() || input.empty()) return progress;
    progress = step(input, output.first(0));
    flushed_ = false;
    return progress.damage.empty() ? flush(output) : progress;
  }

  bool complete() const override { return frameEnded_; }

 private:
  /// The library fails after 16 calls in a row that do nothing, as those of a pause would be.
  Decoded flush(std::span<char> output) {
    if (flushed_) return {};
    std::string_view nothing;
    Decoded progress = step(nothing, output);
    flushed_ = progress.produced < output.size();
    return progress;
  }

  Decoded step(std::string_view& input, std::span<char> output) {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(status) != 0) return {.damage = ZSTD_getErrorName(status)};
    // An idle call between frames asks for the next header, though there need not be one.
    if (in.pos > 0 || out.pos > 0) frameEnded_ = status == 0;
    input.remove_prefix(in.pos);
    return {.produced = out.pos};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool frameEnded_ = false, flushed_ = true;
};

}  // namespace

std::unique_ptr<Decompressor> decompressorFor(Compression compression) {
  switch (compression) {
    case Compression::Gzip:
      return std::make_unique<Inflater>(MAX_WBITS + 16);
    case Compression::Zlib:
      return std::make_unique<Inflater>(MAX_WBITS);
    case Compression::Bzip2:
      return std::make_unique<Bzip2Decompressor>();
    case Compression::Zstd:
      return std::make_unique<ZstdDecompressor>();
    case Compression::None:
      break;
  }
  return nullptr;
}

std::string nameOf(Compression compression) {
  constexpr std::array names{"plain", "gzip", "zlib", "bzip2", "zstd"};
  return names[static_cast<std::size_t>(compression)];
}

}  // namespace weir::detail
