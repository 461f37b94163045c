#include "weir/core/checkpoint.h"

#include <algorithm>
#include <ranges>

#include "core/evolution.h"

namespace weir {

using detail::throwDamagedValue;
using detail::TypeWords;

void detail::throwDamagedValue() {
  throw StateError("the checkpoint is damaged: it ends within a value, or holds an impossible one");
}

void Checkpoint::rewind() {
  position_ = 0;
  read_.clear();
}

// A type is 0 followed by its description, or the number of an earlier one, from 1.
void Checkpoint::writeType(Spell type) {
  const auto known = std::find(written_.begin(), written_.end(), type);
  if (known != written_.end()) return writeCount(known - written_.begin() + 1);
  if (isFromBytes_) throw UsageError("a checkpoint that was made from bytes can only be read");
  written_.push_back(type);
  writeCount(0);
  write(TypeWords::of(type));
}

detail::ReadType& Checkpoint::readType() {
  std::uint64_t number = readNumber();
  if (number == 0) {
    read(read_.emplace_back().description);
    read_.back().end = position_;
    number = read_.size();
  }
  if (number > read_.size()) throwDamagedValue();
  return read_[number - 1];
}

bool Checkpoint::hasNext(Spell type) {
  if (atEnd()) return false;
  const std::size_t start = position_, typesBefore = read_.size();
  const bool matches = readType().description == TypeWords::of(type);
  position_ = start;
  read_.resize(typesBefore);
  return matches;
}

Checkpoint& Checkpoint::expectType(Spell type) {
  using detail::Evolution;
  if (atEnd())
    throw StateError("expected " + TypeWords::of(type) + ", but the checkpoint has no more values");
  const std::size_t start = position_, typesBefore = read_.size();
  try {
    detail::ReadType& found = readType();
    if (found.matched != type) {
      const std::string description = TypeWords::of(type);
      std::shared_ptr<const detail::Conversion> conversion;
      if (found.description != description) {
        conversion = std::make_shared<const detail::Conversion>(
            found.description,
            detail::Conversion::Target{description, type, Evolution::of(*this).keys});
        Evolution::of(*this).note(conversion->change());
      }
      found.conversion = std::move(conversion);
      found.matched = type;
    }
    return found.conversion ? Evolution::of(*this).convert(*this, *found.conversion) : *this;
  } catch (const StateError&) {
    position_ = start;
    read_.resize(typesBefore);
    throw;
  }
}

void Checkpoint::delimit(std::size_t start) { detail::delimitCustom(bytes_, start); }

void Checkpoint::writeBytes(const void* data, std::size_t size) {
  bytes_.append(static_cast<const char*>(data), size);
}

void Checkpoint::writeText(const std::string& text) {
  writeCount(text.size());
  bytes_ += text;
}

void Checkpoint::readText(std::string& text) {
  const std::size_t size = readCount();
  text.assign(consume(size), size);
}

void detail::appendCount(std::string& bytes, std::uint64_t count) {
  for (; count >= 0x80; count >>= 7) bytes += static_cast<char>(count | 0x80);
  bytes += static_cast<char>(count);
}

std::uint64_t detail::takeCount(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
  throwDamagedValue();
}

void Checkpoint::writeCount(std::uint64_t count) { detail::appendCount(bytes_, count); }

void Checkpoint::sortElements(const std::vector<std::size_t>& starts) {
  // A type that saves itself is spelled out in the first element that has it.
  if (starts.size() < 2 || !written_.empty()) return;
  std::vector<std::string> elements;
  for (const std::size_t start : starts | std::views::reverse) {
    elements.push_back(bytes_.substr(start));
    bytes_.resize(start);
  }
  std::ranges::sort(elements);
  for (const std::string& element : elements) bytes_ += element;
}

std::uint64_t Checkpoint::readNumber() {
  std::string_view rest(bytes_.data() + position_, bytes_.size() - position_);
  const std::uint64_t number = detail::takeCount(rest);
  position_ = bytes_.size() - rest.size();
  return number;
}

void detail::Bare::start(Checkpoint& scratch, std::string_view bytes) {
  bytes.empty() ? scratch.bytes_.clear() : void(scratch.bytes_ = bytes);
  scratch.isFromBytes_ = scratch.isCanonical_ = false;
  scratch.written_.clear();
  scratch.rewind();
}

std::size_t Checkpoint::readCount() {
  const std::uint64_t count = readNumber();
  if (count > bytes_.size() - position_) throwDamagedValue();
  return count;
}

bool Checkpoint::readFlag() {
  const char byte = *consume(1);
  if (byte != 0 && byte != 1) throwDamagedValue();
  return byte == 1;
}

std::string_view Checkpoint::readPacked(std::size_t rowType) {
  const detail::RowType& type = rows_[rowType];
  const std::unique_ptr<void, void (*)(void*)> row(type.create(), type.destroy);
  const std::size_t start = position_;
  // The row was written by itself, so it numbers the types in it from 1.
  std::vector<detail::ReadType> outer = std::exchange(read_, {});
  type.read(*this, row.get());
  read_ = std::move(outer);
  return std::string_view(bytes_).substr(start, position_ - start);
}

void detail::checkLoaded(bool sound) {
  if (!sound) throw StateError("the checkpoint is damaged: it holds an impossible state");
}

void detail::checkLoadedCount(std::int64_t count) {
  checkLoaded(count >= 0 && count < std::int64_t{1} << 60);
}

void detail::throwUnsavable() {
  throw UsageError(
      "the state cannot be saved: give a WEIR_FIELDS list to each struct in it, be it a key, a "
      "stored tuple, or the State of an aggregate or trigger");
}

}  // namespace weir
