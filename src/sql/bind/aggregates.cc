// The aggregate functions, each in terms of those that keep state.

#include "sql/bind/aggregates.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace weir::sql {
namespace {

using Function = AggregateCall::Function;

/// Interpolates between the values of a multiset, as PERCENTILE does.
void percentileOf(const Value::Items& counted, double fraction, Value& result) {
  std::int64_t total = 0;
  for (std::size_t i = 1; i < counted.size(); i += 2) total += counted[i].integer();
  const auto valueAt = [&](double place) {
    std::size_t i = 0;
    for (auto left = static_cast<std::int64_t>(place); left >= counted[i + 1].integer(); i += 2)
      left -= counted[i + 1].integer();
    return counted[i].real();
  };
  if (total == 0) return result.setNull();
  const double place = fraction * static_cast<double>(total - 1), share = place - std::floor(place);
  const double low = valueAt(place), high = valueAt(std::ceil(place));
  result.setReal(low == high ? low : low * (1 - share) + high * share);
}

/// Makes a map of an array of pairs.
void entriesOf(std::span<const Value* const> arguments, Value& result) {
  Value::Items& entries = result.editItems();
  entries.clear();
  if (arguments[0]->isNull()) return;
  for (const Value& pair : arguments[0]->items()) {
    if (pair.items()[0].isNull()) throw DataError("a key of JSON_OBJECTAGG is NULL");
    entries.insert(entries.end(), pair.items().begin(), pair.items().end());
  }
  sortEntries(entries);
  if (entries.size() != 2 * arguments[0]->items().size())
    throw DataError("JSON_OBJECTAGG has one key twice");
}

class AggregateBinder {
 public:
  struct Entry {
    std::size_t least, most;
    ExpressionPtr (AggregateBinder::*bind)();
  };
  static const std::map<std::string, Entry> table;

  AggregateBinder(const syntax::Term& term, const CallContext& context)
      : term_(term), context_(context), binder_(context.terms.binder) {}

  ExpressionPtr bind() {
    const auto own = binder_.environment.aggregates.find(term_.name);
    const bool isOwn = own != binder_.environment.aggregates.end();
    const Entry entry = isOwn ? Entry{1, 1, &AggregateBinder::ownAggregate} : table.at(term_.name);
    const bool isStar = term_.name == "COUNT" && !term_.isDistinct && term_.arguments.size() == 1 &&
                        term_.arguments[0]->kind == syntax::Term::Kind::Star;
    for (const syntax::TermPtr& argument : isStar ? syntax::Terms() : term_.arguments)
      arguments_.push_back(context_.terms.bind(*argument));
    if (arguments_.size() < entry.least || arguments_.size() > entry.most) {
      throw Mistake(term_.span,
                    term_.name + " cannot take " + std::to_string(arguments_.size()) + " arguments",
                    term_.isDistinct ? "for distinct combinations, put them in ROW(...)" : "");
    }
    base_ = {
        .isDistinct = term_.isDistinct, .own = isOwn ? own->second : nullptr, .span = term_.span};
    if (term_.filter) base_.filter = context_.columnFor(context_.terms.condition(*term_.filter));
    for (const syntax::SortItem& item : term_.orderBy)
      base_.order.push_back(sortKeyOf(item, context_.columnFor(context_.terms.bind(*item.term))));
    return (this->*entry.bind)();
  }

 private:
  bool is(std::string_view name) const { return term_.name == name; }

  ExpressionPtr call(std::string_view function, Expressions arguments) const {
    return binder_.call(function, std::move(arguments), term_.span);
  }

  ExpressionPtr keep(Function function, const ExpressionPtr& argument, const Type& type) const {
    AggregateCall kept = base_;
    kept.function = function;
    if (argument) kept.argument = context_.columnFor(argument);
    if (function == Function::Min || function == Function::Max) kept.isDistinct = false;
    if (function != Function::First && function != Function::Last && function != Function::Array)
      kept.order.clear();
    return context_.add({.call = kept}, type);
  }

  const ExpressionPtr& checked(bool fits, const char* wanted, std::size_t index = 0) const {
    if (fits) return arguments_[index];
    throw Mistake(
        arguments_[index]->span,
        term_.name + " takes " + wanted + ", and this is " + arguments_[index]->type.text(),
        "convert it with CAST");
  }
  const ExpressionPtr& number() const {
    return checked(arguments_[0]->type.isNumber(), "a number");
  }
  const ExpressionPtr& truth() const {
    return checked(arguments_[0]->type.is(Type::Boolean), "a BOOLEAN");
  }
  const ExpressionPtr& constant(std::size_t index) const {
    if (arguments_[index]->isConstant() && !arguments_[index]->value.isNull())
      return arguments_[index];
    throw Mistake(arguments_[index]->span,
                  "this argument of " + term_.name + " must be a constant");
  }
  bool truncates() const { return number()->type.isInteger() && binder_.mode() == Mode::Flink; }

