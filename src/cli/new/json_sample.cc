#include "cli/new/json_sample.h"

#include <simdjson.h>

#include <map>
#include <set>

#include "io/json/number_literals.h"
#include "io/json/surrogates.h"

namespace weir::cli {
namespace {

namespace dom = simdjson::dom;
using Type = dom::element_type;

class JsonSampler {
 public:
  void add(std::uint64_t line, const std::string& text) {
    // With offsets for numbers, their digits are kept, and NaN is no error.
    text_ = text;
    dom::object object;
    const bool hasGoodNumbers = detail::replaceNumbersByOffsets(text, rewritten_);
    detail::replaceLoneSurrogates(rewritten_);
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
      if (isList && column.elementType.empty()) column.elementType = "rstring";
      column.unreadable =
          column.unreadable || objects_.contains(column.name) || (isList && scalars_.contains(i));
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
        addMembers(inner, path + ".");
        continue;
      }
      if (!indexes_.contains(path)) {
        if (indexes_.size() == columnsMax) continue;
        indexes_[path] = sample_.columns.size();
        sample_.columns.push_back({path});
      }
      if (!value.is_null()) addValue(indexes_[path], value);
    }
  }

  void addValue(std::size_t column, dom::element value) {
    auto& cells = sample_.rows.back().cells;
    cells.resize(sample_.columns.size());
    (value.is_array() ? lists_ : scalars_).insert(column);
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
    const Type type = element.type();
    if (type == Type::ARRAY || type == Type::OBJECT || type == Type::NULL_VALUE) {
      column.unreadable = true;
      return;
    }
    const std::string text = textOf(element);
    const bool whole =
        text.size() < 19 && text.find_first_not_of("-0123456789") == std::string::npos;
    const std::string own = type == Type::STRING ? "rstring"
                            : type == Type::BOOL ? "boolean"
                            : whole              ? "int64"
                                                 : "float64";
    std::string& all = column.elementType;
    const bool numbers = all.ends_with("64") && own.ends_with("64");
    all = all.empty() || all == own ? own : numbers ? "float64" : "rstring";
  }

  Sample sample_{.isJson = true};
  dom::parser parser_;
  std::string_view text_;
  std::string rewritten_;
  std::map<std::string, std::size_t> indexes_;
  /// What has been seen where.
  std::set<std::string> objects_;
  std::set<std::size_t> lists_, scalars_;
};

}  // namespace

Sample sampleJson(csv_text::Cutter& lines) {
  JsonSampler sampler;
  for (std::size_t bytes = 0; bytes < Sample::bytesMax && !lines.atEnd();) {
    const csv_text::PeekedRecord line = lines.peekFirst({csv_text::noSeparator, std::nullopt});
    if (!line.blank) sampler.add(lines.position().line, line.fields.front());
    lines.skip(line.end);
    bytes += line.end;
  }
  return sampler.finish(lines.atEnd());
}

}  // namespace weir::cli
