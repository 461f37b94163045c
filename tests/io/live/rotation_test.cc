// A random writer rotates a log under a job that is killed at random.

#include <fcntl.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "io/transport/compress.h"
#include "io/transport/descriptor.h"
#include "support/live.h"
#include "support/temp_dir.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

struct LogRow {
  int id = 0;
  std::string text;
};
WEIR_FIELDS(LogRow, id, text);

/// Writes the ids from 1 on to in/app.log, and rotates that as `logrotate` and loggers do.
class RotatingWriter {
 public:
  RotatingWriter(const TempDir& dir, unsigned seed) : dir_(dir), random_(seed) {
    dir.write("in/app.log", "");
    open();
  }

  bool isCsv() const { return isCsv_; }
  int rows() const { return rows_; }

  void writeRows(std::size_t count) {
    put(std::exchange(rest_, {}));
    for (std::size_t i = 0; i < count; ++i) put(nextRow());
  }

  void step() {
    const auto choice = random_() % 8;
    if (choice < 3) return writeRows(1 + random_() % (choice == 0 ? 40 : 2));
    if (choice < 5) return writeHalfARow();
    if (choice < 7) return rotate();
    if (!rotated_.empty()) compress(rotated_[random_() % rotated_.size()]);
  }

 private:
  enum class Naming { Counted, DateAppended, DateWithin };
  enum class Method { Rename, CopyAndTruncate, CopyAndLeaveHole };

  std::string pathOf(const std::string& name) const { return dir_.path("in/" + name); }

  void open() {
    const int mode = method_ == Method::CopyAndLeaveHole ? 0 : O_APPEND;
    file_ = detail::Descriptor(::open(pathOf("app.log").c_str(), O_WRONLY | O_CREAT | mode, 0666));
    if (isCsv_) put("text,id\n");
  }

  void put(const std::string& text) const {
    ASSERT_EQ(::write(file_.get(), text.data(), text.size()), std::ssize(text));
  }

  std::string nextRow() {
    const std::string id = std::to_string(++rows_), text(1 + random_() % 60, 'x');
    return isCsv_ ? text + "," + id + "\n" : R"({"text":")" + text + R"(","id":)" + id + "}\n";
  }

  void writeHalfARow() {
    writeRows(0);
    rest_ = nextRow();
    const std::size_t size = 1 + random_() % (rest_.size() - 1);
    put(rest_.substr(0, size));
    rest_.erase(0, size);
  }

  std::string nextName() {
    const std::string day = std::to_string(10 + rotated_.size());
    if (naming_ == Naming::DateAppended) return "app.log-202401" + day;
    if (naming_ == Naming::DateWithin) return "app-2024-01-" + day + ".log";
    for (std::size_t age = rotated_.size(); std::string & name : rotated_) {
      const std::string older = "app.log." + std::to_string(1 + age--) + endingOf(name);
      std::filesystem::rename(pathOf(std::exchange(name, older)), pathOf(older));
    }
    return "app.log.1";
  }

  static std::string endingOf(const std::string& name) {
    return name.ends_with(".gz") ? ".gz" : "";
  }

  void rotate() {
    if (method_ != Method::Rename || naming_ == Naming::DateWithin) writeRows(0);
    const std::string name = nextName();
    rotated_.push_back(name);
    if (method_ == Method::Rename) {
      std::filesystem::rename(pathOf("app.log"), pathOf(name));
      std::this_thread::yield();
      writeRows(random_() % 2);
      open();
    } else {
      writeInTwoParts(name, dir_.read("in/app.log"));
      std::filesystem::resize_file(pathOf("app.log"), 0);
    }
    if (random_() % 2 == 0) compress(rotated_.back());
  }

  void compress(std::string& name) {
    if (name.ends_with(".gz")) return;
    const std::string plain = pathOf(name);
    writeInTwoParts(name + ".gz", detail::compressed(Compression::Gzip, dir_.read("in/" + name)));
    name += ".gz";
    std::filesystem::last_write_time(pathOf(name), std::filesystem::last_write_time(plain));
    std::filesystem::remove(plain);
  }

  void writeInTwoParts(const std::string& name, const std::string& bytes) {
    std::ofstream file(pathOf(name));
    const std::size_t size = random_() % (bytes.size() + 1);
    for (const std::string& part : {bytes.substr(0, size), bytes.substr(size)}) {
      file << part << std::flush;
      std::this_thread::yield();
    }
  }

  const TempDir& dir_;
  std::mt19937 random_;
  bool isCsv_ = random_() % 2 == 0;
  Naming naming_ = static_cast<Naming>(random_() % 3);
  Method method_ = static_cast<Method>(random_() % 3);
  detail::Descriptor file_;
  int rows_ = 0;
  /// Of a row that is half written.
  std::string rest_;
  /// The oldest first.
  std::vector<std::string> rotated_;
};

/// Copies the log's ids to a file, exactly once.
class LogReader {
 public:
  LogReader(const TempDir& dir, bool watches, bool isCsv)
      : dir_(dir), watches_(watches), format_(isCsv ? asCsv() : asJson()) {}

  bool isUp() const { return job_.has_value(); }

  void start() {
    job_.emplace();
    job_->read<LogRow>(watches_ ? watchFiles(dir_.path("in/app*"), format_, {200us, 0s})
                                : followFile(dir_.path("in/app.log"), format_))
        .map(&LogRow::id)
        .write(csv(dir_.path("out"), {.header = false}));
    job_->start({.stateDirectory = dir_.path("state"), .period = 2ms});
  }

  /// With no last cut.
  void kill() {
    job_->cancel();
    EXPECT_EQ(job_->wait().resets, 0);
    job_.reset();
  }

  std::vector<int> ids() const {
    std::ifstream file(dir_.path("out"));
    return {std::istream_iterator<int>(file), {}};
  }

  /// Throws the job's error if it fails.
  void awaitRows(int count) {
    const auto hasEnded = [&] { return job_->status().phase == JobStatus::Phase::Ended; };
    until([&] { return std::ssize(ids()) >= count || hasEnded(); });
    if (hasEnded()) job_->wait();
  }

 private:
  const TempDir& dir_;
  bool watches_;
  RecordFormat format_;
  std::optional<Job> job_;
};

void rotateAndKill(bool watches, unsigned seed) {
  const TempDir dir;
  RotatingWriter writer(dir, seed);
  LogReader reader(dir, watches, writer.isCsv());
  const auto catchUp = [&] {
    if (!reader.isUp()) reader.start();
    writer.writeRows(1);
    reader.awaitRows(writer.rows());
  };
  catchUp();
  std::mt19937 random(~seed);
  for (int step = 0; step < 50; ++step) {
    writer.step();
    const auto choice = random() % 12;
    if (choice == 0) catchUp();
    if (choice == 1 || choice == 2) reader.isUp() ? reader.kill() : reader.start();
  }
  // The second leaves time for a row to come again.
  catchUp();
  catchUp();
  reader.kill();
  std::vector<int> ids = reader.ids(), expected(writer.rows());
  std::ranges::sort(ids);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_EQ(ids, expected);
}

class RotatedLog : public testing::TestWithParam<unsigned> {};

INSTANTIATE_TEST_SUITE_P(Seed, RotatedLog, testing::Range(0U, 18U));

TEST_P(RotatedLog, GivesEachRowOnceIfFollowed) { rotateAndKill(false, GetParam()); }
TEST_P(RotatedLog, GivesEachRowOnceIfWatched) { rotateAndKill(true, GetParam()); }

}  // namespace
}  // namespace weir::test
