// The functions that read JSON.

#include <utility>

#include "io/text/ascii.h"
#include "sql/functions/casts/conversion.h"
#include "sql/functions/compiled.h"
#include "sql/functions/json/json_route.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

/// What a path finds in the first argument. It is valid until the thread's next search.
struct Search {
  Search(const JsonRoute& route, Arguments arguments)
      : root(parseJsonTree(arguments.text(0))), isList(route.fansOut()) {
    isEmpty = root != nullptr && route.isLax();
    isFound = root != nullptr && (route.follow(*root, nodes) || (isList && route.isLax()));
  }

  /// Null unless it has found one value, and that is not JSON's null.
  const JsonNode* single() const {
    return isFound && !isList && nodes[0]->kind != JsonNode::Null ? nodes[0] : nullptr;
  }

  [[noreturn]] void fail(std::string_view wanted, Arguments arguments) const {
    if (root == nullptr) throw Failure(excerpt(arguments.text(0)) + " is not JSON");
    throw Failure("the path " + excerpt(arguments.text(1)) + " leads to no " + std::string(wanted));
  }

  static JsonRoute::Nodes& reused() {
    thread_local JsonRoute::Nodes found;
    return found;
  }

  JsonRoute::Nodes& nodes = reused();
  const JsonNode* root;
  bool isList;
  bool isFound = false;
  /// Whether ON EMPTY, and not ON ERROR, applies if it has not found what is wanted.
  bool isEmpty = false;
};

/// Adds the keywords that a plain call leaves out.
void fillIn(Call& call, std::initializer_list<std::string_view> words) {
  if (call.size() > 2) return;
  for (const std::string_view word : words)
    call.arguments.push_back(word.empty() ? call.null(Type::string())
                                          : constantOf(Value::ofText(word), Type::string()));
}

ExpressionPtr bindIsJson(Call& call) {
  enum Wanted : std::uint8_t { Any, Scalar, Array, Object };
  const std::size_t wanted = call.keyword(1, {"VALUE", "SCALAR", "ARRAY", "OBJECT"});
  return call.eager(Type::Boolean, [wanted](Arguments arguments, Value& result) {
    const JsonNode* const root = arguments[0].isNull() ? nullptr : parseJsonTree(arguments.text(0));
    if (root == nullptr) return result.setBoolean(false);
    result.setBoolean(wanted == Any || wanted == (root->isScalar()                ? Scalar
                                                  : root->kind == JsonNode::Array ? Array
                                                                                  : Object));
  });
}

ExpressionPtr bindJsonExists(Call& call) {
  enum OnError : std::uint8_t { False, True, Unknown, Error };
  fillIn(call, {"FALSE"});
  const std::size_t onError = call.keyword(2, {"FALSE", "TRUE", "UNKNOWN", "ERROR"});
  call.mayFail = onError == Error;
  return call.strict(Type::Boolean, [onError, route = Compiled(call, 1, JsonRoute::compile)](
                                        Arguments arguments, Value& result) {
    const Search search(*route(arguments), arguments);
    if (search.isFound || search.isEmpty) return result.setBoolean(search.isFound);
    if (onError == Error) search.fail("value", arguments);
    result.setBoolean(onError == True);
    if (onError == Unknown) result.setNull();
  });
}

ExpressionPtr bindJsonValue(Call& call) {
  fillIn(call, {"", "NULL", "", "NULL", ""});
  const Type type = call.type(2).is(Type::Null) ? Type::string() : call.type(2);
  const std::optional<Conversion> conversion = conversionOf(Type::string(), type, call.site.zone);
  if (!conversion)
    throw Mistake(call.site.span, "JSON_VALUE cannot return " + type.text(),
                  "use JSON_QUERY for an array or an object");
  if (conversion->usesZone) call.zone();
  const auto failsBy = [&](std::size_t index) {
    call.convert(index + 1, type);
    return call.keyword(index, {"ERROR", "NULL", "DEFAULT"}) == 0;
  };
  const bool failsOnEmpty = failsBy(3), failsOnError = failsBy(5);
  call.mayFail = failsOnEmpty || failsOnError;
  return call.eager(
      type, [=, convert = conversion->convert, route = Compiled(call, 1, JsonRoute::compile)](
                Arguments arguments, Value& result) {
        if (arguments[0].isNull() || arguments[1].isNull()) return result.setNull();
        const Search search(*route(arguments), arguments);
        bool isEmpty = search.isEmpty;
        if (const JsonNode* const node = search.single(); node != nullptr && node->isScalar()) {
          if (!convert) return result.setText(node->text);
          if (convert(Value::ofText(node->text), result) == Fault::None) return;
          isEmpty = false;
        }
        if (isEmpty ? failsOnEmpty : failsOnError) search.fail(type.text(), arguments);
        result = arguments[isEmpty ? 4 : 6];
      });
}

