#include "compiler/toolkit/windows/aggregation.h"

#include <algorithm>
#include <map>

#include "weir/core/error.h"
#include "weir/window/detail/percentiles.h"

namespace weir::compiler::toolkit::windows {
namespace {

using Kind = Expression::Kind;

/// Such as "price" or "quote.bid", or "." for the whole tuple. Empty for any other expression.
std::string pathOf(const Expression& expression) {
  if (expression.kind == Kind::Input) {
    return expression.history == 0 ? "." : '[' + std::to_string(expression.history) + ']';
  }
  if (expression.kind != Kind::Attribute) return "";
  const std::string outer = pathOf(*expression.operands[0]);
  return outer.empty() ? "" : outer == "." ? expression.text : outer + '.' + expression.text;
}

std::string describe(const std::vector<ExpressionPtr>& values) {
  std::vector<std::string> parts;
  for (const ExpressionPtr& value : values) {
    const std::string path = pathOf(*value);
    parts.push_back(path.empty() ? value->type->text : value->type->text + ' ' + path);
  }
  return join(parts);
}

void forEachCall(const Invocation& op, const std::function<void(const Expression&)>& visit) {
  for (const ExpressionPtr& value : op.outputs[0].assignments) {
    value->forEach([&](const Expression& part) {
      if (part.kind == Kind::OutputFunction) visit(part);
    });
  }
}

bool isPercentile(const std::string& function) { return function.ends_with("Percentile"); }

bool takesTwoNumbers(const std::string& function) {
  return function.ends_with("Covariance") || function == "Correlation";
}

void checkFraction(const Expression& fraction, Diagnostics& diagnostics) {
  const auto isState = [](const Expression& part) {
    return part.variable && part.variable->isState;
  };
  if (fraction.readsInput() || fraction.any(isState)) {
    diagnostics.error(fraction.position,
                      "a percentile's fraction is worked out when the job starts, so it cannot "
                      "read a tuple or a state variable");
  }
  try {
    detail::checkedFraction(fraction.number().value_or(0));
  } catch (const UsageError& error) {
    diagnostics.error(fraction.position, error.what(), "the 95th percentile is 0.95");
  }
}

/// What the operator knows of a firing.
const std::map<std::string, std::string>& firingFunctions() {
  static const std::map<std::string, std::string> all{
      {"windowStart", "weir::spl::toInstant(firing.window.start)"},
      {"windowEnd", "weir::spl::toInstant(firing.window.end)"},
      {"intervalStart", "weir::spl::toInstant(firing.window.start)"},
      {"intervalEnd", "weir::spl::toInstant(firing.window.end)"},
      {"isFinal", "firing.isFinal"},
      {"paneIndex", "firing.index"},
      {"paneTiming", "firing.timing"}};
  return all;
}

}  // namespace

std::string aggregateFunctions() {
  return R"(
    int32 Count(); int32 CountAll(); int32 CountGroups(); list<int32> CountByGroup();
    <any T> T Any(T value); <any T> T First(T value); <any T> T Last(T value);
    <any T> list<T> Collect(T value); <any T> list<T> CollectDistinct(T value);
    <any T> int32 CountDistinct(T value); <any T> list<int32> CountByDistinct(T value);
    <numeric T> T Sum(T value); <numeric T> list<T> Sum(list<T> values); <string T> T Sum(T text);
    <numeric T> T Average(T value); <numeric T> list<T> Average(list<T> values);
    <ordered T> T Min(T value); <numeric T> list<T> Min(list<T> values);
    <ordered T> T Max(T value); <numeric T> list<T> Max(list<T> values);
    <ordered T> int32 MinCount(T value); <ordered T> int32 MaxCount(T value);
    <ordered T, any V> V ArgMin(T score, V value); <ordered T, any V> V ArgMax(T score, V value);
    <ordered T, any V> list<V> CollectArgMin(T score, V value);
    <ordered T, any V> list<V> CollectArgMax(T score, V value);
    <numeric T> T SampleStdDev(T value); <numeric T> T PopulationStdDev(T value);
    <any T> T Custom(boolean init, boolean step, T result);
    uint64 paneIndex(); enum{paneEarly, paneOnComplete, paneLate} paneTiming();
  )";
}

const Expression* findCall(const Invocation& op, const std::vector<std::string>& names) {
  const Expression* found = nullptr;
  forEachCall(op, [&](const Expression& call) {
    if (found == nullptr && std::count(names.begin(), names.end(), call.text) > 0) found = &call;
  });
  return found;
}

