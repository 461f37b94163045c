#include "core/conversion.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace weir::detail {
namespace {

template <class T>
void appendNumber(std::string& bytes, T value, std::size_t size) {
  bytes.append(size, '\0');
  std::memcpy(&bytes[bytes.size() - size], &value, std::min(size, sizeof value));
}

void appendReal(std::string& bytes, long double value, std::size_t size) {
  if (size == sizeof(float)) return appendNumber(bytes, static_cast<float>(value), size);
  if (size == sizeof(double)) return appendNumber(bytes, static_cast<double>(value), size);
  appendNumber(bytes, value, size);
}

__int128_t greatestOf(const TypeNode& number) {
  const std::size_t digits = 8 * number.bytes - (number.is(TypeNode::Kind::Signed) ? 1 : 0);
  return static_cast<__int128_t>((__uint128_t{1} << digits) - 1);
}

/// The greatest and the least count of ticks stand for "never" and "always", and so stay that.
__int128_t inFinerTicks(__int128_t ticks, const TypeNode& from, const TypeNode& to) {
  const __int128_t greatest = greatestOf(to.parts[0]), least = -greatest - 1;
  if (ticks == greatestOf(from.parts[0])) return greatest;
  if (ticks == -greatestOf(from.parts[0]) - 1) return least;
  __int128_t result = 0;
  if (__builtin_mul_overflow(ticks, ticksIn(from, to), &result) || result > greatest ||
      result < least) {
    throw ChangedType((to.name.empty() ? "a saved value" : "a saved \"" + to.name + '"') +
                      " does not fit in " + to.text);
  }
  return result;
}

/// For a number, an enum, a duration or a time.
void convertNumber(const TypeNode& from, const TypeNode& to, ValueReader& in, std::string& bytes) {
  const TypeNode &before = from.isNumber() ? from : from.parts[0],
                 &now = to.isNumber() ? to : to.parts[0];
  if (now.is(TypeNode::Kind::Float)) {
    const auto factor = static_cast<long double>(ticksIn(from, to));
    return appendReal(bytes, in.real(before) * factor, now.bytes);
  }
  const __int128_t value = in.integer(before);
  const bool hasTicks = to.is(TypeNode::Kind::Duration) || to.is(TypeNode::Kind::Time);
  appendNumber(bytes, hasTicks ? inFinerTicks(value, from, to) : value, now.bytes);
}

void appendZero(std::string& bytes, const TypeNode& type) {
  if (type.parts.empty() || type.is(TypeNode::Kind::Optional) || type.is(TypeNode::Kind::List)) {
    bytes.append(std::max<std::size_t>(type.bytes, 1), '\0');
  } else {
    for (const TypeNode& part : type.parts) appendZero(bytes, part);
  }
}

}  // namespace

Conversion::Conversion(std::string_view saved, const Target& target)
    : from_(saved), to_(target.description, target.spell, target.keys) {
  compareTypes(from_.root(), to_.root(), {}, change_);
  if (change_.isRefused) {
    throw ChangedType("expected " + to_.root().text + ", but the checkpoint has " +
                      from_.root().text + (change_.reason.empty() ? "" : ": " + change_.reason));
  }
  if (change_.added.empty()) return;
  if (!target.initial.empty()) {
    ValueReader value(target.initial);
    learn(to_.root(), value);
  }
  learnBlanks(to_.root());
}

/// What a struct says of its members' members holds, and not what their own types say.
void Conversion::learn(const TypeNode& type, ValueReader& value) {
  if (!type.is(TypeNode::Kind::Struct)) return;
  for (const TypeNode& member : type.parts) {
    const std::size_t start = value.position();
    learn(member, value);
    value.seek(start);
    ValueWriter own;
    own.copy(value, member);
    initial_[&member] = std::move(own.bytes);
  }
}

void Conversion::learnBlanks(const TypeNode& type) {
  if (type.blank != nullptr && type.hasNames() && !initial_.contains(type.parts.data())) {
    Checkpoint scratch;
    ValueReader value(type.blank(scratch));
    learn(type, value);
  }
  for (const TypeNode& part : type.parts) learnBlanks(part);
}

void Conversion::apply(ValueReader& in, ValueWriter& out) const {
  convert(from_.root(), to_.root(), in, out);
}

void Conversion::convert(const TypeNode& from, const TypeNode& to, ValueReader& in,
                         ValueWriter& out) const {
  using enum TypeNode::Kind;
  const ValueReader::Level level(in);
  if (to.is(Optional) && !from.is(Optional)) {
    out.bytes += '\1';
    convert(from, to.parts[0], in, out);
  } else if (from.is(Recursive)) {
    convert(*from.target, *to.target, in, out);
  } else if (from.text == to.text && (from.isPlain || from.parts.empty())) {
    out.copy(in, from);
  } else if (from.is(Optional) || from.is(List)) {
    const std::size_t count = from.is(List) ? in.count() : in.flag();
    appendCount(out.bytes, count);
    for (std::size_t i = 0; i < count; ++i) convert(from.parts[0], to.parts[0], in, out);
  } else if (to.hasNames()) {
    convertMembers(from, to, in, out);
  } else if (to.is(Struct)) {
    for (std::size_t i = 0; i < to.parts.size(); ++i) convert(from.parts[i], to.parts[i], in, out);
  } else {
    convertNumber(from, to, in, out.bytes);
  }
}

void Conversion::convertMembers(const TypeNode& from, const TypeNode& to, ValueReader& in,
                                ValueWriter& out) const {
  std::vector<std::size_t> starts;
  starts.reserve(from.parts.size());
  for (const TypeNode& member : from.parts) {
    starts.push_back(in.position());
    in.skip(member);
  }
  if (from.parts.empty()) in.skip(from);
  const std::size_t end = in.position();
  for (const TypeNode& member : to.parts) {
    if (const TypeNode* before = from.find(member.name)) {
      in.seek(starts[before - from.parts.data()]);
      convert(*before, member, in, out);
    } else {
      addMember(to, member, out);
    }
  }
  in.seek(end);
}

void Conversion::addMember(const TypeNode& owner, const TypeNode& member, ValueWriter& out) const {
  if (const auto found = initial_.find(&member); found != initial_.end()) {
    ValueReader value(found->second);
    out.copy(value, member);
  } else if (owner.spell == nullptr) {
    appendZero(out.bytes, member);
  } else {
    throw ChangedType('"' + member.name + "\" is new, and its struct has no default constructor");
  }
}

}  // namespace weir::detail
