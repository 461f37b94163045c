#include "sql/bind/terms.h"

#include <algorithm>

#include "io/text/ascii.h"
#include "sql/bind/aggregates.h"

namespace weir::sql {
namespace {

using syntax::Term;

/// What a `${name}` is where no string is wanted. A leading zero marks a code.
ExpressionPtr asNumberIfOne(const ExpressionPtr& parameter) {
  const std::string& text = parameter->value.text();
  if (equalIgnoringCase(text, "true") || equalIgnoringCase(text, "false"))
    return constantOf(Value::ofBoolean(toLower(text[0]) == 't'), Type::Boolean, parameter->span);
  std::string_view rest = text;
  consume(rest, "-");
  const std::string_view whole = consumeWhile(rest, isDigit);
  const bool hasFraction = !consume(rest, ".") || !consumeWhile(rest, isDigit).empty();
  const bool isNumber =
      !whole.empty() && hasFraction && rest.empty() && (whole.size() == 1 || whole[0] != '0');
  return isNumber && text.size() <= Type::decimalDigitsMax ? numberLiteral(text, parameter->span)
                                                           : parameter;
}

void refuseMisplaced(const TermBinder& terms, const Term& call) {
  const std::string clause = terms.clause;
  if (call.over) {
    throw Mistake(call.span, clause + " cannot hold a function with OVER",
                  "select it in a subquery, or filter by it with QUALIFY");
  }
  if (isAggregate(terms.binder, call.name)) {
    throw Mistake(call.span, clause + " cannot hold an aggregate",
                  clause == "WHERE" ? "filter groups with HAVING" : "select it in a subquery");
  }
  if (needsOver(call.name))
    throw Mistake(call.span, call.name + " needs OVER", "as in OVER (ORDER BY ts)");
  if (call.isDistinct || call.filter || call.ignoresNulls || !call.orderBy.empty())
    throw Mistake(call.span,
                  call.name + " is no aggregate, and so takes no DISTINCT, FILTER or order");
  for (const std::string_view prefix :
       {"TUMBLE", "HOP", "SESSION", "GROUPING", "MATCH_ROWTIME", "CURRENT_WATERMARK"}) {
    if (!call.name.starts_with(prefix) || terms.binder.environment.functions.contains(call.name))
      continue;
    throw Mistake(call.span, call.name + " has no meaning here",
                  prefix == "MATCH_ROWTIME"       ? "it belongs in the MEASURES of MATCH_RECOGNIZE"
                  : prefix == "CURRENT_WATERMARK" ? "it belongs in a select list or WHERE"
                                                  : "it belongs to a query with such a GROUP BY");
  }
}

ExpressionPtr bindCall(const TermBinder& terms, const Term& call) {
  refuseMisplaced(terms, call);
  const auto isParameter = [](const syntax::TermPtr& term) {
    return term->kind == Term::Kind::Parameter;
  };
  Expressions arguments, asStrings;
  bool hasString = false;
  for (const syntax::TermPtr& argument : call.arguments) {
    arguments.push_back(terms.bind(*argument));
    asStrings.push_back(isParameter(argument) ? argument->literal : arguments.back());
    hasString = hasString || (!isParameter(argument) && arguments.back()->type.isString());
  }
  const Binder& binder = terms.binder;
  const auto callWith = [&](const Expressions& given) {
    const auto own = binder.environment.functions.find(call.name);
    if (own == binder.environment.functions.end()) return binder.call(call.name, given, call.span);
    return callOwn(own->second, given, {call.span, binder.zone});
  };
  if (arguments == asStrings) return callWith(arguments);
  // A parameter is a string beside one in a comparison, and wherever its number does not fit.
  if (hasString && !isLetter(call.name[0])) return callWith(asStrings);
  try {
    return callWith(arguments);
  } catch (const Mistake&) {
    return callWith(asStrings);
  }
}

ExpressionPtr bindSubquery(const TermBinder& terms, const Term& term) {
  if (terms.subqueries == nullptr)
    throw Mistake(term.span, terms.clause + std::string(" cannot hold a subquery"));
  Binder& binder = terms.binder;
  Subquery subquery{&term};
  if (term.kind == Term::Kind::In) {
    const syntax::TermPtr& operand = term.arguments[0];
    for (const syntax::TermPtr& part : operand->calls("ROW") ? operand->arguments : term.arguments)
      subquery.operands.push_back(terms.bind(*part));
  }
  subquery.firstColumn = binder.columns.next();
  subquery.rows = binder.query(*term.query, &terms.scope);
  const std::size_t width = subquery.rows.columns.size(),
                    wanted = std::max<std::size_t>(subquery.operands.size(), 1);
  if (term.kind != Term::Kind::Exists && width != wanted) {
    throw Mistake(term.query->span, "this subquery has " + std::to_string(width) +
                                        " columns, and must have " + std::to_string(wanted));
  }
  const bool isScalar = term.kind == Term::Kind::Subquery;
  subquery.result = binder.columns.add(
      "subquery", isScalar ? binder.columns.typeOf(subquery.rows.columns[0].id) : Type::Boolean);
  terms.subqueries->push_back(subquery);
  return binder.columns.read(subquery.result, term.span);
}

}  // namespace

ExpressionPtr TermBinder::bind(const Term& term) const {
  binder.spend(term.span);
  if (ExpressionPtr found = special ? special(term) : nullptr) return found;
  switch (term.kind) {
    case Term::Kind::Literal:
      return term.literal;
    case Term::Kind::Parameter:
      return asNumberIfOne(term.literal);
    case Term::Kind::Name: {
      const auto found = scope.find(term.path);
      if (!found) throw scope.missing(term.path);
      return follow(binder.columns.read(found->column, term.span),
                    std::span(term.path).subspan(found->length), term.span);
    }
    case Term::Kind::Star:
      throw Mistake(term.span, "a * stands only in a select list or in COUNT(*)");
    case Term::Kind::Field:
      return follow(bind(*term.arguments[0]), term.path, term.span);
    case Term::Kind::Call:
      return bindCall(*this, term);
    case Term::Kind::Cast: {
      const Term& operand = *term.arguments[0];
      return cast(operand.kind == Term::Kind::Parameter ? operand.literal : bind(operand),
                  term.type, {term.span, binder.zone}, term.name == "TRY_CAST");
    }
    default:
      return bindSubquery(*this, term);
  }
}

ExpressionPtr TermBinder::condition(const Term& term) const {
  const ExpressionPtr bound = bind(term);
  if (bound->type.is(Type::Boolean) || bound->type.is(Type::Null))
    return binder.convert(bound, Type::Boolean);
  throw Mistake(term.span, clause + (" needs a BOOLEAN, and this is " + bound->type.text()),
                "compare it with something");
}

ExpressionPtr TermBinder::follow(ExpressionPtr row, std::span<const syntax::Name> fields,
                                 const Span& span) const {
  for (const syntax::Name& field : fields) {
    const Type& type = row->type;
    const auto place = findName(type.names, field.text);
    if (!place) {
      throw Mistake(field.span, type.text() + " has no field " + quote(field.text),
                    type.is(Type::Map) ? "write ['" + field.text + "'] for a map"
                                       : didYouMean(field.text, type.names));
    }
    row = fieldOf(row, *place, {span, binder.zone});
  }
  return row;
}

SortKey sortKeyOf(const syntax::SortItem& item, ColumnId column) {
  return {column, item.descends, item.nullsFirst.value_or(!item.descends)};
}

std::string identityOf(const Expression& expression) {
  return canonicalText(expression, [](ColumnId column) { return '#' + std::to_string(column); });
}

}  // namespace weir::sql
