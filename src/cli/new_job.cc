// Prints a first job for a data file.

#include <optional>

#include "cli/commands.h"
#include "cli/new_job_draft.h"
#include "io/text/ascii.h"
#include "spl/main/console.h"

namespace weir::cli {
namespace {

std::optional<guess::Type> columnTypeNamed(std::string_view name) {
  for (std::size_t i = 0; i < splTypeNames.size(); ++i) {
    if (name == splTypeNames[i] || equalIgnoringCase(name, sqlTypeNames[i]))
      return static_cast<guess::Type>(i);
  }
  return std::nullopt;
}

}  // namespace

std::map<std::string, guess::Type> columnTypesOf(const std::vector<std::string>& arguments) {
  std::map<std::string, guess::Type> types;
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.rfind('=');
    const std::optional<guess::Type> type = columnTypeNamed(argument.substr(equals + 1));
    if (equals == std::string::npos || !type) {
      throw UsageError("--type is " + excerpt(argument) +
                       ", but takes COLUMN=TYPE with rstring, boolean, int64, float64 or "
                       "timestamp, or with SQL's STRING, BIGINT or DOUBLE");
    }
    types[argument.substr(0, equals)] = *type;
  }
  return types;
}

int newJob(const std::string& data, const guess::SampleOptions& options, bool inSql) {
  guess::Sample sample = readSample(data, options);
  const guess::Profile profile = profileOf(sample, options);
  if (profile.attributes.empty()) throw DataError(data + " has no column that a job could read");
  for (const std::string& warning : sample.warnings) spl::say("warning: " + warning);
  if (!sample.badLines.empty()) {
    spl::say("warning: the job skips rows that do not fit the others: " +
             std::to_string(sample.badLines.size()) + " so far, the first on line " +
             std::to_string(sample.badLines.front()));
  }
  const std::string path = data == "-" ? data : fs::absolute(data).lexically_normal().string();
  const Draft draft(path, sample, profile, options);
  writeFile("-", inSql ? sqlStarter(draft) : splStarter(draft));
  return 0;
}

}  // namespace weir::cli
