// Uses simdjson's DOM, which picks its kernel at run time and checks the whole record. The
// On-Demand front end is fixed at compile time and does not check the values that it skips.

#include "io/json/json_parser.h"

#include <simdjson.h>

#include <array>
#include <charconv>
#include <utility>

#include "io/json/bindings.h"
#include "io/json/fast_json.h"
#include "io/json/json_faults.h"
#include "io/json/json_survey.h"
#include "io/json/number_literals.h"
#include "io/json/surrogates.h"
#include "io/record_schema.h"
#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "io/text/value_parser.h"

namespace weir::detail {
namespace {

static_assert(recordPaddingBytes >= simdjson::SIMDJSON_PADDING);

namespace dom = simdjson::dom;
using Kind = Schema::Kind;
using Type = dom::element_type;

/// `record` without what may stand around it.
std::string_view trimmed(std::string_view record) {
  // Files that were joined with cat each bring their byte order mark.
  consume(record, "\xEF\xBB\xBF");
  consumeWhile(record, isSpace);
  while (!record.empty() && isSpace(record.back())) record.remove_suffix(1);
  return record;
}

ValueRules rulesOf(const JsonReadOptions& options, DecimalMark mark) {
  const bool declared = options.declared.has_value();
  return {notationOf(mark, declared ? Notation::Point : Notation::LikelyPoint),
          declared ? std::vector<std::string>() : defaultMissingWords(), options.time, declared,
          mark != DecimalMark::Detect};
}

// Each `read` function returns false after it has set `fault_` or `needsDigits_`.
class JsonParser final : public RecordParser {
 public:
  JsonParser(Schema schema, const JsonReadOptions& options)
      : schema_(std::move(schema)),
        root_(bindJson(schema_, options.columns, columns_)),
        declared_(options.declared),
        strings_(rulesOf(options, options.decimalMark)),
        literals_(rulesOf(options, DecimalMark::Point)),
        commonTimes_(options.time, declared_.has_value()) {
    if (declared_ && !options.columns.empty())
      throw UsageError("the option columns does not apply to a declared form");
  }

  std::optional<RecordFault> parse(std::string_view record, std::uint64_t line, void* tuple,
                                   LedgerPage* page) override {
    line_ = line;
    columns_.page = page;
    record = trimmed(record);
    if (readWhole(record, tuple) || (hasBadEscape_ && readMended(record, tuple)))
      return std::nullopt;
    return std::move(fault_);
  }

  std::vector<std::string> columns() const override { return columns_.names; }

  bool survey(std::string_view record, ColumnStates& states) override {
    if (declared_) return false;
    record = trimmed(record);
    columns_.surveyed = &states;
    dom::element root;
    const bool doubt =
        parser_.parse(record.data(), record.size(), false).get(root) != simdjson::SUCCESS ||
        !root.is_object() || surveyJson(root, root_, strings_, states);
    columns_.surveyed = nullptr;
    return doubt;
  }

  std::vector<std::string> lastWarnings(const ColumnStates& states) const override {
    return declared_ ? std::vector<std::string>() : absentMembers(root_, states);
  }

 private:
  bool readWhole(std::string_view record, void* tuple) {
    record_ = record;
    needsDigits_ = numbersAreOffsets_ = hasBadEscape_ = false;
    return readRecord(record, tuple) || (needsDigits_ && readWithDigits(tuple));
  }

  bool readMended(std::string_view record, void* tuple) {
    mended_ = withSurrogatesDecoded(record);
    const std::size_t size = mended_.size();
    mended_.append(recordPaddingBytes, ' ');
    return readWhole({mended_.data(), size}, tuple);
  }

  bool readWithDigits(void* tuple) {
    if (!replaceNumbersByOffsets(record_, rewritten_)) {
      return fail({syntaxReason(simdjson::TAPE_ERROR, record_)});
    }
    numbersAreOffsets_ = true;
    const std::size_t size = rewritten_.size();
    rewritten_.append(recordPaddingBytes, ' ');
    return readRecord({rewritten_.data(), size}, tuple);
  }

