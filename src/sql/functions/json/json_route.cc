#include "sql/functions/json/json_route.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "io/text/ascii.h"
#include "sql/eval/routine.h"
#include "sql/functions/casts/scalar_reading.h"
#include "sql/functions/characters.h"

namespace weir::sql {

class JsonRoute::Parser {
 public:
  explicit Parser(std::string_view path) : path_(path), rest_(trimmed(path)) {}

  // path: [lax | strict] $ step...
  JsonRoute parse() {
    JsonRoute route;
    route.isLax_ = takeMode("lax ");
    if (!route.isLax_) takeMode("strict ");
    // A path may begin with the name of a member.
    if (!accept("$") && !rest_.starts_with('[')) route.steps_.push_back(member());
    steps(route.steps_, false);
    if (!rest_.empty()) refuse();
    for (std::size_t i = 0; i < route.steps_.size() && !route.firstFanOut_; ++i) {
      const Step& step = route.steps_[i];
      if (step.kind > Step::Elements || step.names.size() + step.indexes.size() > 1)
        route.firstFanOut_ = i;
    }
    return route;
  }

 private:
  [[noreturn]] void refuse() const {
    throw Failure(excerpt(path_) + " is no JSON path; write one like $.items[0].name");
  }

  bool takeMode(std::string_view word) {
    if (!equalIgnoringCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool accept(std::string_view mark) {
    consumeWhile(rest_, isSpace);
    return consume(rest_, mark);
  }
  void expect(std::string_view mark) {
    if (!accept(mark)) refuse();
  }

  // step: .name | .* | ..name | [selector]
  void steps(std::vector<Step>& list, bool inFilter) {
    for (;;) {
      if (consume(rest_, "[")) {
        list.push_back(selector(inFilter));
        expect("]");
      } else if (consume(rest_, ".")) {
        if (!inFilter && consume(rest_, ".")) list.push_back({Step::Descendants});
        if (!rest_.starts_with('[')) list.push_back(member());
      } else {
        return;
      }
    }
  }

  Step member() {
    if (consume(rest_, "*")) return {Step::Children};
    if (const auto name = quoted()) return {Step::Members, {*name}};
    const std::string_view name = consumeWhile(rest_, [](char c) {
      return std::string_view(".[]() <>=!&|").find(c) == std::string_view::npos;
    });
    if (name.empty()) refuse();
    return {Step::Members, {std::string(name)}};
  }

  std::optional<std::string> quoted() {
    const std::string_view mark = accept("'") ? "'" : accept("\"") ? "\"" : "";
    if (mark.empty()) return std::nullopt;
    std::string text;
    while (!consume(rest_, mark)) {
      consume(rest_, "\\");
      if (rest_.empty()) refuse();
      text += takeCharacter(rest_);
    }
    return text;
  }

  std::optional<std::int64_t> index() {
    consumeWhile(rest_, isSpace);
    int number = 0;
    const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) return std::nullopt;
    rest_.remove_prefix(stop - rest_.data());
    return number;
  }

  // selector: * | 'name', ... | index, ... | [index]:[index] | ?(filter)
  Step selector(bool inFilter) {
    if (accept("*")) return {Step::Children};
    if (!inFilter && accept("?")) return filter();
    Step step{Step::Members};
    do {
      if (const auto name = quoted()) {
        step.names.push_back(*name);
        continue;
      }
      const std::optional<std::int64_t> first = index();
      if (accept(":"))
        return {.kind = Step::Slice,
                .indexes = {first.value_or(0), index().value_or(std::numeric_limits<int>::max())}};
      if (!first) refuse();
      step.kind = Step::Elements;
      step.indexes.push_back(*first);
    } while (accept(","));
    return step;
  }

  // filter: test { && test } { || ... }
  Step filter() {
    Step step{Step::Filter};
    expect("(");
    do {
      step.groups.emplace_back();
      do {
        step.groups.back().push_back(test());
      } while (accept("&&"));
    } while (accept("||"));
    expect(")");
    return step;
  }

  // test: @ step... [operator literal]
  Test test() {
    Test made;
    expect("@");
    steps(made.steps, true);
    for (const std::string_view operation : {"==", "!=", "<=", ">=", "<", ">"}) {
      if (!accept(operation)) continue;
      made.operation = operation;
      const std::optional<std::string> text = quoted();
      made.isQuoted = text.has_value();
      made.literal = text ? *text : consumeWhile(rest_, [](char c) {
        return isLetter(c) || isDigit(c) || c == '.' || c == '-' || c == '+';
      });
      break;
    }
    return made;
  }

  std::string_view path_, rest_;
};

JsonRoute JsonRoute::compile(std::string_view path) { return Parser(path).parse(); }

bool JsonRoute::Test::passes(const JsonNode& node) const {
  Nodes found{&node};
  for (const Step& step : steps) {
    const JsonNode& from = *found.front();
    found.clear();
    take(step, from, found);
    if (found.empty()) return operation == "!=";
  }
  if (operation.empty()) return true;
  const JsonNode& value = *found.front();
  std::partial_ordering order = std::partial_ordering::unordered;
  if (double a = 0, b = 0; value.kind == JsonNode::Number) {
    if (readReal(value.text, a) && readReal(literal, b)) order = a <=> b;
  } else if (value.isScalar() && isQuoted == (value.kind == JsonNode::String)) {
    order = value.text <=> literal;
  }
  if (operation == "!=") return !std::is_eq(order);
  return (operation.ends_with('=') && std::is_eq(order)) ||
         (operation[0] == '<' && std::is_lt(order)) || (operation[0] == '>' && std::is_gt(order));
}

void JsonRoute::take(const Step& step, const JsonNode& node, Nodes& found) {
  const auto addChildren = [&](auto isWanted) {
    std::int64_t position = 0;
    for (const JsonNode* child = node.first(); child != node.after(); child = child->after())
      if (isWanted(*child, position++)) found.push_back(child);
  };
  const auto absolute = [&](std::int64_t index) {
    return index < 0 ? index + node.childCount : index;
  };
  const auto passes = [&](const JsonNode& candidate, std::int64_t /*position*/) {
    return std::ranges::any_of(step.groups, [&](const std::vector<Test>& group) {
      return std::ranges::all_of(group, [&](const Test& test) { return test.passes(candidate); });
    });
  };

  if (step.kind == Step::Descendants) {
    for (const JsonNode* inner = &node; inner != node.after(); ++inner) found.push_back(inner);
  } else if (step.kind == Step::Children) {
    addChildren([](const JsonNode&, std::int64_t) { return true; });
  } else if (node.kind == JsonNode::Object) {
    if (step.kind == Step::Filter && passes(node, 0)) found.push_back(&node);
    for (const std::string& name : step.names) {
      const std::size_t before = found.size();
      addChildren([&](const JsonNode& child, std::int64_t) { return child.key == name; });
      // Of members with one name, the last counts.
      if (found.size() > before)
        found.erase(found.begin() + static_cast<std::ptrdiff_t>(before), found.end() - 1);
    }
  } else if (step.kind == Step::Filter) {
    addChildren(passes);
  } else if (step.kind == Step::Slice) {
    addChildren([&](const JsonNode&, std::int64_t position) {
      return position >= absolute(step.indexes[0]) && position < absolute(step.indexes[1]);
    });
  } else {
    for (const std::int64_t index : step.indexes)
      addChildren(
          [&](const JsonNode&, std::int64_t position) { return position == absolute(index); });
  }
}

bool JsonRoute::follow(const JsonNode& root, Nodes& found) const {
  // Steps such as ".." can find one value many times.
  constexpr std::size_t foundMax = std::size_t{1} << 24;
  found.assign(1, &root);
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const bool isSingle = i <= firstFanOut_.value_or(i);
    if (isSingle && (found.empty() || found[0]->isScalar())) {
      found.clear();
      return false;
    }
    const std::ptrdiff_t count = std::ssize(found);
    for (std::ptrdiff_t from = 0; from < count; ++from) {
      take(steps_[i], *found[from], found);
      if (found.size() > foundMax) throw Failure("the JSON path leads to too many values");
    }
    found.erase(found.begin(), found.begin() + count);
  }
  return fansOut() || !found.empty();
}

}  // namespace weir::sql
