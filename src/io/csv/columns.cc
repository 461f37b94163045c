#include "io/csv/columns.h"

#include <cstdint>
#include <utility>

#include "io/csv/formulas.h"
#include "io/json/json_parser.h"
#include "io/schema_access.h"
#include "io/text/fast_values.h"
#include "io/text/utf8.h"

namespace weir::csv_text {
namespace {

using Kind = Schema::Kind;

struct NoFastPath {
  bool operator()(std::string_view, void*) const { return false; }
};

/// Has a fast path for a `Timestamp` fill a `SplitTime`.
template <class Fast>
struct AsSplitTime {
  Fast fast;

  bool operator()(std::string_view text, void* member) {
    Timestamp time;
    if (!fast(text, &time)) return false;
    detail::storeSplit(detail::splitTime(time), member);
    return true;
  }
};

struct BareUnicode {
  BareString bare;

  bool operator()(std::string_view text, void* member) const {
    if (!bare(text, member)) return false;
    mendUtf8(*static_cast<std::string*>(member));
    return true;
  }
};

/// Has a fast path read what lies between two quotes, unless that has a quote of its own.
template <class Fast>
struct InQuotes {
  Fast fast;
  char quote;

  bool operator()(std::string_view text, void* member) {
    if (text.size() < 2 || text.front() != quote || text.back() != quote) return false;
    const std::string_view inner(text.data() + 1, text.size() - 2);
    // The other fast paths take no quote.
    constexpr bool isText = std::is_same_v<Fast, BareString> || std::is_same_v<Fast, BareUnicode>;
    return !(isText && inner.find(quote) != std::string_view::npos) && fast(inner, member);
  }
};

// The inner loop. Returns how many rows `fast` took before it refused one. It has a function of its
// own, and a copy of `fast`, so that all it needs stays in registers.
template <class Fast>
[[gnu::noinline, gnu::flatten]] std::size_t parseBare(Fast fast, const char* text,
                                                      std::span<const Row> rows, std::size_t column,
                                                      char* member, std::size_t stride) {
  const Row* row = rows.data();
  for (const Row* end = row + rows.size(); row != end; ++row, member += stride) {
    if (!fast(row->field(text, column), member)) [[unlikely]]
      break;
  }
  return row - rows.data();
}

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
      if (optional && schema.sequence.length(member) == 0) continue;
      auto& text =
          *static_cast<std::string*>(optional ? schema.sequence.resize(member, 1) : member);
      if (text[0] == '\'' && needsGuard(text)) text.erase(0, 1);
    }
  }

  void parseByKind(const Schema& scalar) {
    switch (scalar.kind) {
      case Kind::Signed:
        return parseIntegers<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(scalar.size);
      case Kind::Unsigned:
        return parseIntegers<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
            scalar.size);
      case Kind::Float: {
        const Notation notation =
            page_ ? page_->known(index_).reading.notation : plan_.layout.notation;
        const bool takesMarks = !page_ || isKnown(notation);
        if (scalar.size == sizeof(float))
          return parseAll(ShortDecimal<float>(notation, takesMarks));
        return parseAll(ShortDecimal<double>(notation, takesMarks));
      }
      case Kind::String: {
        if (plan_.layout.dialect.escape) return parseAll(NoFastPath());
        const BareString bare{plan_.layout.dialect.quote.value_or(' ')};
        return scalar.unicode ? parseAll(BareUnicode{bare}) : parseAll(bare);
      }
      case Kind::Time:
        return parseTimes(plan_.options.time);
      default:
        return parseAll(NoFastPath());
    }
  }

  // The first row chooses the fast path. Rows unlike it are only slower.
  void parseTimes(const TimeOptions& time) {
    if (!time.format.empty()) return parseAll(NoFastPath());
    if (rows_.front().field(text_, columns_.front()).find(':') == std::string_view::npos) {
      return parseTimesWith(page_ ? EpochTime::in(page_->known(index_).reading, time.epochUnit)
                                  : EpochTime{time.epochUnit});
    }
    parseTimesWith(IsoTime(time.zone == std::string_view("UTC")));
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
    const bool direct = !optional && !plan_.missingLooksLikeValue;
    const std::optional<char> quote = plan_.layout.dialect.quote;
    const std::size_t column = columns_.front(), stride = plan_.members.tupleBytes;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const auto parseRun = [&](const auto& path) {
        return parseBare(path, text_, rows_.subspan(i), column, first_ + i * stride, stride);
      };
      if (direct) {
        const bool quoted = quote && rows_[i].field(text_, column).starts_with(*quote);
        i += quoted ? parseRun(InQuotes<Fast>{fast, *quote}) : parseRun(fast);
      }
      if (i < rows_.size() && !parseWithCare(rows_[i], first_ + i * stride, fast)) return;
    }
  }

  // For quotes, blanks, missing values and optional members.
  template <class Fast>
  bool parseWithCare(const Row& row, void* member, Fast& fast) {
    const std::string_view field = row.field(text_, columns_.front());
    const std::string_view text = unquote(field, plan_.layout.dialect, scratch_);
    const Schema& schema = member_.schema;
    const bool optional = schema.kind == Kind::Optional;
    if (plan_.values.isMissing(text)) {
      if (!optional) return parsePlainly(row, text, member);
      if (ValueContext none; !isProtected(field) ||
                             plan_.values.parsePresent(text, *schema.element,
                                                       schema.sequence.resize(member, 1), none)) {
        schema.sequence.resize(member, 0);
      }
      return true;
    }
    const bool padded = text.data() != scratch_.data();
    return (padded && fast(text, optional ? schema.sequence.resize(member, 1) : member)) ||
           parsePlainly(row, text, member);
  }

  // Quotes tell the string "NA" from a missing value, unless the file quotes everything.
  bool isProtected(std::string_view field) const {
    const Kind kind = member_.scalar().kind;
    return (kind == Kind::String || kind == Kind::Bytes || kind == Kind::Enum) &&
           !plan_.layout.quotesAll && opensQuote(field, plan_.layout.dialect);
  }

  void parseJoined() {
    const bool isText = member_.scalar().kind == Kind::String;
    std::string joined;
    char* member = first_;
    for (const Row& row : rows_) {
      const auto textOf = [&](std::size_t column) {
        return unquote(row.field(text_, column), plan_.layout.dialect, scratch_);
      };
      joinColumns(columns_, isText, plan_.values, textOf, joined);
      if (!parsePlainly(row, joined, member)) return;
      member += plan_.members.tupleBytes;
    }
  }

  Outcome parseJson(const Row& row, std::string_view text, void* member) {
    const Schema& schema = member_.schema;
    if (!json_) json_ = detail::jsonValueParser(schema, plan_.options.time);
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
    if (member_.scalar().isCollection() && !plan_.values.isMissing(text))
      return parseJson(row, text, member);
    if (!page_) return plan_.values.parse(text, member_.schema, member);
    page_->moveTo(row.line, row.line);
    return page_->parse(plan_.values, index_, text, member_.schema, member);
  }

  bool parsePlainly(const Row& row, std::string_view text, void* member) {
    Outcome problem = parseValue(row, text, member);
    if (!problem) return true;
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

}  // namespace weir::csv_text
