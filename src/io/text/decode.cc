#include "io/text/decode.h"

#include <uchardet/uchardet.h>

#include <algorithm>
#include <array>
#include <exception>
#include <optional>
#include <string_view>
#include <utility>

#include "io/text/utf8.h"
#include "io/transport/transcoder.h"
#include "weir/core/error.h"

namespace weir {
namespace {

std::size_t asciiPrefix(std::string_view bytes) {
  std::size_t size = 0;
  // Without an early exit within a block, the compiler uses vector instructions.
  constexpr std::size_t blockBytes = 128;
  for (; size + blockBytes <= bytes.size(); size += blockBytes) {
    unsigned char all = 0;
    for (std::size_t i = 0; i < blockBytes; ++i) all |= static_cast<unsigned char>(bytes[size + i]);
    if (all >= 0x80) break;
  }
  while (size < bytes.size() && (bytes[size] & 0x80) == 0) ++size;
  return size;
}

/// Without its last character, if that is not ASCII and so may be unfinished.
std::string_view withoutLastCharacter(std::string_view utf8) {
  for (int i = 0; i < 3 && !utf8.empty() && (utf8.back() & 0xC0) == 0x80; ++i)
    utf8.remove_suffix(1);
  if (!utf8.empty() && (utf8.back() & 0xC0) == 0xC0) utf8.remove_suffix(1);
  return utf8;
}

Encoding guessCodePage(std::string_view bytes) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  // A few Western names make it say any of these, in which hardly a file is saved.
  for (const char* rare :
       {"", "ISO-8859-1", "ISO-8859-3", "ISO-8859-4", "ISO-8859-10", "ISO-8859-13", "ISO-8859-15",
        "ISO-8859-16", "IBM852", "MAC-CENTRALEUROPE", "VISCII"}) {
    if (name == rare) return Encoding::Windows1252;
  }
  // ISO's code pages have no letters there.
  const bool hasWindowsBytes =
      std::ranges::any_of(bytes, [](char c) { return (c & 0xE0) == 0x80; });
  return name == "ISO-8859-2" && hasWindowsBytes ? "WINDOWS-1250" : name;
}

class Decoder final : public TextSource {
 public:
  Decoder(std::unique_ptr<ByteSource> source, Encoding encoding)
      : source_(std::move(source)), encoding_(std::move(encoding)) {}

  std::string name() const override { return source_->name(); }
  bool live() const override { return source_->live(); }
  void interrupt() override { source_->interrupt(); }
  std::string version() override { return source_->version(); }
  std::string fault() const override { return fault_; }
  std::string takeWarning() override { return std::exchange(warning_, {}); }

  Findings findings() const override {
    const Encoding& known = encoding_ == Encoding::Detect ? recalled_ : encoding_;
    return {verbatimBytes_, detects_ ? known.name : ""};
  }

  void recall(const std::string& detected, bool verbatim) override {
    if (detects_) recalled_ = detected;
    mendsUtf8_ = recalled_ == Encoding::Utf8 && !verbatim;
  }

  std::size_t read(std::span<char> into) override {
    if (!std::exchange(started_, true)) start();
    while (delivered_ == decoded_.size()) {
      if (!fault_.empty()) throw DataError(name() + ": " + fault_);
      if (failure_ && held_.empty()) std::rethrow_exception(failure_);
      if (ended_ && held_.empty()) return 0;
      decoded_.clear();
      delivered_ = 0;
      if (const std::size_t count = held_.empty() ? readInPlace(into) : 0; count > 0) return count;
      decodeHeld();
    }
    const std::size_t count = decoded_.copy(into.data(), into.size(), delivered_);
    delivered_ += count;
    return count;
  }

  bool jump(std::uint64_t offset, std::span<char> into) override {
    if (!started_ || ended_ || !source_->seek(markBytes_ + offset)) return false;
    bytesRead_ = markBytes_ + offset + into.size();
    held_.clear();
    delivered_ = decoded_.size();
    for (std::size_t count = 1; count > 0 && !into.empty(); into = into.subspan(count)) {
      count = source_->read(into);
    }
    return true;
  }

 private:
  std::size_t readBytes(std::span<char> into) {
    const std::size_t count = ended_ ? 0 : source_->read(into);
    ended_ = count == 0;
    bytesRead_ += count;
    return count;
  }

  bool holdMore() {
    std::array<char, 4096> more{};
    try {
      if (!failure_) held_.append(more.data(), readBytes(more));
    } catch (const Error&) {
      // The text before it comes first.
      failure_ = std::current_exception();
    }
    return !ended_ && !failure_;
  }

  void start() {
    while ((held_.size() < 2 || held_ == "\xEF\xBB") && holdMore()) {
    }
    const bool little = held_.starts_with("\xFF\xFE");
    if (held_.starts_with("\xEF\xBB\xBF")) {
      markBytes_ = 3;
      settle(Encoding::Utf8);
    } else if (little || held_.starts_with("\xFE\xFF")) {
      markBytes_ = 2;
      settle(little ? Encoding::Utf16LittleEndian : Encoding::Utf16BigEndian);
    } else if (detects_ && held_.size() >= 2 && (held_[0] == 0) != (held_[1] == 0)) {
      settle(held_[1] == 0 ? Encoding::Utf16LittleEndian : Encoding::Utf16BigEndian);
    } else {
      // A code page starts where it did before, since some change even ASCII's backslash.
      settle(recalled_ == Encoding::Utf8 ? recalled_ : encoding_);
    }
    held_.erase(0, markBytes_);
  }

