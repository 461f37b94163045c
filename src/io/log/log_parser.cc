#include "io/log/log_parser.h"

#include "io/csv/layout.h"
#include "io/csv/members.h"
#include "io/log/line_pattern.h"
#include "io/text/ascii.h"
#include "io/text/names.h"
#include "io/text/survey.h"

namespace weir::detail {
namespace {

class LogParser final : public RecordParser {
 public:
  LogParser(const Schema& schema, const LogReadOptions& options)
      : pattern_(options.pattern),
        members_(csv_text::membersOf(schema, options.columns)),
        values_({notationOf(options.decimalMark), missingWordsOfLogs(), options.time}) {
    for (const csv_text::Member& member : members_.values) {
      if (member.scalar().isCollection())
        throw UsageError("the member " + excerpt(member.name) + " is a collection, and no text");
      std::vector<std::size_t>& groups = groups_.emplace_back();
      for (const std::string& name : member.columns) groups.push_back(groupOf(name));
    }
  }

  std::optional<RecordFault> parse(std::string_view record, std::uint64_t line, void* tuple,
                                   LedgerPage* page) override {
    if (holdsMoreLines(record))
      return RecordFault{.problem = {"holds lines that end in CR alone: convert them to LF"}};
    if (Outcome problem = pattern_.match(record))
      return RecordFault{.problem = std::move(*problem)};
    char* const bytes = static_cast<char*>(tuple);
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      const csv_text::Member& member = members_.values[i];
      const std::string_view text = textOf(i);
      Outcome problem = page && hasReading(member.schema)
                            ? page->parse(values_, i, text, member.schema, bytes + member.offset)
                            : values_.parse(text, member.schema, bytes + member.offset);
      if (problem)
        return RecordFault{member.columns.front(), std::string(text), std::move(*problem)};
    }
    for (const std::size_t offset : members_.lineOffsets)
      reinterpret_cast<LineNumber*>(bytes + offset)->value = line;
    return std::nullopt;
  }

  std::vector<std::string> columns() const override { return members_.names(); }

  bool survey(std::string_view record, ColumnStates& states) override {
    if (pattern_.match(record)) return true;
    bool anyOpen = false;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      const Schema& schema = members_.values[i].schema;
      if (!isOpen(states[i].reading, schema)) continue;
      values_.survey(textOf(i), schema, states[i].reading);
      anyOpen = true;
    }
    return anyOpen;
  }

 private:
  /// A CR may also be part of a message.
  bool holdsMoreLines(std::string_view record) {
    const std::size_t end = record.find('\r');
    if (end == std::string_view::npos) return false;
    const std::string_view next = record.substr(end + 1, record.find('\r', end + 1) - end - 1);
    return !next.empty() && !pattern_.match(record.substr(0, end)) && !pattern_.match(next);
  }

  std::size_t groupOf(const std::string& name) const {
    const NameMatch match = matchName(name, pattern_.names());
    if (match.index && !match.rival) return *match.index;
    std::string known;
    for (const std::string& each : pattern_.names()) known += (known.empty() ? "" : ", ") + each;
    throw UsageError("the pattern has not one group named " + excerpt(name) + ": its groups are " +
                     known + ", and the option columns maps a member to another name");
  }

  /// Valid until the next call.
  std::string_view textOf(std::size_t member) {
    if (groups_[member].size() == 1) return pattern_.text(groups_[member].front());
    const bool isText = members_.values[member].scalar().kind == Schema::Kind::String;
    const auto textOfGroup = [this](std::size_t group) { return pattern_.text(group); };
    csv_text::joinColumns(groups_[member], isText, values_, textOfGroup, joined_);
    return joined_;
  }

  LinePattern pattern_;
  csv_text::Members members_;
  ValueParser values_;
  /// Of each member.
  std::vector<std::vector<std::size_t>> groups_;
  std::string joined_;
};

}  // namespace

std::vector<std::string> missingWordsOfLogs() {
  std::vector<std::string> words = defaultMissingWords();
  words.emplace_back("-");
  return words;
}

RecordRules logRules(const Schema& schema, const LogReadOptions& options) {
  return RecordRules::of(
      schema, options, [schema, options] { return std::make_unique<LogParser>(schema, options); });
}

}  // namespace weir::detail
