#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "weir/core/time.h"
#include "weir/runtime/errors.h"

namespace weir {

/// What one operator did.
struct OperatorReport {
  std::string name;
  /// Tuples, by port.
  std::vector<std::int64_t> in, out;
  std::map<std::string, std::int64_t> counters;
  /// Of its first output.
  Timestamp watermark = minTime;
};

/// What a job did.
struct Report {
  /// In the order in which they were added.
  std::vector<OperatorReport> operators;
  /// In order, and each once. Of more than 1,000, the first and the latest 500 are kept, and a line
  /// between them counts the rest.
  std::vector<std::string> warnings;
  /// The job was asked to stop before its streams had ended.
  bool stopped = false;
  /// It went on from a checkpoint. The counts then include those of earlier runs.
  bool resumed = false;
  /// An earlier run had finished the job, so this one did nothing.
  bool alreadyFinished = false;
  /// Of all regions, in this run.
  std::int64_t cuts = 0, resets = 0;
  /// `cancel` has cut finite input short, and no state is kept from which a later run could go on.
  bool cutShort = false;

  /// Throws `UsageError` if there is no operator of that name.
  const OperatorReport& operator[](const std::string& name) const;

  /// The sum of all operators' counters of that name.
  std::int64_t total(const std::string& counter) const;

  /// Tuples that came after all their windows had closed.
  std::int64_t late() const { return total("late"); }
  /// Bad rows that sources skipped.
  std::int64_t skipped() const { return total("skipped"); }

  /// "1200 rows in, 31 out, 2 late, 0 skipped", then a line for each warning.
  std::string summary() const;
};

}  // namespace weir
