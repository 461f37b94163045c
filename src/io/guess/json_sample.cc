#include "io/guess/json_sample.h"

#include <simdjson.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/json/number_literals.h"
#include "io/json/surrogates.h"
#include "io/records/record_cutter.h"
#include "io/text/time_parser.h"

namespace weir::guess {
namespace {

namespace dom = simdjson::dom;

class JsonSampler {
 public:
  void add(std::uint64_t line, std::string_view text) {
    // With offsets for numbers, their digits are kept, and NaN is no error.
    text_ = text;
    dom::object object;
    const bool hasGoodNumbers = detail::replaceNumbersByOffsets(text, rewritten_);
    if (rewritten_.find("\\u") != std::string::npos)
      rewritten_ = detail::withSurrogatesDecoded(rewritten_);
    if (!hasGoodNumbers || parser_.parse(rewritten_).get(object) != simdjson::SUCCESS) {
      sample_.badLines.push_back(line);
      return;
    }
    sample_.rows.push_back({line});
    addMembers(object, "");
  }

  Sample finish(bool whole) {
    for (Sample::Row& row : sample_.rows) row.cells.resize(sample_.columns.size());
    for (std::size_t i = 0; i < sample_.columns.size(); ++i) {
      Sample::Column& column = sample_.columns[i];
      const bool isList = lists_.contains(i);
      column.holdsJson |= objects_.contains(column.name) || (isList && scalars_.contains(i));
      if (isList && !column.elements) column.elements = Type::Text;
      if (column.holdsJson) column.elements.reset();
    }
    sample_.whole = whole;
    return std::move(sample_);
  }

 private:
  void addMembers(dom::object object, const std::string& prefix) {
    // Where keys are data, as in a map by user, they have no end.
    constexpr std::size_t columnsMax = 200;
    for (const auto [key, value] : object) {
      const std::string path = prefix + std::string(key);
      if (dom::object inner; value.get(inner) == simdjson::SUCCESS) {
        objects_.insert(path);
        keys_.emplace_back(key);
        addMembers(inner, path + ".");
        keys_.pop_back();
        continue;
      }
      if (!indexes_.contains(path)) {
        if (indexes_.size() == columnsMax) continue;
        indexes_[path] = sample_.columns.size();
        sample_.columns.push_back({path, keys_});
        sample_.columns.back().keys.emplace_back(key);
      }
      if (!value.is_null()) addValue(indexes_[path], value);
    }
  }

  void addValue(std::size_t column, dom::element value) {
    auto& cells = sample_.rows.back().cells;
    cells.resize(sample_.columns.size());
    (value.is_array() ? lists_ : scalars_).insert(column);
    sample_.columns[column].hasLiterals |= value.is_number();
    cells[column] = value.is_array() ? "[]" : textOf(value);
    if (dom::array elements; value.get(elements) == simdjson::SUCCESS) {
      for (const dom::element element : elements) widen(sample_.columns[column], element);
    }
  }

  std::string textOf(dom::element scalar) const {
    if (scalar.is_string()) return std::string(std::string_view(scalar));
    if (scalar.is_bool()) return bool(scalar) ? "true" : "false";
    return std::string(detail::numberAt(text_, std::uint64_t(scalar)));
  }

  void widen(Sample::Column& column, dom::element element) const {
    if (element.is_array() || element.is_object() || element.is_null()) {
      column.holdsJson = true;
      return;
    }
    const std::string text = textOf(element);
    const bool whole =
        text.size() < 19 && text.find_first_not_of("-0123456789") == std::string::npos;
    const Type own = element.is_string() ? Type::Text
                     : element.is_bool() ? Type::Boolean
                     : whole             ? Type::Integer
                                         : Type::Float;
    const Type others = column.elements.value_or(own);
    const bool numbers = others >= Type::Integer && own >= Type::Integer;
    column.elements = others == own ? own : numbers ? Type::Float : Type::Text;
  }

  Sample sample_{.format = Sample::Format::Json};
  dom::parser parser_;
  std::string_view text_;
  std::string rewritten_;
  std::map<std::string, std::size_t> indexes_;
  /// Those that lead to the object in hand.
  std::vector<std::string> keys_;
  /// What has been seen where.
  std::set<std::string> objects_;
  std::set<std::size_t> lists_, scalars_;
};

bool hasTime(const Sample& sample) {
  const TimeParser parser({});
  Timestamp time;
  const auto isTime = [&](const auto& cell) { return cell && !parser.parse(*cell, time); };
  return !sample.rows.empty() && std::ranges::any_of(sample.rows.front().cells, isTime);
}

}  // namespace

Sample sampleJson(std::string_view text, bool whole, const std::optional<std::string>& rowsPath) {
  const auto sampleAt = [&](const std::string& path) {
    std::optional<detail::JsonSplitter> splitter;
    if (!path.empty() || detail::JsonSplitter::isNeeded(text, false) == true)
      splitter.emplace(path, "");
    const std::size_t size = whole || splitter ? text.size() : text.rfind('\n') + 1;
    JsonSampler sampler;
    for (detail::RecordCursor rows(text.substr(0, size), 1, splitter); rows.advance();)
      sampler.add(rows.line(), rows.record());
    Sample sample = sampler.finish(whole);
    sample.rowsPath = path;
    return sample;
  };
  Sample sample = sampleAt(rowsPath.value_or(""));
  const bool isWrapper = sample.rows.size() <= 1 || sample.columns.size() == 1;
  const std::string path = isWrapper && !rowsPath ? detail::JsonSplitter::likelyPath(text) : "";
  if (path.empty()) return sample;
  Sample inner = sampleAt(path);
  // One order with its items is an event, and no wrapper.
  return hasTime(sample) && !hasTime(inner) ? std::move(sample) : std::move(inner);
}

}  // namespace weir::guess
