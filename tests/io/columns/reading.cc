#include "io/columns/reading.h"

#include <future>

#include "support/memory_source.h"
#include "weir/io/detail/csv.h"

namespace weir::test {
namespace {

struct Trial {
  const ReadFormat& format;
  const detail::TupleType& type;
  const Schema& schema;
  const std::string& text;

  /// False if it ends in an error.
  bool drain(Chunk& chunk, std::size_t capacity, Records& result) const {
    const auto writer = writeCsv(schema, {});
    detail::TupleBuffer batch(type);
    batch.reserve(capacity);
    for (std::size_t count = 1; count > 0;) {
      std::string error;
      try {
        count = chunk.read(batch.at(0), capacity);
      } catch (const DataError& failure) {
        error = failure.what();
      }
      for (const BadRow& row : std::exchange(chunk.badRows, {}))
        result.records.push_back("bad " + std::to_string(row.line));
      for (std::string& warning : std::exchange(chunk.warnings, {}))
        result.warnings.push_back(std::move(warning));
      if (!error.empty()) {
        result.records.push_back(error);
        return false;
      }
      for (std::size_t i = 0; i < count; ++i) {
        writer->append(batch.at(i), 1, result.records.emplace_back());
        result.records.back().pop_back();
      }
    }
    return true;
  }

  /// Notes the positions after the first and last few records of each chunk.
  Records inOrder(const std::string& from, std::size_t capacity,
                  std::map<std::size_t, std::string>* positions = nullptr) const {
    Records result;
    const auto reader = format(memorySource(text), false);
    reader->resume(from);
    while (const auto chunk = reader->next()) {
      const std::size_t before = result.records.size();
      if (!drain(*chunk, capacity, result)) return result;
      const std::size_t count = result.records.size() - before, few = text.size() < 1000 ? 20 : 1;
      for (std::size_t i = 1; positions != nullptr && i <= count; ++i) {
        if (i <= few || i + few > count) (*positions)[before + i] = chunk->positionAfter(i);
      }
    }
    for (std::string& warning : reader->lastWarnings())
      result.warnings.push_back(std::move(warning));
    return result;
  }

  /// The last chunk starts first.
  Lines onThreads() const {
    const auto reader = format(memorySource(text), false);
    std::vector<std::unique_ptr<Chunk>> chunks;
    while (auto chunk = reader->next()) chunks.push_back(std::move(chunk));
    std::vector<Records> parts(chunks.size());
    std::vector<std::future<bool>> ends(chunks.size());
    for (std::size_t i = chunks.size(); i-- > 0;)
      ends[i] = std::async(std::launch::async, [&, i] { return drain(*chunks[i], 64, parts[i]); });
    Lines records;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const bool wentWell = ends[i].get();
      records.insert(records.end(), parts[i].records.begin(), parts[i].records.end());
      if (!wentWell) break;
    }
    return records;
  }
};

}  // namespace

Records readEveryWay(const ReadFormat& format, const detail::TupleType& type, const Schema& schema,
                     const std::string& text) {
  const Trial trial{format, type, schema, text};
  std::map<std::size_t, std::string> positions;
  Records whole = trial.inOrder("", 512, &positions);
  EXPECT_TRUE(trial.inOrder("", 1).records == whole.records) << "one at a time";
  EXPECT_TRUE(trial.onThreads() == whole.records) << "on threads";
  for (const auto& [passed, position] : positions) {
    const Lines rest(whole.records.begin() + static_cast<std::ptrdiff_t>(passed),
                     whole.records.end());
    EXPECT_TRUE(trial.inOrder(position, 512).records == rest) << "resumed after " << passed;
  }
  return whole;
}

}  // namespace weir::test
