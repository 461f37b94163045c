#include "compiler/syntax/cursor.h"

namespace weir::compiler::syntax {
namespace {

Name keyword(Cursor& in) {
  const Token& token = in.next();
  return {std::string(token.text), token.position};
}

/// typeName : qualifiedName ('.' ID)?
TypeExpr typeName(Cursor& in) {
  TypeExpr result{TypeExpr::Kind::Named, in.qualifiedName("a type")};
  if (in.accept(".")) result.names.push_back(in.name("a type"));
  return result;
}

/// The rest of a tuple body that starts with `first`.
TypeExpr tupleBodyFrom(Cursor& in, TypeExpr first) {
  const bool hasNames = !in.sees(",") && !in.sees(">") && !in.sees(";");
  TypeExpr result{hasNames ? TypeExpr::Kind::Attributes : TypeExpr::Kind::Extension,
                  {"tuple", first.name.position}};
  result.parts.push_back(std::move(first));
  for (;;) {
    if (hasNames && (in.sees(",") || in.sees(">"))) {
      in.failExpecting("the name of an attribute",
                       "to mix types and attributes, write tuple<A, tuple<int32 x>>");
    }
    if (hasNames) result.names.push_back(in.name("an attribute"));
    if (!hasNames && in.seesName()) {
      in.fail(in.peek().position, "a tuple lists either attributes or tuple types, not both",
              "write tuple<A, tuple<int32 x>>");
    }
    if (!in.accept(",")) return result;
    result.parts.push_back(type(in));
  }
}

}  // namespace

bool seesTypeKeyword(const Cursor& in, std::size_t ahead) {
  return isTypeKeyword(in.peek(ahead).text) ||
         (in.sees("optional", ahead) && in.sees("<", ahead + 1));
}

std::size_t typeNameLength(const Cursor& in, std::size_t ahead) {
  const std::size_t length = in.namespaceLength(ahead);
  if (!in.seesName(ahead + length)) return 0;
  return length + (in.sees(".", ahead + length + 1) && in.seesName(ahead + length + 2) ? 3 : 1);
}

/// type : typeName | primitive | 'rstring' bound? | 'enum' '{' ID (',' ID)* '}'
///      | ('list' | 'set') '<' type '>' bound? | 'map' '<' type ',' type '>' bound?
///      | 'optional' '<' type '>' | 'tuple' '<' tupleBody '>' | 'xml' ('<' STRING '>')?
TypeExpr type(Cursor& in) {
  const Cursor::Nesting nesting(in);
  if (!seesTypeKeyword(in) && !in.sees("void")) {
    if (!in.seesName()) in.failExpecting("a type");
    return typeName(in);
  }
  TypeExpr result{TypeExpr::Kind::Keyword, keyword(in)};
  const std::string word = result.name.text;
  const bool isCollection = word == "list" || word == "set" || word == "map";
  if (word == "enum") {
    in.expect("{");
    result.names = in.list(",", [](Cursor& each) { return each.name("an enumerator"); });
    in.expect("}");
  } else if (word == "tuple") {
    in.expect("<");
    result = tupleBody(in);
    in.expect(">");
  } else if (isCollection || word == "optional") {
    in.expect("<");
    result.parts.push_back(type(in));
    if (word == "map") {
      in.expect(",");
      result.parts.push_back(type(in));
    }
    in.expect(">");
  } else if (word == "xml" && in.accept("<")) {
    in.next();
    in.expect(">");
  }
  if ((isCollection || word == "rstring") && in.accept("[")) {
    result.bound = std::make_shared<Expr>(expression(in));
    in.expect("]");
  }
  return result;
}

/// tupleBody : type ID (',' type ID)* | type (',' type)*
TypeExpr tupleBody(Cursor& in) { return tupleBodyFrom(in, type(in)); }

TypeDefinition typeDefinition(Cursor& in) {
  TypeDefinition result{in.name("a type")};
  in.expect("=");
  result.type = type(in);
  const bool goesOn = in.sees(",") || in.sees(",", 1) || in.sees(";", 1);
  if (!in.sees(";") && goesOn) result.type = tupleBodyFrom(in, std::move(result.type));
  in.expect(";");
  return result;
}

}  // namespace weir::compiler::syntax