/// The elements of a JSON array, with each string as it is and anything else as JSON.
void splitJsonArray(Value& result) {
  const JsonNode* const array = parseJsonTree(result.text());
  if (array == nullptr || array->kind != JsonNode::Array) return result.setNull();
  Value::Items& items = result.editItems();
  for (const JsonNode* node = array->first(); node != array->after(); node = node->after()) {
    Value& item = items.emplace_back();
    if (node->kind == JsonNode::String) {
      item.setText(node->text);
    } else if (node->kind != JsonNode::Null) {
      appendJsonTree(*node, item.editText());
    }
  }
}

enum class Wrapper : std::uint8_t { Without, Conditional, Unconditional };

/// False if the search has found no array or object, and nothing to wrap.
bool appendFound(const Search& search, Wrapper wrapper, std::string& json) {
  const JsonNode* const single = search.single();
  if (!search.isFound || (!search.isList && single == nullptr)) return false;
  if (single != nullptr && single->isScalar() && wrapper == Wrapper::Without) return false;
  const bool isArray = search.isList || single->kind == JsonNode::Array;
  const bool wraps =
      wrapper == Wrapper::Unconditional || (wrapper == Wrapper::Conditional && !isArray);
  const std::size_t brackets = (wraps ? 1 : 0) + (search.isList ? 1 : 0);
  json.append(brackets, '[');
  for (const JsonNode* const node : search.nodes) {
    appendJsonTree(*node, json += json.size() > brackets ? "," : "");
    checkResultSize(json.size());
  }
  json.append(brackets, ']');
  return true;
}

ExpressionPtr bindJsonQuery(Call& call) {
  enum Otherwise : std::uint8_t { Null, Error, Array, Object };
  fillIn(call, {"", "WITHOUT", "NULL", "NULL"});
  const bool splits = call.type(2).is(Type::Array);
  if (!isAssignable(splits ? call.type(2).parts[0] : call.type(2), Type::string()))
    throw Mistake(call.site.span,
                  "JSON_QUERY returns STRING or ARRAY<STRING>, not " + call.type(2).text());
  const auto wrapper =
      static_cast<Wrapper>(call.keyword(3, {"WITHOUT", "CONDITIONAL", "UNCONDITIONAL"}));
  const auto otherwiseAt = [&](std::size_t index) {
    return call.keyword(index, {"NULL", "ERROR", "ARRAY", "OBJECT"});
  };
  const std::size_t onEmpty = otherwiseAt(4), onError = otherwiseAt(5);
  call.mayFail = onEmpty == Error || onError == Error;
  return call.eager(
      splits ? Type::arrayOf(Type::string()) : Type::string(),
      [=, route = Compiled(call, 1, JsonRoute::compile)](Arguments arguments, Value& result) {
        if (arguments[0].isNull() || arguments[1].isNull()) return result.setNull();
        const Search search(*route(arguments), arguments);
        if (!appendFound(search, wrapper, emptyText(result))) {
          const std::size_t otherwise = search.isEmpty ? onEmpty : onError;
          if (otherwise == Error) search.fail("array or object", arguments);
          if (otherwise == Null) return result.setNull();
          result.setText(otherwise == Array ? "[]" : "{}");
        }
        if (splits) splitJsonArray(result);
      });
}

void unquoteJson(Arguments arguments, Value& result) {
  const std::string_view text = arguments.text(0);
  const JsonNode* const root =
      text.starts_with('"') && text.ends_with('"') ? parseJsonTree(text) : nullptr;
  result.setText(root != nullptr ? root->text : text);
}

void normalizeJson(Arguments arguments, Value& result) {
  if (trimBlanks(arguments.text(0)).empty()) return result.setNull();
  const JsonNode* const root = parseJsonTree(arguments.text(0));
  if (root == nullptr) throw Failure(excerpt(arguments.text(0)) + " is not JSON");
  appendJsonTree(*root, emptyText(result));
}

}  // namespace

FunctionTable jsonQueryFunctions() {
  static constexpr Function table[] = {
      {"IS JSON", "STRING, STRING", bindIsJson},
      {"JSON_EXISTS", "STRING, STRING [, STRING]", bindJsonExists},
      {"JSON_VALUE", "STRING, STRING", bindJsonValue},
      {"JSON_VALUE", "STRING, STRING, ANY, STRING, ANY, STRING, ANY", bindJsonValue},
      {"JSON_QUERY", "STRING, STRING", bindJsonQuery},
      {"JSON_QUERY", "STRING, STRING, ANY, STRING, STRING, STRING", bindJsonQuery},
      {"JSON_UNQUOTE", "STRING", Type::VarChar, unquoteJson},
      {"JSON", "STRING", Type::VarChar, normalizeJson, Function::MayFail},
  };
  return table;
}

}  // namespace weir::sql