ExpressionPtr optionalCallOf(const Expression& value) {
  if (value.kind != Kind::Cast || !value.type->is(Type::Kind::Optional) ||
      value.operands[0]->kind != Kind::OutputFunction ||
      value.operands[0]->type != value.type->parts[0])
    return nullptr;
  auto call = std::make_shared<Expression>(*value.operands[0]);
  call->type = value.type;
  return call;
}

void checkCustom(const Invocation& op, Diagnostics& diagnostics) {
  forEachCall(op, [&](const Expression& call) {
    if (isPercentile(call.text)) checkFraction(*call.operands[1], diagnostics);
    if (call.text != "Custom") return;
    for (const ExpressionPtr& argument : {call.operands[0], call.operands[2]}) {
      if (!argument->readsInput()) continue;
      diagnostics.error(argument->position,
                        "only the second argument of Custom has a tuple to read",
                        "have that keep what is needed in a mutable state variable");
    }
  });
}

Aggregation::Aggregation(const Invocation& op, OperatorCode& code, const Options& options)
    : op_(op),
      code_(code),
      options_(options),
      grouped_(op.has("groupBy")),
      in_(code.type(op.inputs[0].type)),
      out_(code.type(op.outputs[0].type)) {
  std::vector<ExpressionPtr> values;
  values.reserve(op.outputs[0].assignments.size());
  for (const ExpressionPtr& value : op.outputs[0].assignments) values.push_back(rewrite(value));
  // A window must keep something, even if only its key is wanted.
  if (parts_.empty() && steps_.empty()) parts_.push_back({foldOf("Count", {}, false), "Count()"});
  std::string body = customPrelude();
  body += assignments(values);
  if (options.subject != Subject::Firing) {
    const std::string subject = options.subject == Subject::Row ? "in0" : "key";
    finish_ = declare("[=](const auto& " + subject + ", auto& value) {\n" + out_ + " out{};\n" +
                      body + "return out;\n}");
    return;
  }
  if (op.catches == "none") {
    body = out_ + " out{};\n" + body;
  } else {
    code.line("cx.protectWindow();");
    for (const char* parameter : {"groupBy", "gap", "deltaOf"}) {
      for (const ExpressionPtr& value : op.values(parameter))
        addTrial(*value, declare(code.function(value, {.inputs = {0}})));
    }
    // An exception must not leave the window half way through a firing.
    body = out_ + " out{};\ntry {\n" + body +
           "} catch (const std::exception& error) {\ncx.markHarmless();\n"
           "if (!cx.survives(error)) throw;\n" +
           (grouped_ ? "continue;" : "return;") + "\n}\n";
  }
  body += "submit(std::move(out));\n";
  if (grouped_) {
    const std::string all = findCall(op, {"CountAll"}) ? "weir::spl::fold::countAll(groups)" : "0";
    body = "const std::size_t all = " + all +
           ";\nfor (auto& group : groups) {\nauto& value = group.value;\n" + body + "}\n";
  }
  finish_ =
      declare(std::string("[=, &cx](const auto& key, auto& ") + (grouped_ ? "groups" : "value") +
              ", const weir::detail::Firing& firing, const auto& submit) {\n" + body + '}');
}

std::string Aggregation::aggregates() const {
  std::vector<std::string> all;
  all.reserve(parts_.size());
  for (const Part& part : parts_) all.push_back(part.code);
  if (!grouped_) return join(all);
  return classOf("detail::bindGroups", {in_}) + '(' + keyOf("groupBy") + ", " + join(all) + ')';
}

std::string Aggregation::partitionKey() const {
  std::string key = keyOf("partitionBy");
  if (op_.catches == "none") return key;
  // The key is the first to be worked out, so what fails then leaves the window as it was.
  return "[=, &cx, key = " + key + "](const " + in_ + "& tuple) -> decltype(auto) { try { " +
         trials_ + "return key(tuple); } catch (...) { cx.markHarmless(); throw; } }";
}

void Aggregation::addTrial(const Expression& value, const std::string& selector) {
  if (!value.any([](const Expression& part) { return part.hasEffect(); }))
    trials_ += selector + "(tuple); ";
}

std::string Aggregation::description() const {
  std::vector<std::string> all;
  all.reserve(parts_.size());
  for (const Part& part : parts_) all.push_back(part.description);
  std::string text = "of " + join(all);
  if (op_.has("partitionBy")) text += ", by " + describe(op_.values("partitionBy"));
  if (grouped_) text += ", in groups by " + describe(op_.values("groupBy"));
  return text;
}

