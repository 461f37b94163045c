#include "io/csv/declared.h"

#include <algorithm>

#include "io/schema_access.h"
#include "io/text/names.h"

namespace weir::csv_text {
namespace {

void setColumns(Layout& layout, std::vector<std::string> names, const Members& members) {
  layout.names = std::move(names);
  layout.fieldsMin = layout.names.size();
  // A line may end in a separator.
  layout.fieldsMax = layout.fieldsMin + 1;
  layout.columns.clear();
  for (const Member& member : members.values) {
    std::vector<std::size_t>& columns = layout.columns.emplace_back();
    for (const std::string& name : member.columns) {
      const NameMatch match = matchName(name, layout.names);
      if (!match.index) throw UsageError(excerpt(name) + " is not among the declared columns");
      columns.push_back(*match.index);
    }
  }
}

bool namesAll(const std::vector<std::string>& line, const std::vector<std::string>& columns) {
  std::vector<bool> taken(line.size());
  return std::ranges::all_of(columns, [&](const std::string& name) {
    const NameMatch match = matchName(name, line);
    if (!match.index || match.rival || taken[*match.index]) return false;
    taken[*match.index] = true;
    return true;
  });
}

char unescaped(char c) {
  constexpr std::string_view letters = "0nrt", controls("\0\n\r\t", 4);
  const std::size_t index = letters.find(c);
  return index == std::string_view::npos ? c : controls[index];
}

class Items {
 public:
  Items(const Plan& plan, std::string_view text) : plan_(plan), rest_(text) {}

  bool atEnd() const { return atEnd_; }

  /// One that is absent is taken for bad.
  Outcome read(const Schema& schema, void* value) {
    Outcome problem = atEnd_ ? Problem{"has too few items"} : readNext(schema, value);
    if (!problem || !plan_.lenient || schema.kind != Schema::Kind::Optional) return problem;
    schema.sequence.resize(value, 0);
    return {};
  }

 private:
  Outcome readNext(const Schema& schema, void* value) {
    const std::string& separator = plan_.options.declared->itemSeparator;
    const std::string_view item = rest_.substr(0, rest_.find(separator));
    rest_.remove_prefix(item.size());
    atEnd_ = !consume(rest_, separator);
    Outcome problem = plan_.values.parse(item, schema, value);
    if (problem) problem->reason.insert(0, "has the item " + excerpt(item) + ", which ");
    return problem;
  }

  const Plan& plan_;
  std::string_view rest_;
  bool atEnd_ = rest_.empty();
};

}  // namespace

Layout declaredLayout(const Members& members, const CsvReadOptions& options) {
  const DeclaredCsv& form = *options.declared;
  if (form.columns.empty() || form.itemSeparator.empty())
    throw UsageError("a declared file needs a column, and a separator of items");
  Layout layout{.dialect = {options.separator.value_or(','), options.quote, options.escape},
                .hasEmptyRows = form.lenient || form.columns.size() == 1,
                .notation = notationOf(options.decimalMark, Notation::Point)};
  setColumns(layout, form.columns, members);
  layout.states.resize(members.values.size(), {.reading = {.notation = layout.notation}});
  return layout;
}

std::optional<Layout> readDeclaredLayout(Cutter& cutter, const Members& members,
                                         const CsvReadOptions& options) {
  const DeclaredCsv& form = *options.declared;
  Layout layout = declaredLayout(members, options);
  const auto finishLine = [&] {
    if (cutter.position().afterCr && cutter.look(1) == "\n") cutter.skip(1);
  };
  for (std::size_t i = 0; !cutter.atEnd(); ++i) {
    if (i >= options.skipLines && !(form.comments && cutter.look(1) == "#")) break;
    cutter.skipLine();
    finishLine();
  }
  if (cutter.atEnd()) return std::nullopt;
  if (form.header == false) return layout;
  const PeekedRecord first = cutter.peekFirst(layout.dialect);
  const bool named = namesAll(first.fields, form.columns);
  if (named) {
    setColumns(layout, first.fields, members);
    layout.hasEmptyRows = form.lenient || first.fields.size() == 1;
  }
  if (named || form.header) cutter.skip(first.end);
  return layout;
}

std::string_view declaredText(std::string_view field, const Dialect& dialect,
                              std::string& scratch) {
  const bool quoted = !field.empty() && field.front() == dialect.quote;
  if (quoted) {
    field = trimBlanks(field).substr(1);
    if (!field.empty()) field.remove_suffix(1);
  }
  const auto isMark = [&](char c) { return c == dialect.escape || (quoted && c == dialect.quote); };
  if (std::ranges::none_of(field, isMark)) return field;
  scratch.clear();
  for (std::size_t i = 0; i < field.size(); ++i) {
    const bool marked = isMark(field[i]) && i + 1 < field.size();
    scratch += marked ? unescaped(field[++i]) : field[i];
  }
  return scratch;
}

Outcome parseItems(const Plan& plan, std::string_view text, const Schema& schema, void* value) {
  Items items(plan, text);
  Outcome problem;
  if (schema.element) {
    detail::fillCollection(schema, value, [&](void* item, void* /*mapped*/) {
      return !items.atEnd() && !(problem = items.read(*schema.element, item));
    });
  }
  for (const Schema::Field& field : schema.fields) {
    if (!problem) problem = items.read(field.schema, static_cast<char*>(value) + field.offset);
  }
  if (!problem && !items.atEnd() && !plan.lenient) return Problem{"has too many items"};
  return problem;
}

}  // namespace weir::csv_text
