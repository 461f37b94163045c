#include "weir/io/detail/file_input.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "io/identity/glob_files.h"
#include "io/text/problem.h"
#include "io/transport/paths.h"
#include "runtime/missing_input.h"
#include "weir/io/detail/files.h"

namespace weir {
namespace {

/// Whether a regular file, once decompressed, has nothing but blanks and a byte order mark.
bool isEmptyFile(const std::string& path) {
  std::error_code ignored;
  if (detail::isStream(path) || !std::filesystem::is_regular_file(path, ignored)) return false;
  try {
    const std::unique_ptr<ByteSource> source = openFile(path);
    std::array<char, 256> bytes{};
    while (const std::size_t size = source->read(bytes)) {
      const std::string_view text(bytes.data(), size);
      if (text.find_first_not_of(" \t\r\n\xEF\xBB\xBF") != std::string_view::npos) return false;
    }
  } catch (const Error&) {
    // Its reader will say more.
    return false;
  }
  return true;
}

/// Lends out a source that someone else may interrupt at any time.
class SharedSource final : public ByteSource {
 public:
  explicit SharedSource(std::shared_ptr<ByteSource> source) : source_(std::move(source)) {}

  std::string name() const override { return source_->name(); }
  bool live() const override { return true; }
  std::size_t read(std::span<char> into) override { return source_->read(into); }
  void interrupt() override { source_->interrupt(); }

 private:
  std::shared_ptr<ByteSource> source_;
};

/// The regular files among `paths`, which match `pattern`.
std::vector<detail::ListedFile> listMatches(const std::vector<std::string>& paths,
                                            const std::string& pattern) {
  std::vector<detail::ListedFile> files;
  for (const std::string& path : paths) {
    if (auto file = detail::listFile(path, detail::nameInGlob(path, pattern)))
      files.push_back(std::move(*file));
  }
  return files;
}

struct Matches {
  std::vector<std::string> paths;
  /// Empty unless `pattern` is a glob.
  std::vector<detail::ListedFile> files;
};

/// A listing misses a file that is renamed meanwhile, so it is repeated until two agree.
Matches findSteadily(const std::string& pattern) {
  constexpr int listingsMax = 8;
  Matches matches{findFiles(pattern)};
  if (matches.paths.front() == pattern) return matches;
  matches.files = listMatches(matches.paths, pattern);
  for (int listings = 1; listings < listingsMax; ++listings) {
    Matches again{findFiles(pattern)};
    again.files = listMatches(again.paths, pattern);
    if (again.paths == matches.paths && detail::listSameFiles(again.files, matches.files)) break;
    matches = std::move(again);
  }
  return matches;
}

std::shared_ptr<detail::GlobFiles> globFilesOf(std::vector<detail::ListedFile> files,
                                               const ReadFormat& format, bool hasHeader) {
  const auto findsRecord = [format](std::unique_ptr<ByteSource> source) {
    return format(std::move(source), false)->next() != nullptr;
  };
  return std::make_shared<detail::GlobFiles>(
      std::move(files), hasHeader ? detail::examinerOfNames(findsRecord) : nullptr);
}

}  // namespace

void checkInputExists(const std::string& pattern) {
  if (!detail::isGlob(pattern)) findFiles(pattern);
}

ChunkInput fileInput(const std::string& pattern, ReadFormat format, bool hasHeader,
                     const FileChoice& choice) {
  ChunkInput input{.kind = InputKind::Stored};
  std::vector<std::string> paths;
  std::shared_ptr<detail::GlobFiles> glob;
  if (choice) {
    paths = choice(pattern);
  } else if (detail::matchesNothing(pattern)) {
    input.named = detail::isGlob(pattern);
    input.missing = std::make_exception_ptr(detail::EmptiedInput(
        detail::noMatchError(pattern),
        [pattern](const std::string& name) { return detail::wouldMatch(pattern, name); }));
  } else {
    Matches matches = findSteadily(pattern);
    paths = std::move(matches.paths);
    if (matches.files.size() == paths.size())
      glob = globFilesOf(std::move(matches.files), format, hasHeader);
    // Such a file is what a failed export leaves, and must not cost the output of the last run.
    if (hasHeader && std::ranges::all_of(paths, isEmptyFile)) throw emptyFileError(pattern);
  }
  input.partitions = paths.size();

  // A pipe can be opened only once, so those are kept. Files are opened when their turn comes.
  std::vector<std::shared_ptr<ByteSource>> pipes(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    input.files.push_back({paths[i], inputIdentity(paths[i])});
    if (paths[i] != pattern) input.names.push_back(detail::nameInGlob(paths[i], pattern));
    if (choice) continue;
    if (fileIdentity(paths[i]).empty()) {
      input.caveat = (paths[i] == "-" ? "standard input" : paths[i]) +
                     " cannot be read a second time, so no position in it is saved";
    }
    if (std::unique_ptr<ByteSource> source = openFile(paths[i]); source->live()) {
      pipes[i] = std::move(source);
    }
  }
  if (std::any_of(pipes.begin(), pipes.end(), [](const auto& pipe) { return pipe != nullptr; })) {
    input.kind = InputKind::Paced;
    input.interrupt = [pipes] {
      for (const auto& pipe : pipes) {
        if (pipe) pipe->interrupt();
      }
    };
  }
  // Naming the null device is a way to say that there is no input.
  const bool needsHeader = hasHeader && !choice && paths.size() == 1 && paths[0] != "/dev/null";
  input.identities = glob;
  input.open = [paths, pipes, glob, needsHeader, format = std::move(format)](std::size_t i) {
    if (pipes[i]) return format(std::make_unique<SharedSource>(pipes[i]), needsHeader);
    return glob ? glob->read(i, format, needsHeader) : format(openFile(paths[i]), needsHeader);
  };
  return input;
}

}  // namespace weir
