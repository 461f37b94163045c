#include "io/json/line_cutter.h"

namespace weir::detail {
namespace {

// Large enough to make a hand-over cheap, small enough for the second-level cache.
constexpr std::size_t pieceBytes = std::size_t{256} << 10;
constexpr std::size_t npos = std::string_view::npos;

}  // namespace

LineCutter::LineCutter(TextInput& input, std::size_t lineBytesMax)
    : input_(input), lineBytesMax_(lineBytesMax) {}

void LineCutter::forward(const TextPosition& position) {
  TextBuffer ahead;
  input_.forward(ahead);
  ahead_ = ahead.text();
  position_ = {position.line, position.beforeFirstRecord};
}

bool LineCutter::cut(TextBuffer& piece) {
  piece.clear();
  piece.append(ahead_);
  std::size_t size = fill(piece);
  if (size == 0) {
    input_.throwIfFailed();
    size = piece.text().size();
    input_.stop();
  }
  ahead_ = piece.text().substr(size);
  piece.truncate(size);
  input_.take(piece.text());
  advance(piece.text());
  return size > 0;
}

/// Returns the size of the whole lines in `piece`.
std::size_t LineCutter::fill(TextBuffer& piece) {
  std::size_t whole = piece.text().rfind('\n') + 1;
  while (!input_.ended()) {
    const std::size_t size = piece.text().size();
    if (whole > 0 && (size >= pieceBytes || input_.live())) break;
    // The last byte may be the CR of a line end.
    if (size > whole && size - whole - 1 > lineBytesMax_) break;
    const std::string_view more = input_.readInto(piece, pieceBytes);
    // The search from the front is the faster way through the middle of a long line.
    if (more.find('\n') != npos) whole = size + more.rfind('\n') + 1;
  }
  return whole;
}

void LineCutter::advance(std::string_view lines) {
  if (lines.find_first_not_of(" \t\r\n") != npos) position_.beforeFirstRecord = false;
  for (std::size_t end = lines.find('\n'); end != npos; end = lines.find('\n', end + 1)) {
    ++position_.line;
  }
}

}  // namespace weir::detail
