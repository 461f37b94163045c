#include "core/variables.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/conversion.h"

namespace weir::detail {
namespace {

/// A port's earlier tuples are saved as a variable, which is given a name that none can have.
constexpr std::string_view historyName = "the history ";

void markAsKey(TypeNode& node) {
  node.isKey = true;
  for (TypeNode& part : node.parts) markAsKey(part);
}

/// Parses such as "map<rstring, tuple<int32 n>> counts, 2 earlier tuple<int32 a>".
class VariablesParser {
 public:
  explicit VariablesParser(std::string_view text) : rest_(text) {}

  TypeNode all() {
    TypeNode list{.kind = TypeNode::Kind::Struct};
    for (std::size_t histories = 0; !rest_.empty(); skip(", ")) {
      const bool isHistory = rest_[0] >= '0' && rest_[0] <= '9';
      list.parts.push_back(isHistory ? history(histories++) : named(0));
    }
    return list;
  }

 private:
  TypeNode history(std::size_t index) {
    TypeNode node{.name = std::string(historyName) + std::to_string(index), .label = word()};
    checkLoaded(skip(" earlier "));
    node.parts.push_back(type(0));
    node.text = node.label + " tuples";
    return node;
  }

  TypeNode named(int depth) {
    TypeNode node = type(depth);
    checkLoaded(skip(" "));
    node.name = word();
    return node;
  }

  TypeNode type(int depth) {
    constexpr int depthMax = 1000;
    checkLoaded(depth < depthMax);
    const std::string_view start = rest_;
    TypeNode node{.label = word()};
    if (skip("<")) {
      do {
        node.parts.push_back(node.label == "tuple" ? named(depth + 1) : type(depth + 1));
      } while (skip(", "));
      checkLoaded(skip(">"));
    }
    if (node.label == "map" || node.label == "set") {
      checkLoaded(!node.parts.empty());
      markAsKey(node.parts[0]);
    }
    // The names in an enum, and a bound, cannot change.
    if (rest_.starts_with('{')) node.label += through('}');
    if (rest_.starts_with('[')) node.label += through(']');
    classify(node);
    node.text = start.substr(0, start.size() - rest_.size());
    return node;
  }

  static void classify(TypeNode& node) {
    std::string_view label = node.label;
    if (label == "tuple" || (label == "optional" && node.parts.size() == 1)) {
      node.kind = label == "tuple" ? TypeNode::Kind::Struct : TypeNode::Kind::Optional;
    } else if (const auto number = takeType(label); number && number->isNumber() && label.empty()) {
      node = *number;
    }
  }

  std::string word() { return take(std::min(rest_.find_first_of("<>{[, "), rest_.size())); }
  std::string through(char last) { return take(rest_.find(last) + 1); }

  std::string take(std::size_t size) {
    checkLoaded(size > 0);
    return std::string(std::exchange(rest_, rest_.substr(size)).substr(0, size));
  }

  bool skip(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  std::string_view rest_;
};

}  // namespace

std::string_view variablesClause(std::string_view description) {
  while (!description.empty() && !description.starts_with("defined by ")) {
    const std::size_t end = std::min(description.find("; "), description.size());
    if (description.starts_with(variablesLead)) return description.substr(0, end);
    description.remove_prefix(std::min(end + 2, description.size()));
  }
  return {};
}

TypeNode variablesIn(std::string_view clause) {
  return VariablesParser(clause.substr(std::min(variablesLead.size(), clause.size()))).all();
}

bool compareVariables(std::string_view before, std::string_view now, TypeChange& change) {
  if (before == now) return false;
  TypeNode was = variablesIn(before);
  const TypeNode is = variablesIn(now);
  const auto note = [&](const TypeNode& variable, std::vector<std::string>& names) {
    if (variable.name.starts_with(historyName)) change.refuse("it keeps other earlier tuples");
    names.push_back(variable.name);
  };
  bool remains = was.parts.empty() || is.parts.empty(), isRetyped = false;
  for (TypeNode& variable : was.parts) {
    if (const TypeNode* same = is.find(variable.name)) {
      compareTypes(variable, *same, variable.name, change);
      remains = true;
      isRetyped |= variable.text != same->text;
    } else {
      note(variable, change.dropped);
    }
  }
  for (const TypeNode& variable : is.parts) {
    if (was.find(variable.name) == nullptr) note(variable, change.added);
  }
  if (!remains) change.refuse("none of its variables remains");
  return isRetyped;
}

std::string rearrangeVariables(std::string_view before, std::string_view saved,
                               std::string_view now, std::string_view initial) {
  const TypeNode was = variablesIn(before), is = variablesIn(now);
  ValueReader old(saved), fresh(initial);
  std::map<std::string, std::size_t> starts;
  for (const TypeNode& variable : was.parts) {
    starts[variable.name] = old.position();
    old.skip(old.type());
  }
  ValueWriter out;
  for (const TypeNode& variable : is.parts) {
    const TypeNode& type = fresh.type();
    out.type(type.text);
    if (const auto start = starts.find(variable.name); start != starts.end()) {
      old.seek(start->second);
      Conversion(old.type().text, {.description = type.text, .initial = fresh.skip(type)})
          .apply(old, out);
    } else {
      out.copy(fresh, type);
    }
  }
  return std::move(out.bytes);
}

}  // namespace weir::detail
