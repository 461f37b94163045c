#include "io/text/decode.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "io/text/utf8.h"

namespace weir {
namespace {

unsigned byteAt(std::string_view bytes, std::size_t index) {
  return static_cast<unsigned char>(bytes[index]);
}

char32_t fromWindows1252(unsigned byte) {
  // Elsewhere the code page agrees with Unicode.
  constexpr std::u16string_view from0x80 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(from0x80.size() == 32);
  return byte >= 0x80 && byte < 0xA0 ? from0x80[byte - 0x80] : byte;
}

std::size_t asciiPrefix(std::string_view bytes) {
  std::size_t size = 0;
  // Without an early exit within a block, the compiler uses vector instructions.
  constexpr std::size_t blockBytes = 128;
  for (; size + blockBytes <= bytes.size(); size += blockBytes) {
    unsigned char all = 0;
    for (std::size_t i = 0; i < blockBytes; ++i) all |= static_cast<unsigned char>(bytes[size + i]);
    if (all >= 0x80) break;
  }
  while (size < bytes.size() && byteAt(bytes, size) < 0x80) ++size;
  return size;
}

class Decoder final : public TextSource {
 public:
  Decoder(std::unique_ptr<ByteSource> source, Encoding encoding)
      : source_(std::move(source)), encoding_(encoding) {}

  std::string name() const override { return source_->name(); }
  bool live() const override { return source_->live(); }
  void interrupt() override { source_->interrupt(); }

  std::size_t read(std::span<char> into) override {
    while (delivered_ == decoded_.size() && !ended_) {
      decoded_.clear();
      delivered_ = 0;
      std::array<char, 8> spare{};
      if (into.size() < spare.size()) {
        decoded_.insert(0, spare.data(), readInPlace(spare));
      } else if (const std::size_t count = readInPlace(into); count > 0) {
        return count;
      }
    }
    const std::size_t count = decoded_.copy(into.data(), into.size(), delivered_);
    delivered_ += count;
    return count;
  }

  std::string version() override { return source_->version(); }
  Findings findings() const override { return {verbatimBytes_, sawUtf8_}; }

  bool jump(std::uint64_t offset, std::span<char> into, bool sawUtf8) override {
    if (!started_ || ended_ || !source_->seek(markBytes_ + offset)) return false;
    bytesRead_ = markBytes_ + offset + into.size();
    sawUtf8_ = sawUtf8_ || sawUtf8;
    held_.clear();
    delivered_ = decoded_.size();
    for (std::size_t count = 1; count > 0 && !into.empty(); into = into.subspan(count)) {
      count = source_->read(into);
    }
    return true;
  }

 private:
  // Reads once. Returns how many bytes of `buffer` are right as they are; what follows them goes to
  // `decoded_`, and an unfinished character to `held_`.
  std::size_t readInPlace(std::span<char> buffer) {
    const std::size_t held = held_.copy(buffer.data(), held_.size());
    const std::size_t count = source_->read(buffer.subspan(held));
    ended_ = count == 0;
    bytesRead_ += count;
    std::string_view bytes(buffer.data(), held + count);
    if (!started_) {
      if (!ended_ && !showsEncoding(bytes)) return holdStart(bytes);
      bytes.remove_prefix(start(bytes));
      std::memmove(buffer.data(), bytes.data(), bytes.size());
      bytes = {buffer.data(), bytes.size()};
    }
    const std::size_t unchanged = unchangedPrefix(bytes);
    bytes.remove_prefix(unchanged);
    held_ = bytes.substr(isUtf16() ? decodeUtf16(bytes) : decodeBytes(bytes));
    if (isUtf16()) {
      verbatimBytes_ = 0;
    } else if (held_.size() < bytes.size()) {
      verbatimBytes_ = std::min(verbatimBytes_, bytesRead_ - bytes.size() - markBytes_);
    }
    return unchanged;
  }

  static bool showsEncoding(std::string_view first) {
    return first.size() >= 2 && first != "\xEF\xBB";
  }

  // An ASCII byte is the same character whether or not a zero follows, so it need not wait.
  std::size_t holdStart(std::string_view first) {
    held_ = first;
    firstDelivered_ = !isUtf16() && byteAt(first, 0) > 0 && byteAt(first, 0) < 0x80;
    return firstDelivered_ ? 1 : 0;
  }

