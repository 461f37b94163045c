#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace weir::detail {

/// Turns a stream of text from one character set into another, by the names that `iconv -l` lists.
class Transcoder {
 public:
  /// Throws `UsageError` for an unknown name.
  Transcoder(const std::string& from, const std::string& to);
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() { iconv_close(state_); }

  /// Appends to `output`, and keeps an unfinished character for the next call. False at bytes that
  /// are no character of the first set, or one that the second lacks.
  bool convert(std::string_view input, std::string& output);

  /// Before any `convert`, for output that continues a file: omits the byte order mark.
  void skipPreamble() {
    std::string unwanted;
    convert("\n", unwanted);
  }

  bool withinCharacter() const { return !held_.empty(); }

  /// After `convert` has failed: removes the first `size` of the bytes that it stopped at.
  std::string takeRefused(std::size_t size) {
    std::string refused = held_.substr(0, size);
    held_.erase(0, size);
    return refused;
  }

 private:
  iconv_t state_;
  std::string held_;
};

}  // namespace weir::detail
