// The functions that write JSON.

#include <map>
#include <utility>

#include "io/text/hex.h"
#include "io/text/utf8.h"
#include "sql/functions/json/json_text.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

/// Writes the arguments of JSON_OBJECT or JSON_ARRAY.
class ItemWriter {
 public:
  explicit ItemWriter(const Call& call) : keepsNulls_(call.keyword(0, {"NULL", "ABSENT"}) == 0) {
    for (const ExpressionPtr& argument : call.arguments) {
      const std::string& name = argument->name;
      items_.push_back(
          {argument->type, name == "JSON" || name == "JSON_OBJECT" || name == "JSON_ARRAY"});
    }
  }

  bool keeps(const Value& value) const { return keepsNulls_ || !value.isNull(); }

  void append(Arguments arguments, std::size_t index, std::string& json) const {
    if (items_[index].isJson && !arguments[index].isNull()) {
      json += arguments.text(index);
    } else {
      appendJson(arguments[index], items_[index].type, json);
    }
    checkResultSize(json.size());
  }

  ExpressionPtr finish(Call& call, Routine::Scalar scalar) const {
    // A constant or a column would not show that it was taken as JSON.
    std::string context;
    for (std::size_t i = 0; i < items_.size(); ++i)
      if (items_[i].isJson) context += (context.empty() ? "FORMAT JSON " : " ") + std::to_string(i);
    return call.make(
        Type::string(),
        {.flow = Routine::Flow::Eager, .scalar = std::move(scalar), .context = context});
  }

 private:
  struct Item {
    Type type;
    /// Whether its text is JSON already, and so is not quoted.
    bool isJson;
  };

  bool keepsNulls_;
  std::vector<Item> items_;
};

ExpressionPtr bindJsonArray(Call& call) {
  const ItemWriter writer(call);
  return writer.finish(call, [writer](Arguments arguments, Value& result) {
    std::string& json = result.editText() = "[";
    for (std::size_t i = 1; i < arguments.size(); ++i)
      if (writer.keeps(arguments[i]))
        writer.append(arguments, i, json += json.size() > 1 ? "," : "");
    json += ']';
  });
}

ExpressionPtr bindJsonObject(Call& call) {
  for (std::size_t i = 1; i < call.size(); i += 2) {
    if (i + 1 == call.size() || !call.type(i).isString())
      throw Mistake(call.site.span, "JSON_OBJECT takes pairs of a string and a value",
                    "write JSON_OBJECT('a' VALUE 1)");
  }
  const ItemWriter writer(call);
  return writer.finish(call, [writer](Arguments arguments, Value& result) {
    std::map<std::string_view, std::size_t> members;
    for (std::size_t i = 1; i < arguments.size(); i += 2) {
      if (arguments[i].isNull()) throw Failure("a key of a JSON object is NULL");
      if (writer.keeps(arguments[i + 1])) members[arguments.text(i)] = i + 1;
    }
    std::string& json = result.editText() = "{";
    for (const auto& [key, index] : members) {
      appendJsonString(key, json += json.size() > 1 ? "," : "");
      writer.append(arguments, index, json += ':');
    }
    json += '}';
  });
}

ExpressionPtr bindJsonString(Call& call) {
  return call.strict(Type::string(), [type = call.type(0)](Arguments arguments, Value& result) {
    appendJson(arguments[0], type, emptyText(result));
    checkResultSize(result.text().size());
  });
}

/// Unlike the other functions, it also escapes "/" and all that is not ASCII.
void quoteJson(Arguments arguments, Value& result) {
  std::string quoted;
  appendJsonString(arguments.text(0), quoted);
  std::string& json = emptyText(result);
  for (const char16_t unit : toUtf16(quoted)) {
    if (unit == '/') json += '\\';
    if (unit < 0x80) {
      json += static_cast<char>(unit);
    } else {
      appendHex(std::string{static_cast<char>(unit >> 8), static_cast<char>(unit)}, json += "\\u");
    }
  }
  checkResultSize(json.size());
}

}  // namespace

FunctionTable jsonBuildingFunctions() {
  static constexpr Function table[] = {
      {"JSON_ARRAY", "STRING [, ANY, ...]", bindJsonArray},
      {"JSON_OBJECT", "STRING [, ANY, ...]", bindJsonObject},
      {"JSON_STRING", "ANY", bindJsonString},
      {"JSON_QUOTE", "STRING", Type::VarChar, quoteJson},
  };
  return table;
}

}  // namespace weir::sql