  bool readRecord(std::string_view json, void* tuple) {
    dom::element root;
    if (const auto error = parser_.parse(json.data(), json.size(), false).get(root)) {
      needsDigits_ = error == simdjson::NUMBER_ERROR || error == simdjson::TAPE_ERROR;
      hasBadEscape_ = error == simdjson::STRING_ERROR;
      return fail({syntaxReason(error, record_)});
    }
    if (schema_.kind != Kind::Struct) return read(root, root_, tuple);
    if (!root.is_object()) return fail({"is not a JSON object"});
    return readStruct(root, root_, tuple);
  }

  // Most members are plain values, or optional ones that held a value in an earlier record.
  [[gnu::flatten]] bool read(dom::element element, JsonBinding& binding, void* value) {
    const Schema& schema = *binding.schema;
    const bool isOptional = schema.kind == Kind::Optional;
    if (numbersAreOffsets_ || (isOptional && !isTagged(schema.sequence, value)))
      return readAny(element, binding, value);
    JsonBinding& content = isOptional ? binding.parts.front() : binding;
    if (std::string_view text;
        isTemporal(*content.schema)
            ? element.get(text) == simdjson::SUCCESS && readCommonTime(text, content, value)
            : storeConverted(element, *content.schema, value)) {
      return true;
    }
    return readAny(element, binding, value);
  }

  [[gnu::noinline]] bool readAny(dom::element element, JsonBinding& binding, void* value) {
    const Schema& schema = *binding.schema;
    if (schema.kind == Kind::Optional) return readOptional(element, binding, value);
    if (element.is_null()) return fail("null", nullProblem());
    if (schema.kind == Kind::Struct) return readStruct(element, binding, value);
    if (isObjectMap(schema)) return readMap(element, binding, value);
    if (schema.isCollection()) return readList(element, binding, value);
    return readScalar(element, binding, value);
  }

  bool readOptional(dom::element element, JsonBinding& binding, void* value) {
    JsonBinding& content = binding.parts.front();
    const Kind kind = content.schema->kind;
    const bool isText = kind == Kind::String || kind == Kind::Bytes || kind == Kind::Enum;
    const bool missing = element.is_null() || (!isText && element.is_string() &&
                                               strings_.isMissing(trimBlanks(element)));
    const Schema::Sequence& optional = binding.schema->sequence;
    if (!missing) {
      if (read(element, content, makePresent(optional, value))) return true;
      const bool isToBeTriedAgain = needsDigits_ && !numbersAreOffsets_;
      if (!declared_ || !declared_->lenient || isToBeTriedAgain) return false;
    }
    optional.resize(value, 0);
    return true;
  }

  bool readList(dom::element element, JsonBinding& binding, void* value) {
    dom::array array;
    if (element.get(array) != simdjson::SUCCESS) return failAt(element, "is not an array");
    auto next = array.begin();
    std::size_t index = 0;
    fillCollection(*binding.schema, value, [&](void* item, void* mapped) {
      if (next == array.end()) return false;
      if (!readEntry(*next, binding, item, mapped))
        return within("[" + std::to_string(index) + "]");
      ++next;
      ++index;
      return true;
    });
    return next == array.end();
  }

  bool readEntry(dom::element element, JsonBinding& binding, void* item, void* mapped) {
    if (mapped == nullptr) return read(element, binding.parts.front(), item);
    dom::array pair;
    if (element.get(pair) != simdjson::SUCCESS || pair.size() != 2) {
      return failAt(element, "is not an array of a key and a value");
    }
    auto part = pair.begin();
    if (!read(*part, binding.parts.front(), item)) return false;
    return read(*++part, binding.parts.back(), mapped);
  }

  bool readMap(dom::element element, JsonBinding& binding, void* value) {
    dom::object object;
    if (element.get(object) != simdjson::SUCCESS) return failAt(element, "is not an object");
    auto next = object.begin();
    fillCollection(*binding.schema, value, [&](void* key, void* mapped) {
      if (next == object.end()) return false;
      if (!readKey(next.key(), binding.parts.front(), key) ||
          !read(next.value(), binding.parts.back(), mapped)) {
        return within(std::string(next.key()));
      }
      ++next;
      return true;
    });
    return next == object.end();
  }

  bool readKey(std::string_view key, JsonBinding& binding, void* value) {
    if (binding.schema->kind != Kind::Optional) return readFromText(key, binding, value);
    return readFromText(key, binding.parts.front(), makePresent(binding.schema->sequence, value));
  }