ExpressionPtr Aggregation::rewrite(const ExpressionPtr& expression) {
  if (!expression) return nullptr;
  if (expression->kind == Kind::OutputFunction) return rewriteCall(expression);
  if (!pathOf(*expression).empty())
    return options_.subject == Subject::Row ? expression : rewriteAttribute(expression);
  if (const ExpressionPtr call = optionalCallOf(*expression);
      call && (options_.subject != Subject::Firing || takesTwoNumbers(call->text) ||
               call->text == "SampleVariance"))
    return rewriteCall(call);
  auto copy = std::make_shared<Expression>(*expression);
  for (ExpressionPtr& operand : copy->operands) operand = rewrite(operand);
  return copy;
}

ExpressionPtr Aggregation::rewriteCall(const ExpressionPtr& call) {
  const std::string& name = call->text;
  if (const auto found = firingFunctions().find(name); found != firingFunctions().end()) {
    return leaf(*call, found->second);
  }
  if (name == "Custom") return rewriteCustom(*call);
  if (name == "CountGroups") return leaf(*call, grouped_ ? "groups.size()" : "1");
  if (name == "CountAll" && options_.countsAll) return leaf(*call, "firing.held");
  if (name == "CountAll") return grouped_ ? leaf(*call, "all") : partFor(*call, "Count", {}, false);
  if (name == "Count" && grouped_) return leaf(*call, "group.count");
  if (name != "CountByGroup") return partFor(*call, name, call->operands, options_.skipsNull);
  if (grouped_) return leaf(*call, "weir::spl::fold::countByGroup(groups)");
  Expression count{.type = call->type->parts[0], .position = call->position};
  return std::make_shared<Expression>(Expression{.kind = Kind::Elements,
                                                 .type = call->type,
                                                 .position = call->position,
                                                 .operands = {partFor(count, "Count", {}, false)}});
}

ExpressionPtr Aggregation::rewriteCustom(const Expression& call) {
  inits_ += declare(code_.function(call.operands[0], {})) + "(); ";
  steps_ += declare(code_.function(call.operands[1], {.inputs = {0}})) + "(tuple); ";
  return call.operands[2];
}

ExpressionPtr Aggregation::rewriteAttribute(const ExpressionPtr& attribute) {
  // Two floats can be one key, as 0 and -0 are.
  const bool exact = !attribute->type->contains([](const Type& type) { return type.isFloat(); });
  for (const auto& [parameter, key] : {std::pair("partitionBy", "key"), {"groupBy", "group.key"}}) {
    const std::vector<ExpressionPtr> parts = op_.values(parameter);
    for (std::size_t i = 0; exact && i < parts.size(); ++i) {
      if (pathOf(*parts[i]) != pathOf(*attribute)) continue;
      if (parts.size() == 1) return leaf(*attribute, key);
      return leaf(*attribute, "std::get<" + std::to_string(i) + ">(" + key + ')');
    }
  }
  return partFor(*attribute, "Last", {attribute}, false);
}

ExpressionPtr Aggregation::leaf(const Expression& replaced, const std::string& text) const {
  return std::make_shared<Expression>(Expression{.kind = Kind::OutputFunction,
                                                 .type = replaced.type,
                                                 .position = replaced.position,
                                                 .text = text});
}

/// A leaf with no text, whose `port` is the part's number.
ExpressionPtr Aggregation::partFor(const Expression& replaced, const std::string& function,
                                   const std::vector<ExpressionPtr>& arguments, bool skipsNull) {
  const bool skips =
      skipsNull && !arguments.empty() && arguments[0]->type->is(Type::Kind::Optional);
  const std::string description =
      function + '(' + describe(arguments) + (skips ? ", unless null)" : ")");
  const bool shared = std::none_of(arguments.begin(), arguments.end(),
                                   [](const auto& argument) { return pathOf(*argument).empty(); });
  std::size_t index = 0;
  while (index < parts_.size() &&
         !(shared && parts_[index].shared && parts_[index].description == description)) {
    ++index;
  }
  if (index == parts_.size()) {
    parts_.push_back({foldOf(function, arguments, skipsNull), description, shared});
  }
  ++parts_[index].uses;
  auto node = std::make_shared<Expression>(*leaf(replaced, ""));
  node->port = index;
  return node;
}

