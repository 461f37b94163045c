#include <algorithm>

#include "compiler/syntax/cursor.h"

namespace weir::compiler::syntax {
namespace {

template <class T>
void append(std::vector<T>& to, std::vector<T> more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

/// streamType : 'stream' '<' tupleBody '>'
TypeExpr streamType(Cursor& in) {
  in.expect("stream");
  in.expect("<");
  TypeExpr result = tupleBody(in);
  in.expect(">");
  return result;
}

/// port : streamType? ID
Port port(Cursor& in) {
  Port result;
  if (in.sees("stream")) result.type = streamType(in);
  result.streams.push_back(in.name("a stream"));
  return result;
}

/// output : streamType ID ('as' ID)?
Port output(Cursor& in) {
  if (!in.sees("stream")) {
    in.failExpecting("an operator invocation",
                     "write stream<T> Name = Operator(Input) {}, or () as Name = ... for a sink");
  }
  Port result = port(in);
  if (in.accept("as")) result.alias = in.name("a port");
  return result;
}

/// input : streamType? ID (',' ID)* ('as' ID)?
Port input(Cursor& in) {
  Port result = port(in);
  while (in.accept(",")) result.streams.push_back(in.name("a stream"));
  if (in.accept("as")) result.alias = in.name("a port");
  return result;
}

/// actual : (type | expression (',' expression)*) ';'
void actual(Cursor& in, Setting& setting) {
  if (seesTypeKeyword(in)) {
    setting.type = type(in);
  } else {
    setting.values = in.list(",", expression);
  }
  in.expect(";");
}

constexpr std::string_view outputPort = "an output port";

/// settings : (ID ':' actual)+
void settings(Cursor& in, std::string_view what, std::vector<Setting>& into) {
  do {
    in.recovering([&] {
      Setting setting{in.name(what)};
      if (!in.accept(":")) {
        in.failExpecting(
            "\":\"", what == outputPort && in.sees("=")
                         ? "name the port once, and put commas between: output Out : a = 1, b = 2;"
                         : "write " + setting.name.text + " : ...;");
      }
      actual(in, setting);
      into.push_back(std::move(setting));
    });
  } while (in.seesName());
}

bool seesLogic(const Cursor& in) {
  return in.sees("state") || in.sees("onTuple") || in.sees("onPunct") || in.sees("onProcess");
}

/// logic : 'state' ':' (declarations | '{' declarations+ '}')
///       | ('onTuple' ID | 'onPunct' ID | 'onProcess') ':' statement
void logic(Cursor& in, Invoke& invoke) {
  if (!seesLogic(in)) in.failExpecting("state, onTuple, onPunct or onProcess");
  const Token& event = in.next();
  Handler handler{{std::string(event.text), event.position}};
  if (event.kind == Token::Kind::Keyword) handler.port = in.name("an input port");
  in.expect(":");
  if (event.text != "state") {
    handler.body = statement(in);
    invoke.handlers.push_back(std::move(handler));
  } else if (in.accept("{")) {
    while (!in.sees("}") && !in.atEnd())
      in.recovering([&] { append(invoke.state, declarations(in)); });
    in.expect("}");
  } else {
    append(invoke.state, declarations(in));
  }
}

/// clause : 'logic' logic+ | ('window' | 'param' | 'output' | 'config') settings
void clause(Cursor& in, Invoke& invoke) {
  if (in.accept("logic")) {
    do {
      in.recovering([&] { logic(in, invoke); });
    } while (seesLogic(in));
  } else if (in.accept("window")) {
    settings(in, "an input port", invoke.windows);
  } else if (in.accept("param")) {
    settings(in, "a parameter", invoke.parameters);
  } else if (in.accept("output")) {
    settings(in, outputPort, invoke.assignments);
  } else if (in.accept("config")) {
    settings(in, "a setting", invoke.configs);
  } else {
    in.failExpecting("logic, window, param, output, config or \"}\"",
                     seesLogic(in) ? "put logic before it" : "");
  }
}

/// invoke : annotations (output | '(' (output (';' output)*)? ')' ('as' ID)?)
///          '=' qualifiedName '(' (input (';' input)*)? ')' '{' clause* '}'
Invoke invoke(Cursor& in) {
  Invoke result{annotations(in)};
  if (in.accept("(")) {
    if (!in.sees(")")) result.outputs = in.list(";", output);
    in.expect(")");
    if (result.outputs.empty() && !in.sees("as")) {
      in.failExpecting("\"as\"", "an operator with no output needs a name: () as Name = ...");
    }
    if (in.accept("as")) result.name = in.name("an operator");
  } else {
    result.outputs.push_back(output(in));
  }
  if (result.name.text.empty()) result.name = result.outputs.front().streams.front();
  in.expect("=");
  result.callee = in.qualifiedName("an operator");
  in.expect("(");
  if (!in.sees(")")) result.inputs = in.list(";", input);
  in.expect(")");
  if (!in.accept("{")) in.failExpecting("\"{\"", "an invocation has a body, if only {}");
  while (!in.accept("}")) clause(in, result);
  return result;
}

bool seesMode(const Cursor& in) {
  const bool isType = in.sees("type") && in.peek(1).text.starts_with('$');
  return isType || in.sees("attribute") || in.sees("expression") || in.sees("function") ||
         in.sees("operator");
}

/// formal : ('attribute' | 'expression' ('<' type '>')? | 'function' | 'operator' | 'type')
///          ID (';' | ':' actual)
Formal formal(Cursor& in) {
  if (!seesMode(in)) {
    in.failExpecting("attribute, expression, function, operator or type",
                     "write a parameter as expression<int32> $name;");
  }
  Formal result{std::string(in.next().text)};
  if (result.mode == "expression" && in.accept("<")) {
    result.type = type(in);
    in.expect(">");
  }
  const Name name = result.setting.name = in.name("a parameter");
  if (!name.text.starts_with('$')) {
    in.fail(name.position, "a composite's parameter starts with $", "write $" + name.text);
  }
  if (in.accept(":")) {
    actual(in, result.setting);
  } else {
    in.expect(";");
  }
  return result;
}

/// compositeClause : 'param' formal+ | 'type' ('static'? typeDefinition)+ | 'graph' invoke+
///                 | 'config' settings
void compositeClause(Cursor& in, Composite& result) {
  if (in.accept("param")) {
    do {
      in.recovering([&] { result.formals.push_back(formal(in)); });
    } while (seesMode(in));
  } else if (in.accept("type")) {
    do {
      in.recovering([&] {
        in.accept("static");
        result.types.push_back(typeDefinition(in));
      });
    } while (in.seesName() || in.sees("static"));
  } else if (in.accept("graph")) {
    while (!in.sees("}") && !in.sees("config") && !in.atEnd()) {
      in.recovering([&] { result.graph.push_back(invoke(in)); });
    }
  } else if (in.accept("config")) {
    settings(in, "a setting", result.configs);
  } else {
    in.failExpecting("param, type, graph, config or \"}\"",
                     in.sees("stream") || in.sees("(") ? "put graph before the operators" : "");
  }
}

}  // namespace

bool Port::answersTo(const std::string& word) const {
  return name().text == word ||
         std::any_of(streams.begin(), streams.end(),
                     [&](const Name& stream) { return stream.text == word; });
}

std::optional<std::size_t> findPort(const std::vector<Port>& ports, const std::string& word) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].name().text == word) return i;
    if (!found && ports[i].answersTo(word)) found = i;
  }
  return found;
}

