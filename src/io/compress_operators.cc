#include "weir/io/compress_operators.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "io/transport/compress.h"
#include "io/transport/decompressors.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {
namespace {

CompressOptions checked(CompressOptions options) {
  if (options.compression == Compression::None) throw UsageError("choose a compression");
  return options;
}

class Compressing final : public ByteCoder {
 public:
  Compressing(OperatorContext& op, Target& target, CompressOptions options)
      : owner_(op), target_(target), options_(checked(options)) {}

  void add(std::string_view bytes) override {
    begin();
    stream_->write(bytes);
    options_.end == StreamEnd::Tuple ? finish() : passOn();
  }

  void process(Punctuation punctuation) override {
    const bool final = punctuation == Punctuation::FinalMarker;
    if (final != (options_.end == StreamEnd::FinalMarker)) {
      if (final) finish();
      return;
    }
    // No input still makes a stream, since no bytes at all are not valid.
    if (final && !begun_) begin();
    finish();
    owner_.submit(Punctuation::WindowMarker);
  }

  std::string describeState() const override { return "whether it has begun"; }
  void drain() override { finish(); }
  void checkpoint(Checkpoint& checkpoint) override { checkpoint << begun_; }
  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    checkpoint >> begun_;
  }
  void resetToInitialState() override {
    stream_.reset();
    output_.clear();
    begun_ = false;
  }

 private:
  void begin() {
    if (!stream_) stream_ = compressInto(options_.compression, output_);
    begun_ = true;
  }

  void finish() {
    if (const std::unique_ptr<ByteSink> stream = std::move(stream_)) stream->close();
    passOn();
  }

  void passOn() {
    if (!output_.empty()) target_.submitBytes(std::exchange(output_, {}));
  }

  OperatorContext& owner_;
  Target& target_;
  CompressOptions options_;
  std::string output_;
  std::unique_ptr<ByteSink> stream_;
  bool begun_ = false;
};

class Decompressing final : public ByteCoder {
 public:
  Decompressing(OperatorContext& op, Target& target, CompressOptions options)
      : owner_(op), target_(target), options_(checked(options)), buffer_(std::size_t{64} << 10) {}

  void add(std::string_view bytes) override {
    hadInput_ = true;
    if (options_.end != StreamEnd::Tuple) {
      return decode(bytes,
                    [&](std::string_view piece) { target_.submitBytes(std::string(piece)); });
    }
    std::string whole;
    decode(bytes, [&](std::string_view piece) {
      if (piece.size() > options_.tupleBytesMax - whole.size()) {
        fail("of one tuple expands to more than " + std::to_string(options_.tupleBytesMax) +
             " bytes: decompress it as a stream, without flushPerTuple");
      }
      whole += piece;
    });
    finish();
    target_.submitBytes(std::move(whole));
  }

  void process(Punctuation punctuation) override {
    const bool window = punctuation == Punctuation::WindowMarker;
    if (options_.end == StreamEnd::Tuple) {
      if (window) owner_.submit(punctuation);
    } else if (!window || options_.end == StreamEnd::WindowMarker) {
      finish();
      if (std::exchange(hadInput_, false)) owner_.submit(Punctuation::WindowMarker);
    }
  }

  std::string describeState() const override { return "the input of its current stream"; }
  void checkpoint(Checkpoint& checkpoint) override { checkpoint << hadInput_ << history_; }

  // A decompressor's state cannot be saved, but it can be made again.
  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    checkpoint >> hadInput_;
    decode(checkpoint.take<std::string>(), [](std::string_view /*sent before*/) {});
  }

  void resetToInitialState() override {
    forgetStream();
    hadInput_ = false;
  }

 private:
  template <class Take>
  void decode(std::string_view input, Take take) {
    if (input.empty()) return;
    if (!stream_) stream_ = decompressorFor(options_.compression);
    for (bool more = true; more;) {
      const std::string_view before = input;
      const auto [produced, damage] = stream_->decode(input, buffer_);
      if (owner_.consistentRegion() != nullptr)
        history_ += before.substr(0, before.size() - input.size());
      if (stream_->complete()) history_.clear();
      if (produced > 0) take({buffer_.data(), produced});
      if (!damage.empty()) fail("cannot be decoded: " + damage);
      more = produced > 0 || !input.empty();
    }
  }

  void finish() {
    if (stream_ && !stream_->complete()) fail("is truncated");
    forgetStream();
  }

  void forgetStream() {
    stream_.reset();
    history_.clear();
  }

  /// An operator that survives the error goes on with a new stream.
  [[noreturn]] void fail(const std::string& problem) {
    forgetStream();
    throw DataError("the " + nameOf(options_.compression) + " data " + problem);
  }

  OperatorContext& owner_;
  Target& target_;
  CompressOptions options_;
  std::vector<char> buffer_;
  std::unique_ptr<Decompressor> stream_;
  std::string history_;
  bool hadInput_ = false;
};

}  // namespace

OperatorModel codecModel() {
  return {.inputs = {{}},
          .outputs = {{.punctuation = OutputPunctuation::Generating, .time = OutputTime::None}},
          .regionRole = RegionRole::Member};
}

std::unique_ptr<ByteCoder> compressing(OperatorContext& op, ByteCoder::Target& target,
                                       CompressOptions options) {
  return std::make_unique<Compressing>(op, target, options);
}

std::unique_ptr<ByteCoder> decompressing(OperatorContext& op, ByteCoder::Target& target,
                                         CompressOptions options) {
  return std::make_unique<Decompressing>(op, target, options);
}

}  // namespace weir::detail
