#include "core/saved_values.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace weir::detail {
namespace {

template <class T>
T numberIn(std::string_view bytes) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

}  // namespace

ValueReader::Level::Level(ValueReader& reader) : reader_(reader) {
  constexpr int depthMax = 3000;
  if (reader.depth_ == depthMax) throw StateError("the checkpoint has a value that is too deep");
  ++reader.depth_;
}

std::string_view ValueReader::take(std::size_t size) {
  checkLoaded(size <= bytes_.size() - position_);
  return bytes_.substr(std::exchange(position_, position_ + size), size);
}

std::uint64_t ValueReader::number() {
  std::string_view rest = bytes_.substr(position_);
  const std::uint64_t value = takeCount(rest);
  position_ = bytes_.size() - rest.size();
  return value;
}

bool ValueReader::flag() {
  const char byte = take(1)[0];
  checkLoaded(byte == 0 || byte == 1);
  return byte == 1;
}

std::size_t ValueReader::count() {
  const std::uint64_t value = number();
  checkLoaded(value <= bytes_.size() - position_);
  return value;
}

__int128_t ValueReader::integer(const TypeNode& number) {
  if (number.is(TypeNode::Kind::Bool)) return flag() ? 1 : 0;
  const auto value = numberIn<__int128_t>(take(number.bytes));
  const std::size_t unused = number.is(TypeNode::Kind::Signed) ? 128 - 8 * number.bytes : 0;
  return value << unused >> unused;
}

long double ValueReader::real(const TypeNode& number) {
  if (!number.is(TypeNode::Kind::Float)) return static_cast<long double>(integer(number));
  const std::string_view bytes = take(number.bytes);
  if (bytes.size() == sizeof(float)) return numberIn<float>(bytes);
  return bytes.size() == sizeof(double) ? numberIn<double>(bytes) : numberIn<long double>(bytes);
}

const TypeNode& ValueReader::type() {
  std::vector<ReadType>& types = *types_;
  std::uint64_t index = number();
  if (index == 0) {
    const std::string_view description = text();
    // After a `seek`, it may have been here before.
    index = std::ranges::lower_bound(types, position_, {}, &ReadType::end) - types.begin() + 1;
    if (index > types.size()) types.push_back({std::string(description), position_});
  }
  checkLoaded(index <= types.size());
  ReadType& found = types[index - 1];
  if (!found.tree) found.tree = std::make_shared<const TypeTree>(found.description);
  return found.tree->root();
}

std::size_t ValueReader::enterCustom() {
  const std::uint64_t length = number();
  if (length == 0) {
    throw StateError(
        "version 1 of the format does not show where a member with its own << ends; let the "
        "unchanged job make one more checkpoint first");
  }
  checkLoaded(length - 1 <= bytes_.size() - position_);
  return position_ + (length - 1);
}

std::string_view ValueReader::skip(const TypeNode& node) {
  using enum TypeNode::Kind;
  const Level level(*this);
  const std::size_t start = position_;
  if (node.is(Bool)) {
    flag();
  } else if (node.isNumber()) {
    take(node.bytes);
  } else if (node.is(String)) {
    text();
  } else if (node.is(Optional) || node.is(List)) {
    for (std::size_t left = node.is(List) ? count() : flag(); left > 0; --left) skip(node.parts[0]);
  } else if (node.is(Recursive)) {
    skip(*node.target);
  } else if (node.is(Custom)) {
    const std::size_t end = enterCustom();
    while (position_ < end) skip(type());
    checkLoaded(position_ == end);
  } else {
    for (const TypeNode& part : node.parts) skip(part);
    if (node.parts.empty()) count();
  }
  return bytes_.substr(start, position_ - start);
}

void ValueWriter::type(const std::string& description) {
  const auto known = std::ranges::find(types_, description);
  if (known != types_.end()) return appendCount(bytes, known - types_.begin() + 1);
  types_.push_back(description);
  appendCount(bytes, 0);
  appendCount(bytes, description.size());
  bytes += description;
}

void ValueWriter::copy(ValueReader& in, const TypeNode& node) {
  using enum TypeNode::Kind;
  const ValueReader::Level level(in);
  if (node.is(Recursive)) {
    copy(in, *node.target);
  } else if (node.is(Custom)) {
    const std::size_t end = in.enterCustom(), start = bytes.size();
    while (in.position() < end) {
      const TypeNode& inner = in.type();
      type(inner.text);
      copy(in, inner);
    }
    checkLoaded(in.position() == end);
    delimitCustom(bytes, start);
  } else if (node.isPlain || node.parts.empty()) {
    bytes += in.skip(node);
  } else if (node.is(Optional) || node.is(List)) {
    const std::size_t count = node.is(List) ? in.count() : in.flag();
    appendCount(bytes, count);
    for (std::size_t i = 0; i < count; ++i) copy(in, node.parts[0]);
  } else {
    for (const TypeNode& part : node.parts) copy(in, part);
  }
}

// The length is saved as one more, since version 1 of the format has 0 here.
void delimitCustom(std::string& bytes, std::size_t start) {
  std::string length;
  appendCount(length, bytes.size() - start + 1);
  bytes.insert(start, length);
}

}  // namespace weir::detail
