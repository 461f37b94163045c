#include "io/csv/columns.h"

#include <cstdint>
#include <utility>

#include "io/csv/column_paths.h"
#include "io/csv/declared.h"
#include "io/csv/formulas.h"
#include "io/json/json_parser.h"
#include "io/schema_access.h"
#include "io/text/fast_scalars.h"

namespace weir::csv_text {
namespace {

using Kind = Schema::Kind;

class ColumnParser {
 public:
  ColumnParser(const Plan& plan, std::size_t member, const char* text, std::span<const Row> rows,
               char* tuples, LedgerPage* page)
      : plan_(plan),
        page_(page),
        index_(member),
        member_(plan.members.values[member]),
        columns_(plan.layout.columns[member]),
        text_(text),
        rows_(rows),
        first_(tuples + member_.offset) {}

  std::optional<BadField> parse() {
    if (columns_.size() > 1) {
      parseJoined();
    } else {
      parseByKind(member_.scalar());
    }
    if (member_.scalar().kind == Kind::String && plan_.options.guardFormulas) removeGuards();
    return std::move(bad_);
  }

 private:
  void removeGuards() const {
    const Schema& schema = member_.schema;
    const bool optional = schema.kind == Kind::Optional;
    char* member = first_;
    for (std::size_t left = bad_ ? bad_->row : rows_.size(); left > 0;
         --left, member += plan_.members.tupleBytes) {
      if (optional && detail::presentIn(schema.sequence, member) == nullptr) continue;
      auto& text = *static_cast<std::string*>(contentOf(member));
      if (text[0] == '\'' && needsGuard(text)) text.erase(0, 1);
    }
  }

  void* contentOf(void* member) const {
    const Schema& schema = member_.schema;
    return schema.kind == Kind::Optional ? detail::makePresent(schema.sequence, member) : member;
  }

  void parseByKind(const Schema& scalar) {
    const Notation notation = page_ ? page_->known(index_).reading.notation : plan_.layout.notation;
    const bool takesMarks = !page_ || isKnown(notation);
    switch (scalar.kind) {
      case Kind::Bool:
        return parseAll(PlainBool());
      case Kind::Signed:
        if (scalar.bits != 0) return parseAll(NarrowInteger(scalar.bits));
        return parseIntegers<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(scalar.size);
      case Kind::Unsigned:
        return parseIntegers<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
            scalar.size);
      case Kind::Float:
        if (scalar.size == sizeof(float))
          return parseAll(ShortDecimal<float>(notation, takesMarks));
        return parseAll(ShortDecimal<double>(notation, takesMarks));
      case Kind::Decimal:
        return parseAll(ExactDecimal(scalar, notation, takesMarks));
      case Kind::String: {
        if (plan_.layout.dialect.escape) return parseAll(NoFastPath());
        const BareString bare{plan_.layout.dialect.quote.value_or(' ')};
        const bool optional = member_.schema.kind == Kind::Optional && !scalar.takesWords;
        if (!optional && !scalar.unicode) return parseAll(bare);
        return parseAll(
            CheckedString{bare, optional ? &plan_.missingFilter : nullptr, scalar.unicode});
      }
      case Kind::Time:
      case Kind::LocalTime:
        return parseTimes(scalar, plan_.options.time);
      case Kind::Date:
        if (plan_.options.time.format.empty()) return parseAll(IsoDate{scalar.size});
        [[fallthrough]];
      default:
        return parseAll(NoFastPath());
    }
  }

  // The first row chooses the fast path. Rows unlike it are only slower.
  void parseTimes(const Schema& scalar, const TimeOptions& time) {
    if (!time.format.empty()) return parseAll(NoFastPath());
    const bool declared = plan_.options.declared.has_value();
    const std::string_view first = rows_.front().field(text_, columns_.front());
    if (first.find(':') == std::string_view::npos && std::ranges::any_of(first, isDigit)) {
      const ColumnState* column = page_ ? &page_->known(index_) : nullptr;
      return parseTimesWith(epochTimeFor(scalar, time.epochUnit, column, declared));
    }
    parseTimesWith(isoTimeFor(scalar, time, declared));
  }

