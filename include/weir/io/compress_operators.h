#pragma once

// Operators that compress and decompress a stream of bytes. `Out` is a string, or has one such
// member.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "weir/io/compression.h"
#include "weir/io/detail/string_tuples.h"
#include "weir/runtime/operator.h"

namespace weir {

/// Where one compressed stream ends and the next begins.
enum class StreamEnd {
  FinalMarker,   ///< A window marker then precedes the final one.
  WindowMarker,  ///< A window marker follows each.
  Tuple,         ///< Each tuple gives one, and window markers are forwarded.
};

/// For `Compress` and `Decompress`.
struct CompressOptions {
  /// Not `None`.
  Compression compression = Compression::Gzip;
  StreamEnd end = StreamEnd::FinalMarker;
  /// With `StreamEnd::Tuple`, `Decompress` throws `DataError` for a tuple that expands to more.
  std::size_t tupleBytesMax = std::size_t{256} << 20;
};

namespace detail {

/// The untyped workings of both operators.
class ByteCoder : public StateHandler {
 public:
  class Target {
   public:
    virtual void submitBytes(std::string bytes) = 0;

   protected:
    ~Target() = default;
  };

  virtual void add(std::string_view bytes) = 0;
  virtual void process(Punctuation punctuation) = 0;
};

OperatorModel codecModel();
std::unique_ptr<ByteCoder> compressing(OperatorContext& op, ByteCoder::Target& target,
                                       CompressOptions options);
std::unique_ptr<ByteCoder> decompressing(OperatorContext& op, ByteCoder::Target& target,
                                         CompressOptions options);

template <class In, class Out, auto MakeCodec>
class CodecOperator final : public Operator<Inputs<In>, Outputs<Out>>, private ByteCoder::Target {
 public:
  explicit CodecOperator(CompressOptions options, BytesOf<In> bytes = {})
      : CodecOperator::Operator(codecModel()),
        input_(std::move(bytes)),
        codec_(MakeCodec(this->operatorContext(), *this, options)) {
    this->declareState(*codec_);
  }

  void process(const In& tuple, std::size_t) override { codec_->add(input_.in(tuple)); }
  void process(Punctuation punctuation, std::size_t) override { codec_->process(punctuation); }

 private:
  void submitBytes(std::string bytes) override { this->submit(output_.holding(std::move(bytes))); }

  InputBytes<In> input_;
  StringMember<Out> output_{"the output"};
  std::unique_ptr<ByteCoder> codec_;
};

}  // namespace detail

/// In a consistent region each cut also ends a stream, so the output is several in a row.
template <class In, class Out>
using Compress = detail::CodecOperator<In, Out, detail::compressing>;

/// Takes any number of streams in a row. Throws `DataError` for one that is damaged or unfinished.
/// In a consistent region its state is the input since the current stream began.
template <class In, class Out>
using Decompress = detail::CodecOperator<In, Out, detail::decompressing>;

}  // namespace weir
