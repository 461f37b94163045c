// Calls of functions, those with a syntax of their own too, and the windows of OVER.

#include "sql/syntax/parser.h"

namespace weir::sql::syntax {

TermPtr Parser::functionCall() {
  Term function{Term::Kind::Call, here(), inCapitals(take().text)};
  take();
  if (!specialArguments(function)) plainArguments(function);
  expect(")");
  callSuffixes(function);
  return finish(std::move(function));
}

// arguments = [DISTINCT | ALL] ("*" | term {"," term}) [nulls] [ORDER BY ...]
void Parser::plainArguments(Term& call) {
  if (sees(")")) return;
  call.isDistinct = acceptOneOf({"DISTINCT", "ALL"}) == "DISTINCT";
  if (sees("* )")) {
    call.arguments = {finish({Term::Kind::Star, take().span})};
    return;
  }
  call.arguments = commaList(&Parser::term);
  const std::string nulls = acceptOneOf({"IGNORE NULLS", "RESPECT NULLS"});
  if (!nulls.empty()) call.ignoresNulls = nulls == "IGNORE NULLS";
  call.orderBy = orderBy();
}

/// False if the function has no syntax of its own.
bool Parser::specialArguments(Term& call) {
  const std::string& function = call.name;
  Terms& arguments = call.arguments;
  const auto termAfter = [&](Words words) {
    if (!acceptOneOf(words).empty()) arguments.push_back(term());
  };
  if (function == "CAST" || function == "TRY_CAST") {
    call.kind = Term::Kind::Cast;
    arguments = {term()};
    expect("AS");
    call.type = dataType();
  } else if (function == "EXTRACT" || function == "TIMESTAMPADD" || function == "TIMESTAMPDIFF") {
    arguments = {keyword(timeUnit())};
    termAfter({"FROM", ","});
    termAfter({","});
  } else if (function == "FLOOR" || function == "CEIL" || function == "CEILING") {
    arguments = {term()};
    if (accept("TO")) arguments.push_back(keyword(timeUnit()));
  } else if (function == "POSITION") {
    const Level level(*this);
    arguments = {arithmetic()};
    termAfter({"IN", ","});
    termAfter({"FROM", ","});
  } else if (function == "SUBSTRING" || function == "OVERLAY") {
    arguments = {term()};
    if (function == "OVERLAY") termAfter({"PLACING", ","});
    termAfter({"FROM", ","});
    termAfter({"FOR", ","});
  } else if (function == "TRIM") {
    trimArguments(arguments);
  } else if (function == "JSON_EXISTS" || function == "JSON_VALUE" || function == "JSON_QUERY") {
    jsonPathArguments(call);
  } else if (function.starts_with("JSON_OBJECT") || function == "JSON_ARRAY" ||
             function == "JSON_ARRAYAGG") {
    jsonItems(call);
  } else {
    return false;
  }
  return true;
}

// trim = [[BOTH | LEADING | TRAILING] [term] FROM] term
void Parser::trimArguments(Terms& arguments) {
  const std::string side = acceptOneOf({"BOTH", "LEADING", "TRAILING"});
  arguments = {keyword(side.empty() ? "BOTH" : side), keyword(" "),
               sees("FROM") ? keyword(" ") : term()};
  if (accept("FROM")) {
    arguments = {arguments[0], arguments[2], term()};
  } else if (accept(",")) {
    arguments[1] = term();
  }
}

// jsonPath = term "," term [RETURNING type] [wrapper] {behaviour ON (EMPTY | ERROR)}
void Parser::jsonPathArguments(Term& call) {
  Terms& arguments = call.arguments;
  arguments = {term()};
  expect(",");
  arguments.push_back(term());
  if (call.name == "JSON_EXISTS") {
    const std::string onError = acceptOneOf({"TRUE", "FALSE", "UNKNOWN", "ERROR"});
    if (!onError.empty()) expect("ON ERROR");
    return arguments.push_back(keyword(onError.empty() ? "FALSE" : onError));
  }
  const bool isQuery = call.name == "JSON_QUERY";
  arguments.push_back(nullOf(accept("RETURNING") ? dataType() : Type::string()));
  if (isQuery) {
    const std::string wrapper =
        acceptOneOf({"WITHOUT", "WITH CONDITIONAL", "WITH UNCONDITIONAL", "WITH"});
    if (!wrapper.empty()) expectOneOf({"ARRAY WRAPPER", "WRAPPER"});
    arguments.push_back(keyword(wrapper.empty() || wrapper == "WITHOUT" ? "WITHOUT"
                                : wrapper == "WITH CONDITIONAL"         ? "CONDITIONAL"
                                                                        : "UNCONDITIONAL"));
  }
  Terms onEmpty{keyword("NULL")};
  if (!isQuery) onEmpty.push_back(nullOf(Type::Null));
  Terms onError = onEmpty;
  while (!sees(")")) {
    const std::string word = isQuery ? expectOneOf({"NULL", "ERROR", "EMPTY ARRAY", "EMPTY OBJECT"})
                                     : expectOneOf({"NULL", "ERROR", "DEFAULT"});
    Terms behaviour{keyword(word.substr(word.find(' ') + 1))};
    if (!isQuery) behaviour.push_back(word == "DEFAULT" ? term() : nullOf(Type::Null));
    (expectOneOf({"ON EMPTY", "ON ERROR"}) == "ON EMPTY" ? onEmpty : onError) = behaviour;
  }
  for (const Terms& each : {onEmpty, onError})
    arguments.insert(arguments.end(), each.begin(), each.end());
}

// jsonItems = [item {"," item}] [(NULL | ABSENT) ON NULL]
// item = term | [KEY] term (VALUE | ":") term
void Parser::jsonItems(Term& call) {
  const bool isObject = call.name.starts_with("JSON_OBJECT");
  Terms& arguments = call.arguments;
  if (!sees(")") && !sees("NULL ON") && !sees("ABSENT ON")) {
    do {
      if (isObject) {
        if (!sees("KEY VALUE")) accept("KEY");
        arguments.push_back(term());
        expectOneOf({"VALUE", ":", ","});
      }
      arguments.push_back(term());
    } while (accept(","));
  }
  const std::string nulls = acceptOneOf({"NULL ON NULL", "ABSENT ON NULL"});
  const bool keepsNulls = nulls.empty() ? isObject : nulls == "NULL ON NULL";
  arguments.insert(arguments.begin(), keyword(keepsNulls ? "NULL" : "ABSENT"));
}

// suffixes = [nulls] [WITHIN GROUP "(" ORDER BY ... ")"] [FILTER "(" WHERE term ")"] [OVER window]
void Parser::callSuffixes(Term& call) {
  const std::string nulls = acceptOneOf({"IGNORE NULLS", "RESPECT NULLS"});
  if (!nulls.empty()) call.ignoresNulls = nulls == "IGNORE NULLS";
  if (accept("WITHIN GROUP (")) {
    call.orderBy = orderBy();
    expect(")");
  }
  if (accept("FILTER (")) {
    expect("WHERE");
    call.filter = term();
    expect(")");
  }
  if (sees("OVER") && (sees("(", 1) || seesName(1))) {
    take();
    call.over = window();
  }
}

// window = name | "(" [name] [PARTITION BY ...] [ORDER BY ...] [frame] ")"
// frame = (ROWS | RANGE) (bound | BETWEEN bound AND bound)
Window Parser::window() {
  Window spec{here()};
  if (!accept("(")) return {spec.span, name("a window")};
  if (seesName() && !sees("PARTITION") && !sees("ROWS") && !sees("RANGE")) spec.base = name();
  spec.partitionBy = partitionBy();
  spec.orderBy = orderBy();
  if (const std::string unit = acceptOneOf({"ROWS", "RANGE"}); !unit.empty()) {
    const Span start = here();
    const bool hasBoth = accept("BETWEEN");
    Frame& frame = spec.frame.emplace(Frame{unit == "ROWS", frameBound()});
    if (hasBoth) {
      expect("AND");
      frame.to = frameBound();
    }
    if (frame.from.kind > frame.to.kind || frame.from.kind == FrameBound::Kind::End ||
        frame.to.kind == FrameBound::Kind::Start)
      throw Mistake(since(start), "this frame ends before it starts");
  }
  expect(")");
  spec.span = since(spec.span);
  return spec;
}

// bound = CURRENT ROW | (UNBOUNDED | arithmetic) (PRECEDING | FOLLOWING)
FrameBound Parser::frameBound() {
  using enum FrameBound::Kind;
  if (accept("CURRENT ROW")) return {CurrentRow};
  const Level level(*this);
  const TermPtr offset = accept("UNBOUNDED") ? nullptr : arithmetic();
  if (expectOneOf({"PRECEDING", "FOLLOWING"}) == "PRECEDING")
    return {offset ? Preceding : Start, offset};
  return {offset ? Following : End, offset};
}

// sortItem = term [ASC | DESC] [NULLS (FIRST | LAST)]
SortItem Parser::sortItem() {
  SortItem item{term(), acceptOneOf({"ASC", "DESC"}) == "DESC"};
  if (accept("NULLS")) item.nullsFirst = expectOneOf({"FIRST", "LAST"}) == "FIRST";
  return item;
}

std::vector<SortItem> Parser::orderBy() {
  if (!accept("ORDER")) return {};
  expect("BY");
  return commaList(&Parser::sortItem);
}

Terms Parser::partitionBy() {
  if (!accept("PARTITION BY")) return {};
  const Terms terms = commaList(&Parser::term);
  return terms.size() == 1 && terms[0]->calls("ROW") ? terms[0]->arguments : terms;
}

}  // namespace weir::sql::syntax
