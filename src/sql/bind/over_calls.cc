// The functions with OVER, and their frames.

#include "sql/bind/aggregates.h"

namespace weir::sql {
namespace {

class OverBinder {
 public:
  OverBinder(const syntax::Term& term, const CallContext& context)
      : term_(term), context_(context), binder_(context.terms.binder) {}

  OverCall::Bound boundOf(const syntax::FrameBound& bound, bool countsRows,
                          const Expressions& order) const {
    using enum syntax::FrameBound::Kind;
    if (!bound.offset) return bound.kind == CurrentRow ? OverCall::Bound(0) : std::nullopt;
    const std::int64_t distance = countsRows ? binder_.count(*bound.offset, "a frame's bound")
                                             : rangeOf(*bound.offset, order);
    return bound.kind == Preceding ? -distance : distance;
  }

  ExpressionPtr ranking() const {
    const std::string& name = term_.name;
    expectArguments(name == "NTILE", name == "NTILE");
    if (name == "ROW_NUMBER") return place(OverCall::Function::RowNumber);
    if (name == "RANK") return place(OverCall::Function::Rank);
    if (name == "DENSE_RANK") return place(OverCall::Function::DenseRank);
    if (name == "NTILE") return tile();
    const ExpressionPtr all = binder_.convert(rowsUpTo(std::nullopt), Type::Double);
    if (name == "CUME_DIST") return call("/", {rowsUpTo(0), all});
    return call("/", {call("-", {place(OverCall::Function::Rank), whole(1)}),
                      call("GREATEST", {call("-", {all, whole(1)}), whole(1)})});
  }

  ExpressionPtr neighbour() const {
    expectArguments(1, 3);
    if (term_.ignoresNulls == true)
      throw Mistake(term_.span, term_.name + " counts every row",
                    "filter the NULLs out first, or use LAST_VALUE");
    const ExpressionPtr value = context_.terms.bind(*term_.arguments[0]);
    const std::int64_t distance =
        term_.arguments.size() > 1 ? binder_.count(*term_.arguments[1], "the distance") : 1;
    const auto of = [&](const ExpressionPtr& argument) {
      return distance == 0
                 ? argument
                 : context_.add(
                       {.function = term_.name == "LAG" ? OverCall::Function::Lag
                                                        : OverCall::Function::Lead,
                        .call = {.argument = context_.columnFor(argument), .span = term_.span},
                        .distance = distance},
                       argument->type);
    };
    if (term_.arguments.size() < 3) return of(value);
    // The default is for a row that is missing, and not for a NULL in one.
    return call("CASE", {of(allOf({})), of(value), context_.terms.bind(*term_.arguments[2])});
  }

 private:
  static ExpressionPtr whole(std::int64_t value) {
    return constantOf(Value::ofInteger(value), Type::BigInt);
  }

  ExpressionPtr call(std::string_view function, Expressions arguments) const {
    return binder_.call(function, std::move(arguments), term_.span);
  }

  void expectArguments(std::size_t least, std::size_t most) const {
    const std::size_t given = term_.arguments.size();
    if (given < least || given > most)
      throw Mistake(term_.span,
                    term_.name + " cannot take " + std::to_string(given) + " arguments");
    if (term_.isDistinct || term_.filter || !term_.orderBy.empty())
      throw Mistake(term_.span, term_.name + " takes no DISTINCT, FILTER or order of its own");
  }

  /// In the units of the sort key.
  std::int64_t rangeOf(const syntax::Term& offset, const Expressions& order) const {
    const Type type = order.size() == 1 ? order[0]->type : Type();
    if (type.isInteger()) return binder_.count(offset, "the range of a whole number");
    if (type.isTimestamp() || type.is(Type::Date))
      return binder_.duration(offset, "the range of a time").count();
    throw Mistake(offset.span, "such a RANGE needs one sort key, which is a time or a whole number",
                  "count ROWS instead");
  }

  ExpressionPtr place(OverCall::Function function) const {
    return context_.add({.function = function, .call = {.span = term_.span}}, Type::BigInt);
  }

  ExpressionPtr rowsUpTo(OverCall::Bound end) const {
    return context_.add({.call = {.span = term_.span}, .to = end}, Type::BigInt);
  }

  /// The first tiles take one row more, until the rest divides evenly.
  ExpressionPtr tile() const {
    const std::int64_t count = binder_.count(*term_.arguments[0], "the number of tiles");
    if (count == 0) throw Mistake(term_.arguments[0]->span, "there must be 1 tile at least");
    const auto compute = [](std::span<const Value* const> given, Value& result) {
      const std::int64_t index = given[0]->integer() - 1, rows = given[1]->integer(),
                         tiles = given[2]->integer();
      const std::int64_t size = rows / tiles, inLarger = rows % tiles * (size + 1);
      result.setInteger(
          1 + (index < inLarger ? index / (size + 1) : rows % tiles + (index - inLarger) / size));
    };
    return callOwn({"NTILE", {Type::BigInt, Type::BigInt, Type::BigInt}, Type::BigInt, compute},
                   {place(OverCall::Function::RowNumber), rowsUpTo(std::nullopt), whole(count)},
                   {term_.span});
  }

  const syntax::Term& term_;
  const CallContext& context_;
  Binder& binder_;
};

}  // namespace

ExpressionPtr bindOverCall(const syntax::Term& call, const std::optional<syntax::Frame>& frame,
                           const Expressions& order, const CallContext& context) {
  const OverBinder over(call, context);
  if (needsOver(call.name)) {
    if (frame)
      throw Mistake(call.span, call.name + " takes no frame",
                    "remove ROWS or RANGE from its window");
    return call.name == "LAG" || call.name == "LEAD" ? over.neighbour() : over.ranking();
  }
  if (!isAggregate(context.terms.binder, call.name))
    throw Mistake(call.span, "there is no function " + call.name + " that takes OVER",
                  didYouMean(call.name, aggregateNames()));
  const syntax::Frame given = frame.value_or(syntax::Frame());
  CallContext framed = context;
  framed.add = [&](OverCall aggregate, const Type& type) {
    aggregate.countsRows = given.countsRows;
    aggregate.from = over.boundOf(given.from, given.countsRows, order);
    aggregate.to = over.boundOf(given.to, given.countsRows, order);
    return context.add(std::move(aggregate), type);
  };
  return bindAggregate(call, framed);
}

}  // namespace weir::sql