  // Objects mostly have their keys in the order of the members, so the search starts after the
  // last.
  [[gnu::flatten, gnu::noinline]] bool readDeclared(dom::object object, JsonBinding& binding,
                                                    char* value) {
    const std::vector<Schema::Field>& fields = binding.schema->fields;
    const std::size_t count = fields.size();
    const std::uint64_t number = ++binding.objects;
    std::size_t index = 0;
    for (const auto [key, element] : object) {
      std::size_t left = count;
      for (; left > 0 && fields[index].name != key; --left)
        index = index + 1 < count ? index + 1 : 0;
      if (left == 0) continue;
      JsonBinding& member = binding.parts[index];
      member.lastObject = number;
      if (!read(element, member, value + member.offset)) return within(fields[index].name);
      index = index + 1 < count ? index + 1 : 0;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Schema& schema = fields[i].schema;
      if (binding.parts[i].lastObject == number) continue;
      if (schema.kind != Kind::Optional || declared_->needsAllKeys)
        return failToFind(fields[i].name);
      schema.sequence.resize(value + fields[i].offset, 0);
    }
    return true;
  }

  bool readStruct(dom::element element, JsonBinding& binding, void* value) {
    dom::object object;
    if (element.get(object) != simdjson::SUCCESS) return failAt(element, "is not an object");
    if (declared_) return readDeclared(object, binding, static_cast<char*>(value));
    binding.keys.match(object);
    for (JsonBinding& member : binding.parts) {
      void* target = static_cast<char*>(value) + member.offset;
      if (member.schema->kind == Kind::Line) {
        static_cast<LineNumber*>(target)->value = line_;
      } else if (member.paths.size() > 1) {
        if (!readJoined(object, binding.keys, member, target)) return false;
      } else if (!readMember(member.paths.front().find(binding.keys), object, member, target)) {
        return within(member.paths.front().text());
      }
    }
    return true;
  }

  bool readMember(const FoundValue& found, dom::object object, JsonBinding& member, void* value) {
    if (found && found.contested) return fail(contestOf(found));
    if (member.schema->kind == Kind::Optional) return readOptionalMember(found, member, value);
    if (found) return read(found.value, member, value);
    return fail(absenceOf(found, object));
  }

  bool readOptionalMember(const FoundValue& found, JsonBinding& member, void* value) {
    LedgerPage* const page = columns_.page;
    const std::string& path = member.paths.front().text();
    // No earlier message tells whether t and T are one, and in feeds of quotes they are not.
    if (found && (page || found.likeness == Likeness::Exact || path.size() > 1)) {
      if (page && page->known(member.column).key.empty()) page->settleKey(member.column, path);
      return read(found.value, member, value);
    }
    if (found.rival && page && !std::exchange(member.warned, true))
      page->warn("the key " + excerpt(path) + " is missing from some rows: " + otherKey(found));
    member.schema->sequence.resize(value, 0);
    return true;
  }

  bool readJoined(dom::object object, const KeyMatcher& keys, JsonBinding& member, void* value) {
    joined_.clear();
    for (JsonPath& path : member.paths) {
      const FoundValue found = path.find(keys);
      // One part that is missing makes the whole missing.
      if (!found || found.contested || found.value.is_null()) {
        return readMember(found, object, member, value) || within(path.text());
      }
      std::string_view text;
      if (!readText(found.value, text)) return within(path.text());
      joined_.append(text) += ' ';
    }
    joined_.pop_back();
    return readFromText(joined_, member, value) || within(member.paths.front().text());
  }

  bool readScalar(dom::element element, JsonBinding& binding, void* value) {
    const Schema& schema = *binding.schema;
    if (isTemporal(schema) && !numbersAreOffsets_ && element.type() == Type::INT64 &&
        readCommonTime(element.get_int64().value_unsafe(), binding, value)) {
      return true;
    }
    if (schema.kind == Kind::String && (element.is_object() || element.is_array()))
      return readAsJson(element, *static_cast<std::string*>(value));
    std::string_view text;
    if (!readText(element, text)) return false;
    if (element.is_string() || isTemporal(schema)) return readFromText(text, binding, value);
    std::string plain;
    const bool dropsFraction =
        declared_ && schema.kind == Kind::Signed && !toPlainNumber(text, Notation::Point, plain);
    Outcome problem = dropsFraction ? storeInteger(scaleNumber(plain, 0).value, schema, value)
                                    : literals_.parse(text, schema, value);
    return !problem || fail(text, std::move(*problem));
  }

