#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "weir/operators/detail/functions.h"
#include "weir/runtime/operator.h"

namespace weir {

/// A file, as a `DirectoryScan` saw it.
struct FoundFile {
  /// Without its directory.
  std::string name;
  /// Where to read it: one of the next two.
  std::string path;
  /// Absolute. They are the same unless files are moved.
  std::string source, destination;
  /// In bytes.
  std::uint64_t size = 0;
  /// The atime, ctime and mtime of `stat`.
  Timestamp accessed, changed, modified;
};
WEIR_FIELDS(FoundFile, name, path, source, destination, size, accessed, changed, modified);

/// Which files a `DirectoryScan` submits, when, and in what order.
struct DirectoryScanOptions {
  /// A POSIX extended regular expression that must occur in a file's name.
  std::string pattern;
  /// From the start of one scan to the start of the next.
  Duration sleepTime = std::chrono::seconds(5);
  /// Before the first scan.
  Duration initDelay{};
  /// The order of one scan's files: by name, or else by the time of their last change.
  bool sortByName = false;
  bool descending = false;
  /// Where to move each file before it is submitted. The start of an operator-driven region moves
  /// it afterwards, when the cut that follows it is durable.
  std::string moveToDirectory;
  /// Passes over names that start with a dot.
  bool ignoreDotFiles = false;
  /// Passes over what the first scan finds, unless it changes later.
  bool ignoreExistingFilesAtStartup = false;
};

namespace detail {

/// The untyped workings of a `DirectoryScan`.
class DirectoryScanner : public StateHandler {
 public:
  /// If it `scansOnce`, its last `step` returns `maxTime`.
  virtual void start(ConsistentRegionContext* region, bool scansOnce) = 0;

  /// Submits up to `room` files, and returns when to be called again.
  virtual Timestamp step(Timestamp now, std::size_t room,
                         const std::function<void(const FoundFile&)>& submit) = 0;
};

OperatorModel directoryScanModel(const std::string& directory, const DirectoryScanOptions& options);

/// `wake` asks for a `step` ahead of its time.
std::unique_ptr<DirectoryScanner> makeDirectoryScanner(const std::string& directory,
                                                       const DirectoryScanOptions& options,
                                                       Counter& scans, std::function<void()> wake);

}  // namespace detail

/// An endless source of `make(file)` for each regular file that appears or changes in a directory.
template <class T = FoundFile, class Make = Unchanged>
class DirectoryScan final : public Operator<Inputs<>, Outputs<T>> {
 public:
  explicit DirectoryScan(const std::string& directory, const DirectoryScanOptions& options = {},
                         Make make = {})
      : DirectoryScan::Operator(detail::directoryScanModel(directory, options)),
        make_(std::move(make)),
        scanner_(detail::makeDirectoryScanner(directory, options, this->counter("nScans"),
                                              [this] { this->produceAgain(); })) {
    this->declareState(*scanner_);
  }

  void allPortsReady() override {
    scanner_->start(this->consistentRegion(), this->untilCaughtUp());
  }

  bool produce() override {
    this->setTimer(scanner_->step(this->now(), this->room(), [this](const FoundFile& file) {
      this->submit(detail::build<T>(make_, file));
    }));
    return false;
  }

  void onTimer(Timestamp) override { produce(); }

 private:
  Make make_;
  std::unique_ptr<detail::DirectoryScanner> scanner_;
};

}  // namespace weir
