// Uses simdjson's DOM, which picks its kernel at run time and checks the whole record. The
// On-Demand front end is fixed at compile time and does not check the values that it skips.

#include "io/json/json_parser.h"

#include <simdjson.h>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "io/json/bindings.h"
#include "io/json/json_faults.h"
#include "io/json/json_survey.h"
#include "io/json/number_literals.h"
#include "io/json/surrogates.h"
#include "io/record_schema.h"
#include "io/schema_access.h"
#include "io/text/ascii.h"
#include "io/text/fast_values.h"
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

/// False if `number`, itself rounded, may round to another float than its digits would.
bool storeFloat(double number, void* value) {
  constexpr std::uint64_t halfway = std::uint64_t{1} << 28;
  const std::uint64_t droppedBits = std::bit_cast<std::uint64_t>(number) & (2 * halfway - 1);
  const double size = std::abs(number);
  if (droppedBits == halfway || size > 1e38 || (size < 1e-37 && size != 0)) return false;
  *static_cast<float*>(value) = static_cast<float>(number);
  return true;
}

/// Stores a value that simdjson has already converted, if that loses nothing.
[[gnu::flatten]] bool storeConverted(dom::element element, const Schema& schema, void* value) {
  const Type type = element.type();
  if (schema.kind == Kind::String) {
    if (type == Type::STRING)
      static_cast<std::string*>(value)->assign(element.get_string().value_unsafe());
    return type == Type::STRING;
  }
  if (schema.kind == Kind::Signed || schema.kind == Kind::Unsigned) {
    if (type == Type::INT64) return !storeInteger(std::int64_t(element), schema, value);
    return type == Type::UINT64 && !storeInteger(std::uint64_t(element), schema, value);
  }
  if (schema.kind == Kind::Bool)
    return element.get(*static_cast<bool*>(value)) == simdjson::SUCCESS;
  double number = 0;
  if (schema.kind != Kind::Float || element.get(number) != simdjson::SUCCESS) return false;
  if (schema.size == sizeof(float)) return storeFloat(number, value);
  *static_cast<double*>(value) = number;
  return true;
}

/// Reads the commonest spellings of a time as `TimeParser` would, only faster.
class CommonTimes {
 public:
  explicit CommonTimes(const TimeOptions& options)
      : enabled_(options.format.empty()), iso_(options.zone == "UTC"), unit_(options.epochUnit) {}

  bool read(std::string_view text, const ColumnState* column, void* value) {
    if (!enabled_ || text.size() > textBytesMax) return false;
    char* start = padded_.data() + paddingBytes;
    const std::string_view copy(start, text.copy(start, text.size()));
    return iso_(copy, value) || epochIn(column)(copy, value);
  }

  bool read(std::int64_t count, const ColumnState* column, void* value) const {
    return enabled_ && epochIn(column)(count, value);
  }

 private:
  EpochTime epochIn(const ColumnState* column) const {
    return column ? EpochTime::in(column->reading, unit_) : EpochTime{unit_};
  }

  static constexpr std::size_t textBytesMax = 40;

  bool enabled_;
  IsoTime iso_;
  EpochUnit unit_;
  std::array<char, textBytesMax + 2 * paddingBytes> padded_{};
};

// Each `read` function returns false after it has set `fault_` or `needsDigits_`.
class JsonParser final : public RecordParser {
 public:
  JsonParser(Schema schema, const JsonReadOptions& options)
      : schema_(std::move(schema)),
        root_(bindJson(schema_, options.columns, columns_)),
        strings_({.notation = notationOf(options.decimalMark), .time = options.time}),
        literals_({.notation = Notation::Point, .time = options.time}),
        commonTimes_(options.time) {}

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
    return absentMembers(root_, states);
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

  bool read(dom::element element, JsonBinding& binding, void* value) {
    const Schema& schema = *binding.schema;
    if (schema.kind == Kind::Optional) return readOptional(element, binding, value);
    if (element.is_null()) return fail("null", nullProblem());
    if (schema.kind == Kind::Struct) return readStruct(element, binding, value);
    if (schema.mapped && isScalar(*schema.element)) return readMap(element, binding, value);
    if (schema.isCollection()) return readList(element, binding, value);
    return readScalar(element, binding, value);
  }

  bool readOptional(dom::element element, JsonBinding& binding, void* value) {
    JsonBinding& content = binding.parts.front();
    const Kind kind = content.schema->kind;
    const bool isText = kind == Kind::String || kind == Kind::Bytes || kind == Kind::Enum;
    const bool missing = element.is_null() || (!isText && element.is_string() &&
                                               strings_.isMissing(trimBlanks(element)));
    void* stored = binding.schema->sequence.resize(value, missing ? 0 : 1);
    return missing || read(element, content, stored);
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
      if (!readFromText(next.key(), binding.parts.front(), key) ||
          !read(next.value(), binding.parts.back(), mapped)) {
        return within(std::string(next.key()));
      }
      ++next;
      return true;
    });
    return next == object.end();
  }

  bool readStruct(dom::element element, JsonBinding& binding, void* value) {
    dom::object object;
    if (element.get(object) != simdjson::SUCCESS) return failAt(element, "is not an object");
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

  bool readScalar(dom::element element, const JsonBinding& binding, void* value) {
    const Schema& schema = *binding.schema;
    if (!numbersAreOffsets_ && storeConverted(element, schema, value)) return true;
    if (schema.kind == Kind::Time && !numbersAreOffsets_ && element.type() == Type::INT64 &&
        readCommonTime(element.get_int64().value_unsafe(), binding, value)) {
      return true;
    }
    if (schema.kind == Kind::String && (element.is_object() || element.is_array()))
      return readAsJson(element, *static_cast<std::string*>(value));
    std::string_view text;
    if (!readText(element, text)) return false;
    if (element.is_string() || schema.kind == Kind::Time) return readFromText(text, binding, value);
    Outcome problem = literals_.parse(text, schema, value);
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
  bool readCommonTime(TextOrCount from, const JsonBinding& binding, void* value) {
    Timestamp time;
    const ColumnState* column = columns_.page ? &columns_.page->known(binding.column) : nullptr;
    if (!commonTimes_.read(from, column, &time)) return false;
    storeTime(time, *binding.schema, value);
    return true;
  }

  bool readFromText(std::string_view text, const JsonBinding& binding, void* value) {
    const Schema& schema = *binding.schema;
    if (schema.kind == Kind::Time && readCommonTime(text, binding, value)) return true;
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

  /// Puts `step` before the path of the fault.
  bool within(const std::string& step) {
    const bool dot = !fault_.path.empty() && !fault_.path.starts_with('[');
    fault_.path.insert(0, dot ? step + "." : step);
    return false;
  }

  Schema schema_;
  JsonColumns columns_;
  JsonBinding root_;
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

std::unique_ptr<RecordParser> jsonValueParser(const Schema& schema, const TimeOptions& time) {
  return std::make_unique<JsonParser>(schema, JsonReadOptions{.time = time});
}

}  // namespace weir::detail
