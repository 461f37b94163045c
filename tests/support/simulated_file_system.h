#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weir/store/file_system.h"

namespace weir::test {

/// A file system in memory that knows what has been synced, and fails on request. Any thread may
/// use it. The same seed and the same calls give the same result. It starts with an empty root,
/// which is also the current directory, and has no links or devices. It must outlive its files.
///
/// A *call* is a call of a `FileSystem` or `File` method. The methods added here are not calls:
/// they never fail, and are not counted.
class SimulatedFileSystem final : public FileSystem {
 public:
  enum class Fault {
    /// A write may be partial. A file's sync may lose what was dirty, whatever reads then show.
    InputOutput,
    /// The same, but only calls that need space fail: those that create, write or sync a file.
    DiskFull,
  };

  enum class Crash {
    Process,   ///< Locks and open files go. What is not synced stays, and stays unsynced.
    PowerCut,  ///< Also, each unsynced write is lost, kept or torn, and each entry lost or kept.
  };

  explicit SimulatedFileSystem(std::uint64_t seed = 1);
  ~SimulatedFileSystem() override;

  /// How many calls there have been.
  std::int64_t calls() const;
  std::int64_t syncs() const;
  std::int64_t bytesWritten() const;

  /// Fails `count` calls from the `n`th from now on, where 1 is the next.
  void failAt(std::int64_t n, Fault fault = Fault::InputOutput, std::int64_t count = 1);
  /// Fails each call with this probability, by either fault.
  void failRandomly(double probability);
  /// The `n`th call from now, which may be a partial write, and all later ones throw `IoError`.
  void killAt(std::int64_t n);
  bool killed() const;
  /// Ends the process, killed or not, and cancels all failures that were asked for.
  void restart(Crash crash);

  /// Has syncs succeed and do nothing.
  void ignoreSyncs(bool ofFiles = true, bool ofDirectories = true);

  /// Has `observer` called after each call that may have changed what a reader sees, failed or not.
  /// Other threads wait meanwhile. It may `peek`, but makes no calls.
  void observe(std::function<void()> observer);

  /// What another process would read now.
  std::optional<std::string> peek(const std::string& path) const;
  /// The names in a directory, sorted. Empty if there is none.
  std::vector<std::string> peekNames(const std::string& directory) const;
  /// Durably creates or replaces a file, and the directories on the way; `nullopt` removes it.
  void put(const std::string& path, const std::optional<std::string>& content);

  FileStatus status(const std::string& path) override;
  std::string followLinks(const std::string& path) override;
  std::vector<std::string> list(const std::string& directory) override;
  std::unique_ptr<File> openToRead(const std::string& path) override;
  std::unique_ptr<File> openToWrite(const std::string& path) override;
  std::unique_ptr<File> create(const std::string& path,
                               std::optional<unsigned> permissions) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  void createDirectory(const std::string& path) override;
  void syncDirectory(const std::string& path) override;
  std::unique_ptr<DirectoryLock> tryLock(const std::string& directory) override;

 private:
  struct Machine;
  class OpenFile;
  class Lock;
  std::unique_ptr<Machine> machine_;
};

}  // namespace weir::test