  void settle(Encoding encoding) {
    encoding_ = std::move(encoding);
    if (encoding_ == Encoding::Detect || encoding_ == Encoding::Utf8) return;
    transcoder_.emplace(encoding_.name, "UTF-8");
    verbatimBytes_ = bytesRead_ - std::min(bytesRead_, std::uint64_t{held_.size()} + markBytes_);
  }

  /// How many of the next bytes are right as they are.
  std::size_t verbatimPrefix(std::string_view bytes) const {
    if (transcoder_) return 0;
    if (encoding_ == Encoding::Detect) return asciiPrefix(bytes);
    if (!mendsUtf8_) return bytes.size();
    const std::string_view most = withoutLastCharacter(bytes);
    const std::size_t size = utf8PrefixSize(most);
    return size + (size == most.size() ? utf8PrefixSize(bytes.substr(size)) : 0);
  }

  /// Spares most text a copy. What needs more than a look is held.
  std::size_t readInPlace(std::span<char> into) {
    const std::string_view bytes(into.data(), readBytes(into));
    const std::size_t size = verbatimPrefix(bytes);
    held_ = bytes.substr(size);
    return size;
  }

  void decodeHeld() {
    if (const std::size_t size = verbatimPrefix(held_); size > 0) {
      decoded_ = held_.substr(0, size);
      held_.erase(0, size);
    } else if (transcoder_) {
      transcode();
    } else if (!held_.empty()) {
      encoding_ == Encoding::Detect ? detect() : mendStrayByte();
    }
  }

  /// The sample starts at the first byte beyond ASCII, and does not depend on how reads fall.
  void detect() {
    constexpr std::size_t sampleBytes = std::size_t{64} << 10;
    if (recalled_ != Encoding::Detect) return settle(recalled_);
    const auto lineSize = [&] { return std::min(held_.find_first_of("\r\n"), sampleBytes); };
    while (lineSize() >= held_.size() && holdMore()) {
    }
    if (failure_ && lineSize() >= held_.size()) return held_.clear();
    std::string_view line = std::string_view(held_).substr(0, lineSize());
    if (line.size() == sampleBytes) line = withoutLastCharacter(line);
    if (utf8PrefixSize(line) == line.size()) return settle(Encoding::Utf8);
    const std::size_t size = live() ? line.size() + 1 : sampleBytes;
    while (held_.size() < size && holdMore()) {
    }
    settle(guessCodePage(std::string_view(held_).substr(0, size)));
    if (!transcoder_) return;
    warning_ = name() + " is not UTF-8, and is read as " + encoding_.name +
               ", which is a guess: the option encoding names another";
  }

  void transcode() {
    const bool utf16 = encoding_.name.starts_with("UTF-16");
    for (std::string input = std::exchange(held_, {}); !transcoder_->convert(input, decoded_);) {
      input.clear();
      const std::string refused = transcoder_->takeRefused(utf16 ? 2 : 1);
      if (!utf16 && encoding_ != Encoding::Windows1252) return refuse(refused);
      // The five bytes that Windows-1252 lacks are control characters to Windows itself.
      decoded_ += utf16 ? "\uFFFD" : "\xC2" + refused;
    }
    if (ended_ && transcoder_->withinCharacter()) decoded_ += "\uFFFD";
  }

  /// A position of format 1 or 2 counts text in which a stray byte was read as Windows-1252, so
  /// the file that it lies in is read so to its end.
  void mendStrayByte() {
    const bool mayGoOn = withoutLastCharacter(held_).empty();
    if (mayGoOn && holdMore()) return;
    verbatimBytes_ = std::min(verbatimBytes_, bytesRead_ - held_.size() - markBytes_);
    if (!detail::Transcoder("WINDOWS-1252", "UTF-8").convert(held_.substr(0, 1), decoded_))
      decoded_ = "\xC2" + held_.substr(0, 1);
    held_.erase(0, 1);
  }

  void refuse(const std::string& byte) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    fault_ = std::string("the byte ") + digits[(byte[0] >> 4) & 15] + digits[byte[0] & 15] +
             " does not fit the text's encoding, " + encoding_.name + ": set the option encoding";
  }

  std::unique_ptr<ByteSource> source_;
  Encoding encoding_, recalled_;
  bool detects_ = encoding_ == Encoding::Detect;
  bool started_ = false, ended_ = false, mendsUtf8_ = false;
  std::optional<detail::Transcoder> transcoder_;
  /// Bytes that have been read, and text that is to be given out.
  std::string held_, decoded_;
  std::size_t delivered_ = 0, markBytes_ = 0;
  std::uint64_t bytesRead_ = 0, verbatimBytes_ = UINT64_MAX;
  /// The fault is thrown once the text before it has been given out.
  std::string warning_, fault_;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<TextSource> decodeText(std::unique_ptr<ByteSource> source,
                                       const Encoding& encoding) {
  return std::make_unique<Decoder>(std::move(source), encoding);
}

void checkEncoding(const Encoding& encoding) {
  if (encoding != Encoding::Detect) detail::Transcoder(encoding.name, "UTF-8");
}

}  // namespace weir
