#include "core/type_tree.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <set>

namespace weir::detail {
namespace {

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  bool parse(TypeNode& node, int depth) {
    constexpr int depthMax = 500;
    const std::string_view start = rest_;
    if (depth > depthMax || !parseKind(node, depth + 1)) return false;
    node.text = start.substr(0, start.size() - rest_.size());
    return true;
  }

 private:
  using enum TypeNode::Kind;

  bool parseKind(TypeNode& node, int depth) {
    const auto starts = [&](std::string_view word, TypeNode::Kind kind) {
      node.kind = kind;
      return skip(word);
    };
    const auto inner = [&] { return parse(node.parts.emplace_back(), depth); };
    if (starts("bool", Bool) || starts("string", String) || starts("custom", Custom) ||
        starts("recursive", Recursive))
      return true;
    if (starts("optional<", Optional) || starts("list<", List)) return inner() && skip(">");
    if (starts("{", Struct)) return parseMembers(node, depth);
    if (starts("enum ", Enum))
      return inner() && (node.parts[0].isNumber() || node.parts[0].is(Bool));
    const bool isTime = skip("time in ");
    TypeNode number;
    if (!parseNumber(number)) return false;
    if (!skip(" of ")) {
      number.name = std::move(node.name);
      node = std::move(number);
      return !isTime;
    }
    node.kind = isTime ? Time : Duration;
    node.parts.push_back(std::move(number));
    return parsePositive(node.numerator) && skip("/") && parsePositive(node.denominator) &&
           skip(" s");
  }

  bool parseMembers(TypeNode& node, int depth) {
    if (skip("}")) return true;
    do {
      TypeNode& member = node.parts.emplace_back();
      const std::size_t end = std::min(rest_.find_first_of("{}<>,: "), rest_.size());
      if (rest_.substr(end).starts_with(": ")) {
        member.name = rest_.substr(0, end);
        rest_.remove_prefix(end + 2);
      }
      if (member.name.empty() == node.hasNames() || !parse(member, depth)) return false;
    } while (skip(", "));
    return skip("}");
  }

  bool parseNumber(TypeNode& node) {
    const std::string_view start = rest_;
    node.kind = skip("int") ? Signed : skip("uint") ? Unsigned : skip("float") ? Float : Foreign;
    std::int64_t bits = 0;
    if (node.is(Foreign) || !parsePositive(bits)) return false;
    node.bytes = static_cast<std::size_t>(bits) / 8;
    node.text = start.substr(0, start.size() - rest_.size());
    return std::has_single_bit(static_cast<std::uint64_t>(bits)) &&
           bits >= (node.is(Float) ? 32 : 8) && bits <= (node.is(Unsigned) ? 64 : 128);
  }

  bool parsePositive(std::int64_t& value) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(end - rest_.data());
    return error == std::errc() && value > 0;
  }

  bool skip(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::string_view rest_;
};

/// Adds to a tree what its text does not say.
class TypeLinker {
 public:
  TypeLinker() = default;

  TypeLinker(const Spelling& own, std::span<const TypeWords::Spell> keys) {
    const TypeWords words(own);
    notes_ = words.notes();
    for (const auto& some : {keys, std::span(words.keys())}) {
      for (const TypeWords::Spell key : some) {
        const TypeWords ofKey(key);
        for (const TypeWords::Note& note : ofKey.notes()) keys_.insert(note.spell);
      }
    }
  }

  void link(TypeNode& node) {
    using enum TypeNode::Kind;
    if ((node.is(Struct) || node.is(Recursive)) && next_ < notes_.size()) {
      node.spell = notes_[next_].spell;
      node.blank = notes_[next_++].blank;
      node.isKey = keys_.contains(node.spell);
    }
    if (node.is(Recursive)) node.target = targetOf(node);
    outer_.push_back(&node);
    for (TypeNode& part : node.parts) link(part);
    outer_.pop_back();
    node.isPlain = !node.is(Custom) && !node.is(Recursive) &&
                   std::ranges::all_of(node.parts, &TypeNode::isPlain);
  }

 private:
  /// The text does not say which struct it is, so a saved type is taken to mean the nearest.
  const TypeNode* targetOf(const TypeNode& node) const {
    const auto found = std::find_if(outer_.rbegin(), outer_.rend(), [&](const TypeNode* outer) {
      return node.spell != nullptr ? outer->spell == node.spell : outer->hasNames();
    });
    checkLoaded(found != outer_.rend());
    return *found;
  }

  std::vector<TypeWords::Note> notes_;
  std::size_t next_ = 0;
  std::set<TypeWords::Spell> keys_;
  std::vector<const TypeNode*> outer_;
};

}  // namespace

const TypeNode* TypeNode::find(std::string_view member) const {
  const auto found = std::ranges::find(parts, member, &TypeNode::name);
  return found == parts.end() ? nullptr : &*found;
}

std::optional<TypeNode> takeType(std::string_view& text) {
  TypeParser parser(text);
  TypeNode node;
  if (!parser.parse(node, 0)) return std::nullopt;
  text = parser.rest();
  return node;
}

TypeTree::TypeTree(std::string_view description, const Spelling& own,
                   std::span<const TypeWords::Spell> keys) {
  std::optional<TypeNode> parsed = takeType(description);
  if (!parsed || !description.empty())
    throw StateError("the checkpoint is damaged: it describes an impossible type");
  root_ = std::move(*parsed);
  if (own.spell == nullptr) {
    TypeLinker().link(root_);
  } else {
    TypeLinker(own, keys).link(root_.text == TypeWords::of(own) ? root_ : root_.parts.back());
  }
}

}  // namespace weir::detail
