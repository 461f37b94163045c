#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text_buffer.h"
#include "io/text/text_position.h"

namespace weir {

/// The usual chunk is large enough to make a hand-over cheap, and fits the second-level cache.
inline constexpr std::size_t usualChunkBytes = std::size_t{256} << 10;
inline constexpr std::size_t smallChunkBytes = std::size_t{16} << 10;

/// The text that a cutter reads ahead and then takes. It keeps the trail of what has been taken,
/// and finds the way back to a saved position.
class TextInput {
 public:
  TextInput(std::unique_ptr<ByteSource> source, Encoding encoding);

  const std::string& name() const { return name_; }
  bool live() const { return source_->live(); }
  std::string version();

  /// Reads once, up to the next multiple of `stepBytes` in `buffer`. Returns what it added, which
  /// is nothing at the end. A failure counts as the end, and is kept for `throwIfFailed`.
  std::string_view readInto(TextBuffer& buffer, std::size_t stepBytes);

  /// Reads no more.
  void stop() { ended_ = true; }
  bool ended() const { return ended_; }
  bool failed() const { return failure_ != nullptr; }
  bool endedWell() const { return ended_ && !failed(); }
  /// `line` is the one that the text has come to.
  void throwIfFailed(std::uint64_t line = 0) const;

  /// Before the first read: has the trail kept, and checked when it comes to `position`. Returns
  /// that, or nothing if it is the beginning.
  std::optional<TextPosition> expect(const std::string& position, TextFormat format);

  /// The expected position is the end of a file that has not changed since.
  bool unchangedAndFinished() const { return unchanged() && expected_->finished; }
  bool passedExpected() const { return trail_.offset > expected_->offset; }

  /// Takes all text up to the expected position, first from `ahead`, and leaves in it what was read
  /// beyond. Throws `StateError` if the text has changed.
  void forward(TextBuffer& ahead);

  /// Adds the next text to the trail. Throws `StateError` if that shows it to have changed.
  void take(std::string_view text);

  TextTrail trail() const;
  TextSource::Findings findings() const { return source_->findings(); }
  /// Adds what the decoder has to say.
  void passWarningTo(std::vector<std::string>& warnings);

 private:
  bool unchanged() const;
  void jumpIfUnchanged(TextBuffer& ahead);
  void checkHash() const;
  [[noreturn]] void refuse(const std::string& what) const;
  [[noreturn]] void refuseShortText() const;

  std::unique_ptr<TextSource> source_;
  std::string name_;
  Encoding encoding_;
  bool ended_ = false;
  std::exception_ptr failure_;

  bool keepsTrail_ = false;
  TextTrail trail_;
  std::optional<TextPosition> expected_;
  bool afterLineEnd_ = true;
};

}  // namespace weir