std::string Aggregation::foldOf(const std::string& function,
                                const std::vector<ExpressionPtr>& arguments, bool skipsNull) {
  if (function == "Lag") {
    const std::int64_t distance = arguments.size() > 1 ? arguments[1]->integer().value() : 1;
    return "weir::lag(" + declare(code_.function(arguments[0], {.inputs = {0}})) + ", " +
           std::to_string(distance) + ").bindLag<" + in_ + ">()";
  }
  std::vector<std::string> selectors;
  for (const ExpressionPtr& argument : arguments) {
    if (isPercentile(function) && !selectors.empty()) break;
    selectors.push_back(declare(code_.function(argument, {.inputs = {0}})));
    addTrial(*argument, selectors.back());
  }
  const std::string fold =
      "weir::spl::fold::" +
      (function == "Sum" && options_.savesSumsUnsigned ? "UnsignedSum" : function);
  if (function == "ArgMin" || function == "ArgMax") {
    const bool mayBeNull = options_.mayBeEmpty && options_.subject == Subject::Group;
    return classOf("spl::fold::argExtreme",
                   {in_, boolean(function == "ArgMax"), boolean(mayBeNull)}) +
           '(' + join(selectors) + ')';
  }
  if (isPercentile(function)) {
    return classOf("detail::foldAtFraction", {in_, fold, boolean(options_.mayBeEmpty)}) + '(' +
           join({selectors[0], code_.value(arguments[1])}) + ')';
  }
  std::string selector = selectors.empty() ? "weir::detail::Always()" : selectors[0];
  if (selectors.size() == 2) {
    selector = (takesTwoNumbers(function) ? "weir::detail::Paired{" : "weir::detail::Scored{") +
               join(selectors) + '}';
  }
  if (!skipsNull && selectors.size() < 2) {
    return classOf("spl::fold::ofAll", {in_, fold}) + '(' + selector + ')';
  }
  return classOf("spl::fold::ofPresent", {in_, fold, boolean(options_.mayBeEmpty)}) + '(' +
         selector + ')';
}

std::string Aggregation::declare(const std::string& value) {
  std::string name = "function" + std::to_string(variables_++);
  code_.line("const auto " + name + " = " + value + ';');
  return name;
}

std::string Aggregation::keyOf(const std::string& parameter) const {
  if (!op_.has(parameter)) return "weir::detail::Unkeyed()";
  const std::vector<std::string> selectors = selectorsOf(op_, code_, parameter);
  return selectors.size() == 1 ? selectors[0] : "weir::detail::keyOf(" + join(selectors) + ')';
}

std::string Aggregation::resultOf(std::size_t part) const {
  return parts_.size() == 1 ? "value" : "std::get<" + std::to_string(part) + ">(value)";
}

std::string Aggregation::leafCode(const Expression& node) const {
  std::string value = node.text.empty() ? resultOf(node.port) : node.text;
  if (node.text.empty() && parts_[node.port].uses == 1) value = "std::move(" + value + ')';
  return classOf("spl::fold::as", {code_.type(node.type)}) + '(' + value + ')';
}

/// Adds the part that serves all calls of `Custom`, and returns what must precede their results.
std::string Aggregation::customPrelude() {
  if (steps_.empty()) return "";
  const std::string takesTuple = "[=](const " + in_ + "& tuple)";
  if (options_.runsCustom) {
    parts_.push_back(
        {"weir::spl::fold::Stepping{[=] { " + inits_ + "}, " + takesTuple + " { " + steps_ + "}}",
         "Custom()"});
    return "";
  }
  parts_.push_back(
      {classOf("spl::fold::ofAll", {in_, "weir::spl::fold::Collect"}) + "(std::identity())",
       "Custom(" + op_.inputs[0].type->text + ')'});
  return inits_ + "\nfor (const auto& tuple : " + resultOf(parts_.size() - 1) + ") { " + steps_ +
         "}\n";
}

std::string Aggregation::assignments(const std::vector<ExpressionPtr>& values) {
  const OutputPort& port = op_.outputs[0];
  std::vector<std::size_t> order = port.written;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::count(port.written.begin(), port.written.end(), i) == 0) order.push_back(i);
  }
  Signature signature{.extra = {"const auto& key", "auto& value", "const auto& firing"},
                      .outputFunction = [this](const Expression& node) { return leafCode(node); }};
  std::string arguments = "(key, value, firing)";
  if (options_.subject == Subject::Row) {
    signature.inputs = {0};
    signature.extra = {"auto& value"};
    arguments = "(in0, value)";
  } else if (options_.subject == Subject::Group) {
    signature.extra.pop_back();
    arguments = "(key, value)";
  } else if (grouped_) {
    signature.extra.insert(signature.extra.end(),
                           {"const auto& group", "const auto& groups", "std::size_t all"});
    arguments = "(key, value, firing, group, groups, all)";
  }
  std::string text;
  for (const std::size_t i : order) {
    text += "out." + cppMember(port.type->names[i]) + " = " +
            (values[i]->kind == Kind::OutputFunction
                 ? leafCode(*values[i])
                 : declare(code_.function(values[i], signature)) + arguments) +
            ";\n";
  }
  return text;
}

}  // namespace weir::compiler::toolkit::windows
