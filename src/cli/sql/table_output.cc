// A result as aligned columns.

#include <sys/ioctl.h>
#include <unistd.h>
#include <uniwidth.h>

#include <algorithm>
#include <list>
#include <map>

#include "cli/folders.h"
#include "cli/sql/commands.h"
#include "sql/functions/functions.h"

namespace weir::cli {
namespace {

using namespace std::chrono_literals;
using Cells = std::vector<std::string>;

std::size_t widthOf(std::string_view text) {
  return u8_width(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), "UTF-8");
}

/// The start of a text that fits in so many columns.
std::string_view clipped(std::string_view text, std::size_t columns) {
  text = text.substr(0, 4 * columns);
  while (widthOf(text) > columns) {
    while ((text.back() & 0xC0) == 0x80) text.remove_suffix(1);
    text.remove_suffix(1);
  }
  return text;
}

class TableOutput final : public Operator<Inputs<Batch<sql::AnyRow>>, Outputs<>> {
 public:
  explicit TableOutput(const sql::RowLayout& rows)
      : Operator({.inputs = {{.type = &rows.tupleType()}}}),
        rows_(rows),
        redraws_(rows.changes() && isatty(STDOUT_FILENO) != 0) {
    if (rows.changes() && !redraws_) addColumn("op", false);
    for (std::size_t i = 0; i < rows.size(); ++i)
      addColumn(rows.names()[i], rows.types()[i].isNumber());
  }

  void process(const Batch<sql::AnyRow>& batch, std::size_t /*port*/) override {
    constexpr std::size_t heldMax = 1000;
    for (std::size_t i = 0; i < batch.size(); ++i) take(rows_.rowAt(batch.tuples.data(), i));
    if (!redraws_ && held_.size() >= heldMax) flushRows();
    if (!std::exchange(isDue_, true)) setTimer(now() + 100ms);
  }

  void onTimer(Timestamp /*now*/) override {
    isDue_ = false;
    redraws_ ? redraw() : flushRows();
  }

  void close() override {
    if (redraws_) writeFile("-", erasure());
    flushRows();
  }

  std::string caveat() const override {
    return "a table shows rows as they come: use csv or json for exactly once";
  }

 private:
  void addColumn(const std::string& name, bool isNumber) {
    header_.push_back(detail::printable(name));
    widths_.push_back(widthOf(header_.back()));
    isNumber_.push_back(isNumber);
  }

  void take(const sql::Value* row) {
    constexpr std::array signs{"+I", "-U", "+U", "-D"};
    const ChangeKind kind = rows_.kindOf(row);
    Cells cells;
    if (rows_.changes() && !redraws_) cells.emplace_back(signs[static_cast<std::size_t>(kind)]);
    for (std::size_t i = 0; i < rows_.size(); ++i)
      cells.push_back(detail::printable(sql::textOf(row[i], rows_.types()[i])));
    if (!redraws_) return held_.push_back(std::move(cells));
    if (adds(kind)) {
      // A new row takes the place of the one that it replaces.
      const auto place = gaps_.empty() ? held_.emplace(held_.end()) : gaps_.front();
      if (!gaps_.empty()) gaps_.pop_front();
      places_.emplace(*place = std::move(cells), place);
    } else if (const auto found = places_.find(cells); found != places_.end()) {
      found->second->clear();
      gaps_.push_back(places_.extract(found).mapped());
    }
  }

  std::string lineOf(const Cells& cells) const {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string padding(widths_[i] - std::min(widths_[i], widthOf(cells[i])), ' ');
      line += (i > 0 ? " | " : "") + (isNumber_[i]           ? padding + cells[i]
                                      : i + 1 < cells.size() ? cells[i] + padding
                                                             : cells[i]);
    }
    return line;
  }

  /// Of the first rows that it holds, after the header if that is wanted.
  Cells linesOf(std::size_t rowsMax, bool withHeader) {
    std::vector<const Cells*> shown;
    for (auto row = held_.begin(); row != held_.end() && shown.size() < rowsMax; ++row) {
      if (!row->empty()) shown.push_back(&*row);
      for (std::size_t i = 0; i < row->size(); ++i)
        widths_[i] = std::max(widths_[i], widthOf((*row)[i]));
    }
    Cells lines;
    if (withHeader) {
      lines = {lineOf(header_), ""};
      for (const std::size_t width : widths_)
        lines[1] += (lines[1].empty() ? "" : "-+-") + std::string(width, '-');
    }
    for (const Cells* row : shown) lines.push_back(lineOf(*row));
    return lines;
  }

  void flushRows() {
    std::string text;
    for (const std::string& line : linesOf(SIZE_MAX, !std::exchange(hasHeader_, true)))
      text += line + '\n';
    held_.clear();
    writeFile("-", text);
  }

  std::string erasure() {
    return drawn_ == 0 ? "" : "\033[" + std::to_string(std::exchange(drawn_, 0)) + "A\r\033[J";
  }

  /// Only what fits on the screen can be drawn over.
  void redraw() {
    constexpr std::size_t otherLines = 5;
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row <= otherLines ||
        size.ws_col < 2)
      size = {.ws_row = 24, .ws_col = 80};
    const std::size_t room = size.ws_row - otherLines;
    Cells lines = linesOf(room, true);
    if (places_.size() > room)
      lines.push_back("and " + std::to_string(places_.size() - room) + " more");
    std::string text = erasure();
    for (const std::string& line : lines) (text += clipped(line, size.ws_col - 1)) += '\n';
    drawn_ = lines.size();
    writeFile("-", text);
  }

  const sql::RowLayout& rows_;
  bool redraws_, isDue_ = false, hasHeader_ = false;
  Cells header_;
  std::vector<std::size_t> widths_;
  std::vector<bool> isNumber_;
  /// The rows that are yet to be printed, or if it redraws, all. A row that has gone leaves a gap.
  std::list<Cells> held_;
  std::multimap<Cells, std::list<Cells>::iterator> places_;
  std::list<std::list<Cells>::iterator> gaps_;
  std::size_t drawn_ = 0;
};

}  // namespace

sql::TableWriter tableWriter() {
  return {sql::ChangeMode::Changes, "a table on standard output",
          [](Graph& graph, sql::Layouts&, const sql::RowLayout& rows, PortId from) {
            graph.connectPorts(from, graph.add<TableOutput>("result", rows).in());
          }};
}

}  // namespace weir::cli
