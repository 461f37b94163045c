#include "core/type_change.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace weir::detail {
namespace {

/// The bits that the magnitude of a whole number may have in this type.
std::size_t digitsOf(const TypeNode& number) {
  if (!number.is(TypeNode::Kind::Float))
    return 8 * number.bytes - (number.is(TypeNode::Kind::Signed) ? 1 : 0);
  return number.bytes == sizeof(float)    ? std::numeric_limits<float>::digits
         : number.bytes == sizeof(double) ? std::numeric_limits<double>::digits
                                          : std::numeric_limits<long double>::digits;
}

bool holdsEvery(const TypeNode& from, const TypeNode& to) {
  using enum TypeNode::Kind;
  if (!from.isNumber() || !to.isNumber()) return from.kind == to.kind;
  if ((from.is(Float) && !to.is(Float)) || (from.is(Signed) && to.is(Unsigned))) return false;
  return digitsOf(from) <= digitsOf(to);
}

std::string quotedNames(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "\"" : ", \"") + name + '"';
  return text;
}

class TypeComparison {
 public:
  explicit TypeComparison(TypeChange& change) : change_(change) {}

  void compare(TypeNode& from, const TypeNode& to, const std::string& path) {
    if (to.is(Optional) && !from.is(Optional)) return compare(from, to.parts[0], path);
    outer_.emplace_back(&from, &to);
    if (!fits(from, to, path)) {
      change_.refuse(path.empty()
                         ? ""
                         : '"' + path + "\" was " + from.text + ", and cannot become " + to.text);
    }
    outer_.pop_back();
  }

 private:
  using enum TypeNode::Kind;

  bool fits(TypeNode& from, const TypeNode& to, const std::string& path) {
    if (!holdsEvery(from, to) || from.label != to.label) return false;
    if (from.is(Enum) || from.is(Duration) || from.is(Time))
      return holdsEvery(from.parts[0], to.parts[0]) && ticksIn(from, to) != 0;
    if (from.is(Recursive)) {
      for (const auto& [before, now] : outer_) {
        if (now == to.target) from.target = before;
      }
    }
    if ((from.hasNames() || from.parts.empty()) && (to.hasNames() || to.parts.empty())) {
      compareMembers(from, to, path);
      return true;
    }
    if (from.hasNames() || to.hasNames() || from.parts.size() != to.parts.size()) return false;
    for (std::size_t i = 0; i < to.parts.size(); ++i) compare(from.parts[i], to.parts[i], path);
    return true;
  }

  void compareMembers(TypeNode& from, const TypeNode& to, const std::string& path) {
    std::vector<std::string> dropped;
    for (TypeNode& member : from.parts) {
      if (const TypeNode* now = to.find(member.name)) {
        compare(member, *now, pathOf(path, member));
      } else {
        dropped.push_back(pathOf(path, member));
      }
    }
    for (const TypeNode& member : to.parts) {
      if (from.find(member.name) == nullptr) change_.added.push_back(pathOf(path, member));
    }
    if (dropped.empty()) return;
    if (to.isKey) {
      change_.refuse("a key cannot lose " + quotedNames(dropped) + ", since keys would merge");
    } else if (dropped.size() == from.parts.size()) {
      change_.refuse("a struct cannot lose all its members: " + quotedNames(dropped));
    }
    change_.dropped.insert(change_.dropped.end(), dropped.begin(), dropped.end());
  }

  TypeChange& change_;
  std::vector<std::pair<const TypeNode*, const TypeNode*>> outer_;
};

}  // namespace

void TypeChange::refuse(const std::string& why) {
  isRefused = true;
  if (reason.empty()) reason = why;
}

std::string TypeChange::lack() const {
  return "tuples that waited at the checkpoint were read without " + quotedNames(added) +
         ", and go on with the default";
}

std::string TypeChange::loss() const {
  if (dropped.empty()) return {};
  std::string text = "what was saved of " + quotedNames(dropped) + " is dropped";
  if (added.empty()) return text;
  return text + ", and " + quotedNames(added) + (added.size() == 1 ? " starts" : " start") +
         " anew; a new name does not take over the state of an old one";
}

void compareTypes(TypeNode& from, const TypeNode& to, const std::string& path, TypeChange& change) {
  TypeComparison(change).compare(from, to, path);
}

__int128_t ticksIn(const TypeNode& from, const TypeNode& to) {
  const __int128_t above = __int128_t{from.numerator} * to.denominator,
                   below = __int128_t{from.denominator} * to.numerator;
  return above % below == 0 ? above / below : 0;
}

std::string pathOf(const std::string& path, const TypeNode& member) {
  return path + (path.empty() || member.name.empty() ? "" : ".") + member.name;
}

}  // namespace weir::detail
