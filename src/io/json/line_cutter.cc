#include "io/json/line_cutter.h"

#include <utility>

#include "weir/core/error.h"

namespace weir::detail {
namespace {

// Large enough to make a hand-over cheap, small enough for the second-level cache.
constexpr std::size_t pieceBytes = std::size_t{256} << 10;
constexpr std::size_t npos = std::string_view::npos;

}  // namespace

LineCutter::LineCutter(std::unique_ptr<ByteSource> source, std::size_t lineBytesMax)
    : source_(std::move(source)), lineBytesMax_(lineBytesMax) {}

bool LineCutter::cut(TextBuffer& piece) {
  piece.clear();
  piece.append(unfinished_);
  std::size_t size = fill(piece);
  if (size == 0) {
    if (failure_) std::rethrow_exception(failure_);
    size = piece.text().size();
    ended_ = true;
  }
  unfinished_ = piece.text().substr(size);
  piece.truncate(size);
  advance(piece.text());
  return size > 0;
}

/// Returns the size of the whole lines in `piece`.
std::size_t LineCutter::fill(TextBuffer& piece) {
  std::size_t whole = 0;
  while (!ended_) {
    const std::size_t size = piece.text().size();
    if (whole > 0 && (size >= pieceBytes || source_->live())) break;
    // The last byte may be the CR of a line end.
    if (size > whole && size - whole - 1 > lineBytesMax_) break;
    const std::string_view more = readMore(piece);
    // The search from the front is the faster way through the middle of a long line.
    if (more.find('\n') != npos) whole = size + more.rfind('\n') + 1;
  }
  return whole;
}

std::string_view LineCutter::readMore(TextBuffer& piece) {
  const std::span<char> room = piece.room(pieceBytes - piece.text().size() % pieceBytes);
  std::size_t count = 0;
  try {
    count = source_->read(room);
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  piece.grow(count);
  ended_ = count == 0;
  return {room.data(), count};
}

void LineCutter::advance(std::string_view lines) {
  if (lines.find_first_not_of(" \t\r\n") != npos) position_.beforeFirstRecord = false;
  for (std::size_t end = lines.find('\n'); end != npos; end = lines.find('\n', end + 1)) {
    ++position_.line;
  }
}

}  // namespace weir::detail