  /// Without blanks, and with its numbers as they are written.
  bool readAsJson(dom::element element, std::string& json) {
    needsDigits_ = !numbersAreOffsets_;
    if (needsDigits_) return fail({});
    json = restoreNumbers(simdjson::minify(element), record_);
    return true;
  }

  template <class TextOrCount>
  bool readCommonTime(TextOrCount from, JsonBinding& binding, void* value) {
    const ColumnState* column = columns_.page ? &columns_.page->known(binding.column) : nullptr;
    return commonTimes_.read(from, binding, column, value);
  }

  bool readFromText(std::string_view text, JsonBinding& binding, void* value) {
    const Schema& schema = *binding.schema;
    if (isTemporal(schema) && readCommonTime(text, binding, value)) return true;
    LedgerPage* const page = hasReading(schema) ? columns_.page : nullptr;
    const std::size_t column = (binding.parts.empty() ? binding : binding.parts.front()).column;
    Outcome problem = page ? page->parse(strings_, column, text, schema, value)
                           : strings_.parse(text, schema, value);
    return !problem || fail(text, std::move(*problem));
  }

  /// The content of a string, or a number or boolean as it is written. Valid until the next call.
  bool readText(dom::element element, std::string_view& text) {
    if (element.get(text) == simdjson::SUCCESS) return true;
    if (element.is_object()) return fail("{...}", {"is an object, not a single value"});
    if (element.is_array()) return fail("[...]", {"is an array, not a single value"});
    if (element.is_bool()) {
      text = bool(element) ? "true" : "false";
    } else if (numbersAreOffsets_) {
      text = numberAt(record_, std::uint64_t(element));
    } else if (element.type() == Type::INT64) {
      char* start = digits_.data();
      text = {start, std::to_chars(start, start + digits_.size(), std::int64_t(element)).ptr};
    } else {
      needsDigits_ = true;
      return fail({});
    }
    return true;
  }

  bool fail(Problem problem) {
    fault_ = {.problem = std::move(problem)};
    return false;
  }

  bool fail(std::string_view text, Problem problem) {
    fault_ = {.text = std::string(text), .problem = std::move(problem)};
    return false;
  }

  bool failAt(dom::element element, const char* reason) {
    if (std::string_view text; readText(element, text)) return fail(text, {reason});
    fault_.problem = {reason};
    return false;
  }

  [[gnu::noinline]] bool failToFind(const std::string& key) {
    return fail({"is missing"}) || within(key);
  }

  /// Puts `step` before the path of the fault.
  [[gnu::noinline]] bool within(const std::string& step) {
    const bool dot = !fault_.path.empty() && !fault_.path.starts_with('[');
    fault_.path.insert(0, dot ? step + "." : step);
    return false;
  }

  Schema schema_;
  JsonColumns columns_;
  JsonBinding root_;
  std::optional<DeclaredJson> declared_;
  /// A number outside quotes has a decimal point, whatever those in strings have.
  ValueParser strings_, literals_;
  CommonTimes commonTimes_;
  dom::parser parser_;

  std::string_view record_;
  std::uint64_t line_ = 0;
  /// See number_literals.h.
  bool needsDigits_ = false, numbersAreOffsets_ = false;
  bool hasBadEscape_ = false;
  RecordFault fault_;
  std::string rewritten_, mended_, joined_;
  std::array<char, 20> digits_{};
};

}  // namespace

std::unique_ptr<RecordParser> jsonRecordParser(const Schema& schema,
                                               const JsonReadOptions& options) {
  return std::make_unique<JsonParser>(asRecord(schema), options);
}

std::unique_ptr<RecordParser> jsonValueParser(const Schema& schema,
                                              const JsonReadOptions& options) {
  return std::make_unique<JsonParser>(schema, options);
}

}  // namespace weir::detail
