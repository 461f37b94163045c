#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "cli/commands.h"
#include "spl/main/console.h"
#include "weir/io/detail/files.h"
#include "weir/store/state_directory.h"

namespace weir::cli {
namespace {

std::string describe(const SavedCheckpoint& checkpoint, bool latest) {
  std::string text =
      "checkpoint " + std::to_string(checkpoint.number) + (latest ? " (latest)" : "");
  if (!checkpoint.damage.empty()) return text + ": damaged\n";
  text += checkpoint.finished ? ": the job has finished\n" : ": the job has not finished\n";

  std::vector<std::array<std::string, 4>> rows{{"operator", "cut", "bytes", "state"}};
  for (const SavedOperator& op : checkpoint.operators) {
    rows.push_back({op.name, std::to_string(op.cut), std::to_string(op.bytes),
                    op.description.empty() ? "none" : op.description});
  }
  std::array<std::size_t, 3> widths{};
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (auto& row : rows) {
    row[0].resize(widths[0], ' ');
    for (std::size_t i = 1; i < widths.size(); ++i)
      row[i].insert(0, widths[i] - row[i].size(), ' ');
    for (const std::string& cell : row) text += "  " + cell;
    text += '\n';
  }
  return text;
}

}  // namespace

int state(const std::string& directory) {
  if (!isFolder(directory)) throw UsageError(directory + " is no folder");
  std::string text;
  for (const SavedCheckpoint& checkpoint : listCheckpoints(directory)) {
    text += describe(checkpoint, text.empty());
  }
  const std::vector<std::string> damage = verifyCheckpoints(directory);
  if (damage.empty() && text.empty()) throw StateError(directory + " holds no checkpoint");
  if (damage.empty()) text += "verified: every file is whole\n";
  for (int job = 2; isFolder(directory + "/job-" + std::to_string(job)); ++job)
    text += "a later job of the script has " + directory + "/job-" + std::to_string(job) + '\n';
  writeFile("-", text);
  for (const std::string& line : damage) spl::say("error: " + line);
  return damage.empty() ? 0 : 1;
}

int dump(const std::string& directory, const std::string& operatorName) {
  if (!isFolder(directory)) throw UsageError(directory + " is no folder");
  constexpr std::size_t pendingMax = std::size_t{1} << 16;
  const std::unique_ptr<ByteSink> out = createFile("-");
  std::string pending;
  dumpState(directory, operatorName, [&](std::string_view line) {
    (pending += line) += '\n';
    if (pending.size() >= pendingMax) out->write(std::exchange(pending, {}));
  });
  out->write(pending);
  out->close();
  return 0;
}

}  // namespace weir::cli
