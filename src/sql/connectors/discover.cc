// Finds the columns of a table that has declared none, and the options that read them.

#include <algorithm>
#include <array>

#include "io/guess/profile.h"
#include "sql/connectors/reader_options.h"
#include "sql/connectors/table_sample.h"

namespace weir::sql {
namespace {

using guess::Profile;
using guess::Sample;

Type plainTypeOf(guess::Type type) {
  const std::array<Type, 4> types{Type::string(), Type::Boolean, Type::BigInt, Type::Double};
  return types.at(static_cast<std::size_t>(type));
}

/// Milliseconds at least. A reader stops at a later value that has more digits.
int precisionOf(const guess::Trial& trial, EpochUnit given) {
  const EpochUnit unit = given != EpochUnit::Detect ? given : trial.reading.epochUnit;
  int digits = unit > EpochUnit::Milliseconds ? 9 - powerOfTenOf(unit) : 3;
  for (const Timestamp time : trial.times) {
    const std::int64_t ticks = time.time_since_epoch().count();
    digits = std::max(digits, ticks % 1000 != 0 ? 9 : ticks % 1'000'000 != 0 ? 6 : 3);
  }
  return digits;
}

/// Adds a field to a ROW, within further ones if it has several keys. What is no ROW holds the text
/// of all below it.
void addNested(Type& row, std::span<const std::string> keys, const Type& type) {
  const std::size_t index = std::ranges::find(row.names, keys.front()) - row.names.begin();
  if (index == row.names.size()) {
    row.names.push_back(keys.front());
    row.parts.emplace_back(Type::Row);
  }
  Type& field = row.parts[index];
  if (keys.size() == 1) {
    field = type;
  } else if (keys[1].empty()) {
    field = Type::string();
  } else if (field.is(Type::Row)) {
    addNested(field, keys.subspan(1), type);
  }
}

class Discovery {
 public:
  explicit Discovery(StoredTable& table)
      : table_(table),
        options_(sampleOptionsOf(table)),
        sample_(sampleOf(table, options_)),
        profile_(profileOf(sample_, options_)) {}

  void apply() {
    Type row(Type::Row);
    for (const Profile::Attribute& attribute : profile_.attributes) addColumn(row, attribute);
    if (row.parts.empty()) throw DataError(sample_.file + " has no column that a query could read");
    std::vector<StoredColumn> found;
    for (std::size_t i = 0; i < row.parts.size(); ++i) {
      if (std::ranges::count(table_.columns, row.names[i], &StoredColumn::name) == 0)
        found.push_back({row.names[i], row.parts[i], table_.span});
    }
    table_.columns.insert(table_.columns.end(), found.begin(), found.end());
    addOptions();
  }

 private:
  Type typeOf(const Profile::Attribute& attribute) const {
    if (const auto elements = sample_.columns[attribute.columns.front()].elements)
      return Type::arrayOf(plainTypeOf(*elements));
    if (attribute.type != guess::Type::Time) return plainTypeOf(attribute.type);
    if (attribute.isDate) return Type::Date;
    const bool isInstant = attribute.hasZone || !options_.time.zone.empty();
    return {isInstant ? Type::TimestampLtz : Type::Timestamp,
            precisionOf(attribute.trial, options_.time.epochUnit)};
  }

  /// Whether the key holds null wherever it holds no object.
  bool isOnlyAbsentObject(std::size_t index) const {
    const std::string start = sample_.columns[index].name + '.';
    const auto isWithin = [&](const Sample::Column& other) {
      return other.name.starts_with(start);
    };
    const auto hasValue = [&](const Sample::Row& row) { return row.cells[index].has_value(); };
    return sample_.columns[index].holdsJson && std::ranges::any_of(sample_.columns, isWithin) &&
           std::ranges::none_of(sample_.rows, hasValue);
  }

  void addColumn(Type& row, const Profile::Attribute& attribute) {
    const std::size_t index = attribute.columns.front();
    const Sample::Column& column = sample_.columns[index];
    const bool joined = attribute.columns.size() > 1;
    if (!joined && !column.keys.empty()) {
      if (!column.keys.front().empty() && !isOnlyAbsentObject(index))
        addNested(row, column.keys, typeOf(attribute));
      return;
    }
    const bool isUnnamed = !sample_.hasHeader || column.name.empty();
    const std::string wish = joined      ? "datetime"
                             : isUnnamed ? "column" + std::to_string(index + 1)
                                         : column.name;
    std::string name = wish;
    for (int number = 2; std::ranges::count(row.names, name) > 0; ++number)
      name = wish + '_' + std::to_string(number);
    std::vector<std::string> sources;
    sources.reserve(attribute.columns.size());
    for (const std::size_t part : attribute.columns)
      sources.push_back(profile_.numbered ? std::to_string(part + 1) : sample_.columns[part].name);
    if (joined || (profile_.numbered && index != row.names.size())) sources_.emplace(name, sources);
    row.names.push_back(name);
    row.parts.push_back(typeOf(attribute));
  }

  /// The table's own options win.
  void suggest(const std::string& key, const std::string& value) {
    if (!value.empty() && TableOptions(table_).find(key) == nullptr) set(key, value);
  }

  void set(const std::string& key, const std::string& value) {
    std::erase_if(table_.options, [&](const Option& option) { return option.key == key; });
    table_.options.push_back({key, value, table_.span});
  }

  void addOptions() {
    constexpr std::array formats{"csv", "json", "log"};
    suggest("connector", "filesystem");
    suggest("format", formats.at(static_cast<std::size_t>(sample_.format)));
    suggest("detect", "true");
    suggest("encoding", sample_.codePage);
    suggest("json.rows", sample_.rowsPath);
    suggest("log.pattern", sample_.logFormat);
    for (const Option& option : optionsFor(profile_.timeOptions, profile_.decimalMark, sources_))
      suggest(option.key, option.value);
    if (sample_.format != Sample::Format::Csv) return;

    // Otherwise a reader would go by the names that a query wants, which may be none.
    const char separator = sample_.dialect.separator;
    suggest("csv.field-delimiter", separator == '\t' ? "\\t" : std::string{separator});
    if (sample_.dialect.escape) suggest("csv.escape-character", {*sample_.dialect.escape});
    if (profile_.numbered) set("csv.header", "false");
    const std::uint64_t skipped = profile_.numbered ? sample_.linesAbove : sample_.titleLines;
    if (skipped > 0) suggest("csv.skip-lines", std::to_string(skipped));
    std::string words;
    for (const std::string& word : profile_.missing) words += (words.empty() ? "" : ";") + word;
    suggest("csv.missing", words);
  }

  StoredTable& table_;
  guess::SampleOptions options_;
  Sample sample_;
  Profile profile_;
  /// Of the columns that would not be found by their names or places.
  ColumnMap sources_;
};

}  // namespace

void discoverColumns(StoredTable& table) {
  try {
    Discovery(table).apply();
  } catch (const Mistake&) {
    throw;
  } catch (const Error& error) {
    throw Mistake(table.span, inWordsOfSql(error.what()));
  }
}

}  // namespace weir::sql