  template <class Fast>
  void parseTimesWith(Fast fast) {
    detail::isSplit(member_.scalar()) ? parseAll(AsSplitTime<Fast>{fast}) : parseAll(fast);
  }

  template <class... Integers>
  void parseIntegers(std::size_t size) {
    ((size == sizeof(Integers) ? parseAll(PlainInteger<Integers>()) : void()), ...);
  }

  template <class Fast>
  void parseAll(Fast fast) {
    const bool optional = member_.schema.kind == Kind::Optional;
    const Schema::Sequence& sequence = member_.schema.sequence;
    constexpr bool checksWords = std::is_same_v<Fast, CheckedString>;
    const bool direct = !std::is_same_v<Fast, NoFastPath> &&
                        (!optional || sequence.tagOffset != 0) &&
                        (checksWords || !plan_.missingLooksLikeValue);
    const bool emptyIsMissing = plan_.values.isMissing({}, member_.scalar());
    const std::optional<char> quote = plan_.layout.dialect.quote;
    const std::size_t column = columns_.front(), stride = plan_.members.tupleBytes;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const auto parseRun = [&]<class Path>(const Path& path) {
        const auto run = [&](const auto& whole) {
          return parseBare(whole, text_, rows_.subspan(i), column, first_ + i * stride, stride);
        };
        if (!optional) return run(path);
        return run(
            InOptional<Path>{path, sequence.tagOffset, sequence.tag, emptyIsMissing, &sequence});
      };
      if (direct) {
        const bool quoted = quote && rows_[i].field(text_, column).starts_with(*quote);
        i += quoted ? parseRun(InQuotes<Fast>{fast, *quote}) : parseRun(fast);
      }
      if (i < rows_.size() && !parseWithCare(rows_[i], first_ + i * stride, fast)) return;
    }
  }

  // For quotes, blanks and missing values.
  template <class Fast>
  bool parseWithCare(const Row& row, void* member, Fast& fast) {
    const std::string_view field = row.field(text_, columns_.front());
    const std::string_view text = textOf(field);
    const Schema& schema = member_.schema;
    const bool optional = schema.kind == Kind::Optional;
    if (plan_.values.isMissing(text, member_.scalar())) {
      if (!optional) return parsePlainly(row, text, member);
      if (ValueContext none; !isProtected(field) ||
                             plan_.values.parsePresent(text, *schema.element,
                                                       schema.sequence.resize(member, 1), none)) {
        schema.sequence.resize(member, 0);
      }
      return true;
    }
    const bool padded = text.data() != scratch_.data();
    return (padded && fast(text, contentOf(member))) || parsePlainly(row, text, member);
  }

  std::string_view textOf(std::string_view field) {
    return (plan_.options.declared ? declaredText : unquote)(field, plan_.layout.dialect, scratch_);
  }

  // Quotes tell the string "NA" from a missing value, unless the file quotes everything.
  bool isProtected(std::string_view field) const {
    const Kind kind = member_.scalar().kind;
    return (kind == Kind::String || kind == Kind::Bytes || kind == Kind::Enum) &&
           !plan_.options.declared && !plan_.layout.quotesAll &&
           opensQuote(field, plan_.layout.dialect);
  }

  void parseJoined() {
    const bool isText = member_.scalar().kind == Kind::String;
    std::string joined;
    char* member = first_;
    for (const Row& row : rows_) {
      const auto textIn = [&](std::size_t column) { return textOf(row.field(text_, column)); };
      joinColumns(columns_, isText, plan_.values, textIn, joined);
      if (!parsePlainly(row, joined, member)) return;
      member += plan_.members.tupleBytes;
    }
  }