  // Settles what the first bytes can, and returns how many of them to drop.
  std::size_t start(std::string_view first) {
    started_ = true;
    if (first.starts_with("\xEF\xBB\xBF")) {
      if (encoding_ != Encoding::Utf8) encoding_ = Encoding::Detect;
      sawUtf8_ = true;
      markBytes_ = 3;
      return markBytes_;
    }
    if (first.starts_with("\xFF\xFE") || first.starts_with("\xFE\xFF")) {
      encoding_ = first[0] == '\xFF' ? Encoding::Utf16LittleEndian : Encoding::Utf16BigEndian;
      return 2;
    }
    if (encoding_ == Encoding::Detect && first.size() >= 2 && (first[0] == 0) != (first[1] == 0)) {
      encoding_ = first[1] == 0 ? Encoding::Utf16LittleEndian : Encoding::Utf16BigEndian;
    }
    if (!firstDelivered_) return 0;
    return isUtf16() ? 2 : 1;
  }

  bool isUtf16() const {
    return encoding_ == Encoding::Utf16LittleEndian || encoding_ == Encoding::Utf16BigEndian;
  }

  std::size_t unchangedPrefix(std::string_view bytes) {
    if (encoding_ == Encoding::Utf8) return bytes.size();
    if (isUtf16()) return 0;
    std::size_t size = asciiPrefix(bytes);
    while (encoding_ == Encoding::Detect && size < bytes.size()) {
      const std::size_t length = utf8SequenceLength(bytes.substr(size));
      if (length == 0 || size + length > bytes.size()) break;
      sawUtf8_ = true;
      size += length;
      if (size < bytes.size() && byteAt(bytes, size) < 0x80) {
        size += asciiPrefix(bytes.substr(size));
      }
    }
    return size;
  }

  // `bytes` is empty or starts where `unchangedPrefix` stopped. Returns how many it used.
  std::size_t decodeBytes(std::string_view bytes) {
    std::string_view rest = bytes;
    while (!rest.empty()) {
      if (encoding_ == Encoding::Detect && !ended_ && utf8SequenceLength(rest) > rest.size()) break;
      if (!sawUtf8_) encoding_ = Encoding::Windows1252;
      appendUtf8(decoded_, fromWindows1252(byteAt(rest, 0)));
      const std::size_t unchanged = unchangedPrefix(rest.substr(1));
      decoded_ += rest.substr(1, unchanged);
      rest.remove_prefix(1 + unchanged);
    }
    return bytes.size() - rest.size();
  }

  std::size_t decodeUtf16(std::string_view bytes) {
    const std::size_t high = encoding_ == Encoding::Utf16LittleEndian ? 1 : 0;
    const auto unitAt = [&](std::size_t index) -> char32_t {
      return (byteAt(bytes, index + high) << 8) | byteAt(bytes, index + 1 - high);
    };
    std::size_t used = 0;
    for (; used + 2 <= bytes.size(); used += 2) {
      char32_t code = unitAt(used);
      if ((code & 0xFC00) == 0xD800) {
        if (used + 4 > bytes.size()) break;
        if (const char32_t low = unitAt(used + 2); (low & 0xFC00) == 0xDC00) {
          code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
          used += 2;
        }
      }
      appendUtf8(decoded_, code >= 0xD800 && code < 0xE000 ? replacementCharacter : code);
    }
    if (ended_ && used < bytes.size()) appendUtf8(decoded_, replacementCharacter);
    return used;
  }

  std::unique_ptr<ByteSource> source_;
  Encoding encoding_;
  bool started_ = false, firstDelivered_ = false, sawUtf8_ = false, ended_ = false;
  std::string held_, decoded_;
  std::size_t delivered_ = 0;
  /// Of UTF-8's byte order mark.
  std::size_t markBytes_ = 0;
  std::uint64_t bytesRead_ = 0, verbatimBytes_ = UINT64_MAX;
};

}  // namespace

std::unique_ptr<TextSource> decodeText(std::unique_ptr<ByteSource> source, Encoding encoding) {
  return std::make_unique<Decoder>(std::move(source), encoding);
}

}  // namespace weir
