#include "sql/functions/json/json_tree.h"

#include <simdjson.h>

#include <map>
#include <vector>

#include "io/text/ascii.h"
#include "sql/functions/characters.h"
#include "sql/functions/json/json_text.h"

namespace weir::sql {
namespace {

namespace ondemand = simdjson::ondemand;

bool isJsonNumber(std::string_view text) {
  const auto takeDigits = [&] { return !consumeWhile(text, isDigit).empty(); };
  consume(text, "-");
  if (!consume(text, "0") && !takeDigits()) return false;
  if (consume(text, ".") && !takeDigits()) return false;
  if (!consume(text, "e") && !consume(text, "E")) return text.empty();
  if (!consume(text, "+")) consume(text, "-");
  return takeDigits() && text.empty();
}

/// simdjson's own tree would lose the spelling of numbers, such as the zero of 1.50.
class TreeBuilder {
 public:
  const JsonNode* build(std::string_view text) {
    // Within an array, a scalar needs no treatment of its own.
    padded_.assign(1, '[').append(text).append(1, ']').append(simdjson::SIMDJSON_PADDING, ' ');
    nodes_.clear();
    ondemand::document document;
    ondemand::value wrapper;
    const char* rest = nullptr;
    const bool isValid =
        parser_.iterate(padded_.data(), text.size() + 2, padded_.size()).get(document) == 0 &&
        document.get_value().get(wrapper) == 0 && add(wrapper, {}, 0) &&
        document.current_location().get(rest) == simdjson::OUT_OF_BOUNDS;
    return isValid && nodes_[0].childCount == 1 ? &nodes_[1] : nullptr;
  }

 private:
  static constexpr int depthMax = 200;

  bool add(ondemand::value value, std::string_view key, int depth) {
    ondemand::json_type type{};
    if (depth > depthMax || value.type().get(type) != 0) return false;
    const std::size_t index = nodes_.size();
    nodes_.push_back({.key = key});
    if (type != ondemand::json_type::array && type != ondemand::json_type::object)
      return fillScalar(value, type, nodes_.back());
    std::uint32_t count = 0;
    const bool isArray = type == ondemand::json_type::array;
    if (!(isArray ? addElements(value, depth, count) : addMembers(value, depth, count)))
      return false;
    nodes_[index] = {isArray ? JsonNode::Array : JsonNode::Object,
                     static_cast<std::uint32_t>(nodes_.size() - index), count, key};
    return true;
  }

  static bool fillScalar(ondemand::value value, ondemand::json_type type, JsonNode& node) {
    if (type == ondemand::json_type::string) {
      node.kind = JsonNode::String;
      return value.get_string().get(node.text) == 0;
    }
    node.text = trimmed(value.raw_json_token());
    node.kind = node.text == "null"                           ? JsonNode::Null
                : node.text == "true" || node.text == "false" ? JsonNode::Boolean
                                                              : JsonNode::Number;
    return node.kind != JsonNode::Number || isJsonNumber(node.text);
  }

  bool addElements(ondemand::value value, int depth, std::uint32_t& count) {
    ondemand::array array;
    if (value.get_array().get(array) != 0) return false;
    for (auto element : array) {
      if (element.error() != 0 || !add(element.value_unsafe(), {}, depth + 1)) return false;
      ++count;
    }
    return true;
  }

  bool addMembers(ondemand::value value, int depth, std::uint32_t& count) {
    ondemand::object object;
    if (value.get_object().get(object) != 0) return false;
    for (auto member : object) {
      std::string_view key;
      if (member.unescaped_key().get(key) != 0 ||
          !add(member.value_unsafe().value(), key, depth + 1))
        return false;
      ++count;
    }
    return true;
  }

  ondemand::parser parser_;
  std::string padded_;
  std::vector<JsonNode> nodes_;
};

}  // namespace

const JsonNode* parseJsonTree(std::string_view text) {
  thread_local TreeBuilder builder;
  return builder.build(text);
}

void appendJsonTree(const JsonNode& node, std::string& json) {
  if (node.kind == JsonNode::String) return appendJsonString(node.text, json);
  if (node.isScalar()) return void(json += node.text);
  json += node.kind == JsonNode::Array ? '[' : '{';
  std::map<std::string_view, const JsonNode*> members;
  for (const JsonNode* child = node.first(); child != node.after(); child = child->after()) {
    if (node.kind == JsonNode::Object) {
      members[child->key] = child;
    } else {
      appendJsonTree(*child, json += child == node.first() ? "" : ",");
    }
  }
  for (const auto& [key, member] : members) {
    appendJsonString(key, json += member == members.begin()->second ? "" : ",");
    appendJsonTree(*member, json += ':');
  }
  json += node.kind == JsonNode::Array ? ']' : '}';
}

}  // namespace weir::sql