  Outcome parseJson(const Row& row, std::string_view text, void* member) {
    const Schema& schema = member_.schema;
    if (!json_) {
      JsonReadOptions options{.time = plan_.options.time};
      if (plan_.options.declared) options.declared = DeclaredJson{.lenient = plan_.lenient};
      json_ = detail::jsonValueParser(schema, options);
    }
    padded_.assign(text).append(detail::recordPaddingBytes, ' ');
    const auto fault = json_->parse({padded_.data(), text.size()}, row.line, member, nullptr);
    if (!fault) return {};
    if (fault->path.empty() && !fault->text) {
      return Problem{R"(is not a collection in JSON, such as [1,2] or {"a":1})"};
    }
    if (fault->path.empty()) return fault->problem;
    return Problem{"has a value at " + fault->path + " that " + fault->problem.reason,
                   fault->problem.ambiguous};
  }

  Outcome parseValue(const Row& row, std::string_view text, void* member) {
    const Schema& content = member_.scalar();
    if (!detail::isScalar(content)) {
      const bool missing = plan_.values.isMissing(trimBlanks(text), content);
      if (!missing && plan_.options.declared && detail::isFlat(content))
        return parseItems(plan_, text, content, contentOf(member));
      if (!missing) return parseJson(row, text, member);
    }
    if (!page_ || !hasReading(content)) return plan_.values.parse(text, member_.schema, member);
    page_->moveTo(row.line, row.line);
    return page_->parse(plan_.values, index_, text, member_.schema, member);
  }

  bool parsePlainly(const Row& row, std::string_view text, void* member) {
    Outcome problem = parseValue(row, text, member);
    if (!problem) return true;
    if (plan_.lenient && !problem->ambiguous && member_.schema.kind == Kind::Optional) {
      member_.schema.sequence.resize(member, 0);
      return true;
    }
    if (plan_.options.declared && row.line == 1)
      problem->reason += ": if this line is a header, set header to true";
    if (plan_.options.header && !text.empty() && text == plan_.layout.nameOf(index_, " ")) {
      problem = {
          "repeats the header, as where files were joined: read them with a glob, or set badRows "
          "to skip"};
    }
    bad_ = {static_cast<std::size_t>(&row - rows_.data()), plan_.layout.nameOf(index_, " + "),
            std::string(text), std::move(*problem)};
    return false;
  }

  const Plan& plan_;
  LedgerPage* page_;
  std::size_t index_;
  const Member& member_;
  const std::vector<std::size_t>& columns_;
  const char* text_;
  std::span<const Row> rows_;
  char* first_;
  std::string scratch_, padded_;
  std::unique_ptr<detail::RecordParser> json_;
  std::optional<BadField> bad_;
};

}  // namespace

std::optional<BadField> parseRows(const Plan& plan, const char* text, std::span<const Row> rows,
                                  void* tuples, LedgerPage* page) {
  char* bytes = static_cast<char*>(tuples);
  std::optional<BadField> firstBad;
  for (std::size_t i = 0; i < plan.members.values.size() && !rows.empty(); ++i) {
    if (std::optional<BadField> bad = ColumnParser(plan, i, text, rows, bytes, page).parse()) {
      rows = rows.first(bad->row);
      firstBad = std::move(bad);
    }
  }
  for (const std::size_t offset : plan.members.lineOffsets) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      reinterpret_cast<LineNumber*>(bytes + i * plan.members.tupleBytes + offset)->value =
          rows[i].line;
    }
  }
  return firstBad;
}

bool parseShortRow(const Plan& plan, const char* text, const Flaw& flaw, void* tuple,
                   LedgerPage* page) {
  if (!plan.lenient || flaw.fields == 0) return false;
  char* bytes = static_cast<char*>(tuple);
  for (std::size_t i = 0; i < plan.members.values.size(); ++i) {
    const Member& member = plan.members.values[i];
    if (std::ranges::max(plan.layout.columns[i]) < flaw.fields) {
      if (ColumnParser(plan, i, text, {&flaw.shortRow, 1}, bytes, page).parse()) return false;
    } else if (member.schema.kind == Kind::Optional) {
      member.schema.sequence.resize(bytes + member.offset, 0);
    } else {
      return false;
    }
  }
  for (const std::size_t offset : plan.members.lineOffsets)
    reinterpret_cast<LineNumber*>(bytes + offset)->value = flaw.line;
  return true;
}

}  // namespace weir::csv_text
