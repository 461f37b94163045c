#include "io/text/text_input.h"

#include <algorithm>
#include <utility>

#include "io/text/problem.h"

namespace weir {
namespace {

constexpr std::size_t forwardBytes = std::size_t{64} << 10;

bool endsLine(char c) { return c == '\n' || c == '\r'; }

}  // namespace

TextInput::TextInput(std::unique_ptr<ByteSource> source, Encoding encoding)
    : source_(decodeText(std::move(source), encoding)),
      name_(source_->name()),
      encoding_(std::move(encoding)) {}

std::string TextInput::version() {
  const std::string ofBytes = source_->version();
  // The commonest encodings go by their numbers.
  std::string encoding = encoding_.name;
  for (int number = Encoding::Detect; number <= Encoding::Windows1252; ++number) {
    if (encoding_ == static_cast<Encoding::Common>(number)) encoding = std::to_string(number);
  }
  return ofBytes.empty() ? "" : ofBytes + " " + encoding;
}

void TextInput::passWarningTo(std::vector<std::string>& warnings) {
  if (std::string warning = source_->takeWarning(); !warning.empty())
    warnings.push_back(std::move(warning));
}

std::string_view TextInput::readInto(TextBuffer& buffer, std::size_t stepBytes) {
  if (ended_) return {};
  const std::span<char> room = buffer.room(stepBytes - buffer.text().size() % stepBytes);
  std::size_t count = 0;
  try {
    count = source_->read(room);
  } catch (const Error&) {
    failure_ = std::current_exception();
  }
  buffer.grow(count);
  ended_ = count == 0;
  return {room.data(), count};
}

void TextInput::throwIfFailed(std::uint64_t line) const {
  if (!failure_) return;
  if (line > 0 && !source_->fault().empty()) throw errorAt(name_, line, source_->fault());
  std::rethrow_exception(failure_);
}

std::optional<TextPosition> TextInput::expect(const std::string& position, TextFormat format) {
  keepsTrail_ = true;
  trail_.version = version();
  if (position.empty()) return std::nullopt;
  expected_ = TextPosition::load(position);
  if (!expected_ || expected_->format != format) {
    throw StateError("cannot resume " + name_ + ": the saved position is not one in " +
                     (format == TextFormat::Csv    ? "CSV"
                      : format == TextFormat::Json ? "JSON"
                                                   : "a log"));
  }
  source_->recall(expected_->detected, expected_->verbatim);
  return expected_;
}

bool TextInput::unchanged() const {
  return expected_ && !trail_.version.empty() && trail_.version == expected_->version;
}

void TextInput::take(std::string_view text) {
  if (!keepsTrail_ || text.empty()) return;
  afterLineEnd_ = endsLine(text.back());
  if (expected_ && trail_.offset < expected_->offset &&
      trail_.offset + text.size() >= expected_->offset) {
    const std::size_t size = expected_->offset - trail_.offset;
    trail_.add(text.substr(0, size));
    checkHash();
    text.remove_prefix(size);
  }
  trail_.add(text);
}

TextTrail TextInput::trail() const {
  TextTrail trail = trail_;
  trail.findings = findings();
  return trail;
}

void TextInput::forward(TextBuffer& ahead) {
  const std::uint64_t offset = expected_->offset;
  if (passedExpected()) refuse("is within what the options now take for its header");
  // The first bytes say whether the file is compressed, or has a byte order mark.
  if (ahead.text().empty()) readInto(ahead, forwardBytes);
  jumpIfUnchanged(ahead);
  while (trail_.offset < offset) {
    if (ahead.text().empty()) {
      ahead.clear();
      if (readInto(ahead, forwardBytes).empty()) refuseShortText();
    }
    const std::string_view passed = ahead.text().substr(0, offset - trail_.offset);
    take(passed);
    ahead.removePrefix(passed.size());
  }
  if (ahead.text().empty()) readInto(ahead, forwardBytes);
  // A record of JSON that does not fill a line has ended with its brace.
  if (!afterLineEnd_ && !expected_->nesting && !ahead.text().empty() &&
      !endsLine(ahead.text().front())) {
    refuse("has grown longer since it was read");
  }
}

void TextInput::jumpIfUnchanged(TextBuffer& ahead) {
  const TextPosition& goal = *expected_;
  const std::uint64_t block = goal.offset - goal.offset % TextTrail::blockBytes;
  if (!unchanged() || !goal.verbatim || block <= trail_.offset + ahead.text().size()) return;
  std::string rest(goal.offset - block, '\0');
  if (ended_ || !source_->jump(block, rest)) return;
  ahead.clear();
  trail_.offset = goal.offset;
  trail_.blocksHash = goal.blocksHash;
  trail_.rest = std::move(rest);
  afterLineEnd_ = true;
  checkHash();
}

void TextInput::checkHash() const {
  if (trail_.hash() != expected_->hash) refuse("or one before it has changed since it was read");
}

void TextInput::refuse(const std::string& what) const {
  throw StateError("cannot resume " + name_ + ": the job had come to line " +
                   std::to_string(expected_->line) + ", and that line " + what);
}

void TextInput::refuseShortText() const {
  try {
    throwIfFailed();
  } catch (const DataError& damage) {
    refuse(std::string("can no longer be reached: ") + damage.what());
  }
  refuse("is no longer reached: the file has been truncated or replaced");
}

}  // namespace weir