  ExpressionPtr count() {
    base_.isDistinct |= is("APPROX_COUNT_DISTINCT");
    if (is("COUNT_IF"))
      return keep(Function::Count,
                  call("NULLIF", {truth(), constantOf(Value::ofBoolean(false), Type::Boolean)}),
                  Type::BigInt);
    const bool countsAll =
        arguments_.empty() ||
        (arguments_[0]->isConstant() && !arguments_[0]->value.isNull() && !base_.isDistinct);
    return keep(Function::Count, countsAll ? nullptr : arguments_[0], Type::BigInt);
  }

  ExpressionPtr sum() {
    Type type = number()->type;
    if (type.is(Type::Decimal)) type.precision = Type::decimalDigitsMax;
    return keep(Function::Sum,
                type.isFloating() ? binder_.convert(number(), Type::Double) : number(), type);
  }

  Type averageType() const {
    const Type& type = number()->type;
    if (type.is(Type::Decimal))
      return {Type::Decimal, Type::decimalDigitsMax, std::max(type.scale, 6)};
    return type.isInteger() && !truncates() ? Type::Double : type;
  }

  ExpressionPtr average() {
    return keep(Function::Average,
                number()->type.isFloating() ? binder_.convert(number(), Type::Double) : number(),
                averageType());
  }

  ExpressionPtr extreme() {
    const bool isLogical = !is("MIN") && !is("MAX");
    const ExpressionPtr& argument =
        isLogical ? truth() : checked(!arguments_[0]->type.isNested(), "a value without parts");
    return keep(is("MAX") || is("BOOL_OR") ? Function::Max : Function::Min, argument,
                argument->type);
  }

  ExpressionPtr spread() {
    const bool ofPopulation = term_.name.ends_with("_POP");
    ExpressionPtr variance =
        truncates() ? truncatedVariance(ofPopulation)
                    : keep(ofPopulation ? Function::PopulationVariance : Function::SampleVariance,
                           binder_.convert(number(), Type::Double), Type::Double);
    if (term_.name.starts_with("STDDEV")) variance = call("SQRT", {variance});
    return cast(variance, averageType(), {term_.span, binder_.zone});
  }

  /// Flink divides whole numbers at each step.
  ExpressionPtr truncatedVariance(bool ofPopulation) const {
    const auto whole = [](std::int64_t value) {
      return constantOf(Value::ofInteger(value), Type::BigInt);
    };
    const ExpressionPtr wide = binder_.convert(number(), Type::BigInt);
    const ExpressionPtr total = keep(Function::Sum, wide, Type::BigInt),
                        rows = keep(Function::Count, wide, Type::BigInt);
    const ExpressionPtr squares = keep(Function::Sum, call("*", {wide, wide}), Type::BigInt);
    const ExpressionPtr deviations =
        call("-", {squares, call("/", {call("*", {total, total}), rows})});
    return call("/", {deviations,
                      call("NULLIF", {call("-", {rows, whole(ofPopulation ? 0 : 1)}), whole(0)})});
  }

  ExpressionPtr endmost() {
    base_.keepsNulls = term_.ignoresNulls == false;
    if (arguments_.size() == 2) {
      // A row without a score is the last choice.
      base_.order = {{context_.columnFor(arguments_[1]), is("MAX_BY") || is("ARG_MAX"), false}};
    }
    return keep(is("LAST_VALUE") ? Function::Last : Function::First, arguments_[0],
                arguments_[0]->type);
  }

  ExpressionPtr arrayOf(const ExpressionPtr& element, bool keepsNulls) {
    base_.keepsNulls = keepsNulls;
    return keep(Function::Array, element, Type::arrayOf(element->type));
  }

  ExpressionPtr array() { return arrayOf(arguments_[0], term_.ignoresNulls != true); }

  ExpressionPtr list() {
    const ExpressionPtr separator =
        arguments_.size() > 1 ? constant(1) : constantOf(Value::ofText(","), Type::string());
    return call("ARRAY_JOIN",
                {arrayOf(checked(arguments_[0]->type.isString(), "a string"), false), separator});
  }

  ExpressionPtr multiset() {
    return keep(Function::Multiset, arguments_[0], Type::multisetOf(arguments_[0]->type));
  }

  ExpressionPtr percentile() {
    const ExpressionPtr counted = keep(Function::Multiset, binder_.convert(number(), Type::Double),
                                       Type::multisetOf(Type::Double));
    const bool hasSeveral = arguments_.size() > 1 && constant(1)->type.is(Type::Array);
    const ExpressionPtr fractions =
        arguments_.size() == 1
            ? constantOf(Value::ofReal(0.5), Type::Double)
            : binder_.convert(constant(1), hasSeveral ? Type::arrayOf(Type::Double) : Type::Double);
    for (const Value& fraction :
         hasSeveral ? fractions->value.items() : Value::Items{fractions->value}) {
      if (!fractions->isConstant() || fraction.isNull() ||
          !(fraction.real() >= 0 && fraction.real() <= 1))
        throw Mistake(fractions->span, "a percentile is a fraction from 0 to 1");
    }
    const auto compute = [hasSeveral](std::span<const Value* const> given, Value& result) {
      if (given[0]->isNull() || given[0]->items().empty()) return result.setNull();
      if (!hasSeveral) return percentileOf(given[0]->items(), given[1]->real(), result);
      for (Value& each : result.editItems() = given[1]->items())
        percentileOf(given[0]->items(), each.real(), each);
    };
    return callOwn({"PERCENTILE", {counted->type, fractions->type}, fractions->type, compute},
                   {counted, fractions}, {term_.span});
  }

