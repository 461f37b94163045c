#include "io/transport/transcoder.h"

#include <cerrno>
#include <cstdint>

#include "weir/core/error.h"

namespace weir::detail {

Transcoder::Transcoder(const std::string& from, const std::string& to)
    : state_(iconv_open(to.c_str(), from.c_str())) {
  if (reinterpret_cast<std::intptr_t>(state_) != -1) return;
  throw UsageError("there is no encoding \"" + (from == "UTF-8" ? to : from) +
                   "\": iconv -l lists the names");
}

bool Transcoder::convert(std::string_view input, std::string& output) {
  held_ += input;
  char* in = held_.data();
  std::size_t inLeft = held_.size();
  int cause = E2BIG;
  while (cause == E2BIG) {
    std::size_t outLeft = 2 * inLeft + 16;
    output.resize(output.size() + outLeft);
    char* out = output.data() + output.size() - outLeft;
    cause = iconv(state_, &in, &inLeft, &out, &outLeft) == SIZE_MAX ? errno : 0;
    output.resize(output.size() - outLeft);
  }
  held_.erase(0, held_.size() - inLeft);
  return cause != EILSEQ;
}

}  // namespace weir::detail
