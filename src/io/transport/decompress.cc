#include "io/transport/decompress.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>
#include <vector>

#include "io/transport/decompressors.h"
#include "weir/core/error.h"

namespace weir::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t bufferBytes = std::size_t{64} << 10;

/// How the files of a format begin.
struct Signature {
  std::string_view format;
  /// The least and the greatest value of each byte. `high` is empty if they are the same.
  std::string_view low, high;
  Compression compression = Compression::None;
  /// What to do about a format with no decompressor.
  std::string_view advice;

  /// True if `head` differs in none of the bytes that it has.
  bool admits(std::string_view head) const {
    for (std::size_t i = 0; i < std::min(head.size(), low.size()); ++i) {
      if (head[i] < low[i] || head[i] > (high.empty() ? low : high)[i]) return false;
    }
    return true;
  }
};

// None holds a line end, so telling them apart never holds back a whole line of live text. Those
// that begin with letters go on until no header could be taken for them.
constexpr std::array<Signature, 11> signatures{{
    {"gzip", "\x1f\x8b", {}, Compression::Gzip},
    {"zstd", "\x28\xb5\x2f\xfd", {}, Compression::Zstd},
    {"zstd", "\x50\x2a\x4d\x18", "\x5f\x2a\x4d\x18", Compression::Zstd},  // A skippable frame.
    {"bzip2", "BZh11AY&SY", "BZh91AY&SY", Compression::Bzip2},
    {"bzip2", "BZh1\x17rE8P\x90", "BZh9\x17rE8P\x90", Compression::Bzip2},  // An empty stream.
    {.format = "a zip archive or an Excel workbook (.xlsx)",
     .low = "PK\x03\x04",
     .high = "PK\x07\x08",
     .advice = "unpack the archive, or save the sheet as CSV"},
    {.format = "an Excel workbook (.xls)",
     .low = "\xd0\xcf\x11\xe0",
     .advice = "save the sheet as CSV"},
    {.format = "compressed with xz",
     .low = "\xfd\x37zXZ\0"sv,
     .advice = "pipe it through xzcat, or use gzip or zstd"},
    {.format = "compressed with lz4",
     .low = "\x04\x22\x4d\x18",
     .advice = "pipe it through lz4cat, or use gzip or zstd"},
    {.format = "a 7z archive", .low = "7z\xbc\xaf\x27\x1c", .advice = "unpack it"},
    {.format = "a Parquet file", .low = "PAR1\x15", .advice = "export it as CSV or JSON Lines"},
}};

class DecompressingSource final : public ByteSource {
 public:
  explicit DecompressingSource(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  std::string name() const override { return source_->name(); }
  bool live() const override { return source_->live(); }

  std::size_t read(std::span<char> into) override {
    // The source throws, whatever is still in the buffer.
    if (interrupted_) return source_->read(into);
    if (into.empty()) return 0;
    if (!sniffed_) sniff();
    if (!failure_.empty()) throw DataError(failure_);
    return decompressor_ ? readCompressed(into) : readPlain(into);
  }

  void interrupt() override {
    source_->interrupt();
    interrupted_ = true;
  }

  std::string version() override { return source_->version(); }

  bool seek(std::uint64_t offset) override {
    if (!sniffed_ || !format_.empty() || !source_->seek(offset)) return false;
    release();
    return true;
  }

 private:
  void sniff() {
    buffer_.resize(bufferBytes);
    const Signature* signature = findSignature();
    sniffed_ = true;
    if (signature == nullptr) return;
    format_ = signature->format;
    decompressor_ = decompressorFor(signature->compression);
    if (!decompressor_) {
      failure_ = name() + " is " + format_ +
                 ", which Weir does not read: " + std::string(signature->advice);
    }
  }

  /// Reads until one signature is complete or none is possible.
  const Signature* findSignature() {
    while (fill()) {
      bool undecided = false;
      for (const Signature& signature : signatures) {
        if (!signature.admits(pending_)) continue;
        if (pending_.size() >= signature.low.size()) return &signature;
        undecided = true;
      }
      if (!undecided) break;
    }
    return nullptr;
  }

  /// Adds to `pending_`, which is empty or starts the buffer. False at the end of the source.
  bool fill() {
    const std::size_t count = source_->read(std::span(buffer_).subspan(pending_.size()));
    pending_ = {buffer_.data(), pending_.size() + count};
    ended_ = count == 0;
    return !ended_;
  }

  std::size_t readPlain(std::span<char> into) {
    if (pending_.empty()) return ended_ ? 0 : source_->read(into);
    const std::size_t count = pending_.copy(into.data(), into.size());
    pending_.remove_prefix(count);
    if (pending_.empty()) release();
    return count;
  }

  std::size_t readCompressed(std::span<char> into) {
    while (failure_.empty()) {
      const auto [produced, damage] = decompressor_->decode(pending_, into);
      if (!damage.empty())
        failure_ = name() + ": cannot decode the " + format_ + " data: " + damage;
      if (produced > 0) return produced;
      if (!damage.empty() || !pending_.empty() || fill()) continue;
      if (decompressor_->complete()) {
        release();
        return 0;
      }
      failure_ = name() + ": the " + format_ + " data is truncated";
    }
    throw DataError(failure_);
  }

  /// A job may hold thousands of sources, so one that needs its memory no more gives it back.
  void release() {
    pending_ = {};
    buffer_ = std::vector<char>();
    decompressor_.reset();
  }

  std::unique_ptr<ByteSource> source_;
  std::unique_ptr<Decompressor> decompressor_;
  std::vector<char> buffer_;
  /// The part of the buffer that is still to be used.
  std::string_view pending_;
  std::string format_;
  /// The message that every later read throws.
  std::string failure_;
  bool sniffed_ = false;
  bool ended_ = false;
  std::atomic<bool> interrupted_ = false;
};

}  // namespace

Compression compressionShownBy(std::string_view head) {
  for (const Signature& signature : signatures) {
    if (head.size() >= signature.low.size() && signature.admits(head)) return signature.compression;
  }
  return Compression::None;
}

bool mayShowCompression(std::string_view head) {
  return std::ranges::any_of(signatures, [head](const Signature& signature) {
    return signature.compression != Compression::None && head.size() < signature.low.size() &&
           signature.admits(head);
  });
}

std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source) {
  return std::make_unique<DecompressingSource>(std::move(source));
}

}  // namespace weir::detail
