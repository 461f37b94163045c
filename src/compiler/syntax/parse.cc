#include "compiler/syntax/parse.h"

#include "compiler/syntax/cursor.h"

namespace weir::compiler::syntax {
namespace {

/// namespaceName : ID ('.' ID)*
std::string namespaceName(Cursor& in) {
  std::string space = in.name("a namespace").text;
  while (in.accept(".")) space += '.' + in.name("a namespace").text;
  return space;
}

/// use : 'use' namespaceName '::' ('*' | ID) ';'
Name use(Cursor& in) {
  const std::string space = namespaceName(in);
  if (!in.accept("::")) in.failExpecting("\"::\"", "write use " + space + "::*;");
  Name name = in.sees("*") ? Name{"*", in.next().position} : in.name("a definition");
  name.space = space;
  in.expect(";");
  return name;
}

/// head : ('void' | type) ID '(' (parameter (',' parameter)*)? ')'
/// parameter : 'mutable'? type ID, where a prototype may leave out the name
void head(Cursor& in, Function& function, bool isPrototype) {
  function.result = type(in);
  function.name = in.name("a function");
  in.expect("(");
  if (in.accept(")")) return;
  function.parameters = in.list(",", [&](Cursor& each) {
    Declaration parameter{.isMutable = each.accept("mutable")};
    parameter.type = std::make_shared<TypeExpr>(type(each));
    if (!isPrototype) {
      parameter.name = each.name("a parameter");
    } else if (!each.sees(",") && !each.sees(")")) {
      parameter.name = {std::string(each.next().text)};
    }
    return parameter;
  });
  in.expect(")");
}

/// definition : use | 'type' typeDefinition | annotations 'public'? composite
///            | ('public' | 'stateful')* head block
void definition(Cursor& in, File& file) {
  if (in.accept("use")) return file.uses.push_back(use(in));
  std::vector<Annotation> marks = annotations(in);
  Function function;
  while (in.sees("public") || in.sees("stateful")) function.modifiers.emplace_back(in.next().text);
  if (in.accept("type")) return file.types.push_back(typeDefinition(in));
  if (in.sees("composite")) return file.composites.push_back(composite(in, std::move(marks)));
  if (!in.seesName() && !in.sees("void") && !seesTypeKeyword(in)) {
    in.failExpecting("a composite, function or type",
                     in.sees("stream") ? "operators stand in composite Main { graph ... }" : "");
  }
  head(in, function, false);
  function.body = block(in);
  file.functions.push_back(std::move(function));
}

/// prototype : modifier* ('<' ID ID (',' ID ID)* '>')? modifier* head ';'
Function prototype(Cursor& in) {
  Function function;
  const auto modifiers = [&] {
    while (in.sees("public") || in.sees("stateful") || in.sees("contextual") || in.sees("prints"))
      function.modifiers.emplace_back(in.next().text);
  };
  modifiers();
  if (in.accept("<")) {
    function.typeVariables = in.list(",", [](Cursor& each) {
      std::string constraint(each.next().text);
      return std::pair(std::move(constraint), each.name("a type variable").text);
    });
    in.expect(">");
  }
  modifiers();
  head(in, function, true);
  in.expect(";");
  return function;
}

}  // namespace

/// file : ('namespace' namespaceName ';')? definition*
File parse(const Source& source) {
  File file{&source};
  Cursor in(source, file.diagnostics);
  in.recovering([&] {
    if (!in.accept("namespace")) return;
    file.space = namespaceName(in);
    in.expect(";");
  });
  while (!in.atEnd()) in.recovering([&] { definition(in, file); });
  return file;
}

File parsePrototypes(const Source& source, const std::string& space) {
  File file{&source, space};
  Cursor in(source, file.diagnostics);
  while (!in.atEnd()) in.recovering([&] { file.functions.push_back(prototype(in)); });
  return file;
}

std::vector<TypeExpr> parseTypes(const Source& source, Diagnostics& diagnostics) {
  Cursor in(source, diagnostics);
  std::vector<TypeExpr> types;
  in.recovering([&] { types = in.list("|", type); });
  return types;
}

}  // namespace weir::compiler::syntax