/// annotations : ('@' ID ('(' (ID '=' conditional (',' ID '=' conditional)*)? ')')?)*
std::vector<Annotation> annotations(Cursor& in) {
  std::vector<Annotation> all;
  while (in.accept("@")) {
    Annotation& annotation = all.emplace_back(Annotation{in.name("an annotation")});
    // The parenthesis may open the invocation's outputs instead.
    const bool opensOutputs = in.sees("stream", 1) || (in.sees(")", 1) && in.sees("as", 2));
    if (opensOutputs || !in.accept("(") || in.accept(")")) continue;
    annotation.settings = in.list(",", [](Cursor& each) {
      Setting setting{each.name("a key")};
      each.expect("=");
      setting.values.push_back(conditional(each));
      return setting;
    });
    in.expect(")");
  }
  return all;
}

/// composite : 'composite' ID ('(' (ports (';' ports)?)? ')')? '{' compositeClause* '}'
/// ports : ('input' | 'output') port (',' port)*
Composite composite(Cursor& in, std::vector<Annotation> annotations) {
  in.expect("composite");
  Composite result{in.name("a composite"), std::move(annotations)};
  if (in.accept("(") && !in.accept(")")) {
    do {
      if (!in.sees("input") && !in.sees("output")) in.failExpecting("input or output");
      std::vector<Port>& ports = in.next().text == "input" ? result.inputs : result.outputs;
      append(ports, in.list(",", port));
    } while (in.accept(";"));
    in.expect(")");
  }
  in.expect("{");
  while (!in.accept("}")) compositeClause(in, result);
  return result;
}

}  // namespace weir::compiler::syntax