  bool keepsJsonNulls() const { return arguments_[0]->value.text() == "NULL"; }

  ExpressionPtr jsonArray() {
    return call("COALESCE", {call("JSON_STRING", {arrayOf(arguments_[1], keepsJsonNulls())}),
                             constantOf(Value::ofText("[]"), Type::string())});
  }

  ExpressionPtr jsonObject() {
    ExpressionPtr pair = call(
        "ROW", {checked(arguments_[1]->type.isString(), "a string as its key", 1), arguments_[2]});
    if (!keepsJsonNulls())
      pair = call("CASE", {call("IS NULL", {arguments_[2]}), constantOf({}, pair->type), pair});
    const ExpressionPtr pairs = arrayOf(pair, false);
    const Type map = Type::mapOf(Type::string(), arguments_[2]->type);
    return call("JSON_STRING",
                {callOwn({"ENTRIES", {pairs->type}, map, entriesOf}, {pairs}, {term_.span})});
  }

  ExpressionPtr ownAggregate() {
    const Type& parameter = base_.own->parameter;
    const ExpressionPtr& argument =
        checked(isAssignable(arguments_[0]->type, parameter), parameter.text().c_str());
    return keep(Function::Own, binder_.convert(argument, parameter), base_.own->result);
  }

  const syntax::Term& term_;
  const CallContext& context_;
  Binder& binder_;
  Expressions arguments_;
  AggregateCall base_;
};

const std::map<std::string, AggregateBinder::Entry> AggregateBinder::table{
    {"ANY_VALUE", {1, 1, &AggregateBinder::endmost}},
    {"APPROX_COUNT_DISTINCT", {1, 1, &AggregateBinder::count}},
    {"ARG_MAX", {2, 2, &AggregateBinder::endmost}},
    {"ARG_MIN", {2, 2, &AggregateBinder::endmost}},
    {"ARRAY_AGG", {1, 1, &AggregateBinder::array}},
    {"AVG", {1, 1, &AggregateBinder::average}},
    {"BOOL_AND", {1, 1, &AggregateBinder::extreme}},
    {"BOOL_OR", {1, 1, &AggregateBinder::extreme}},
    {"COLLECT", {1, 1, &AggregateBinder::multiset}},
    {"COUNT", {0, 1, &AggregateBinder::count}},
    {"COUNT_IF", {1, 1, &AggregateBinder::count}},
    {"EVERY", {1, 1, &AggregateBinder::extreme}},
    {"FIRST_VALUE", {1, 1, &AggregateBinder::endmost}},
    {"JSON_ARRAYAGG", {2, 2, &AggregateBinder::jsonArray}},
    {"JSON_OBJECTAGG", {3, 3, &AggregateBinder::jsonObject}},
    {"LAST_VALUE", {1, 1, &AggregateBinder::endmost}},
    {"LISTAGG", {1, 2, &AggregateBinder::list}},
    {"MAX", {1, 1, &AggregateBinder::extreme}},
    {"MAX_BY", {2, 2, &AggregateBinder::endmost}},
    {"MEDIAN", {1, 1, &AggregateBinder::percentile}},
    {"MIN", {1, 1, &AggregateBinder::extreme}},
    {"MIN_BY", {2, 2, &AggregateBinder::endmost}},
    {"PERCENTILE", {2, 2, &AggregateBinder::percentile}},
    {"STDDEV", {1, 1, &AggregateBinder::spread}},
    {"STDDEV_POP", {1, 1, &AggregateBinder::spread}},
    {"STDDEV_SAMP", {1, 1, &AggregateBinder::spread}},
    {"STRING_AGG", {1, 2, &AggregateBinder::list}},
    {"SUM", {1, 1, &AggregateBinder::sum}},
    {"VARIANCE", {1, 1, &AggregateBinder::spread}},
    {"VAR_POP", {1, 1, &AggregateBinder::spread}},
    {"VAR_SAMP", {1, 1, &AggregateBinder::spread}}};

const std::vector<std::string> overFunctionNames{"CUME_DIST", "DENSE_RANK",   "LAG",  "LEAD",
                                                 "NTILE",     "PERCENT_RANK", "RANK", "ROW_NUMBER"};

}  // namespace

bool isAggregate(const Binder& binder, const std::string& name) {
  return AggregateBinder::table.contains(name) || binder.environment.aggregates.contains(name);
}

bool needsOver(const std::string& name) {
  return std::ranges::binary_search(overFunctionNames, name);
}

std::vector<std::string> aggregateNames() {
  std::vector<std::string> names = overFunctionNames;
  for (const auto& entry : AggregateBinder::table) names.push_back(entry.first);
  return names;
}

ExpressionPtr bindAggregate(const syntax::Term& call, const CallContext& context) {
  return AggregateBinder(call, context).bind();
}

}  // namespace weir::sql
