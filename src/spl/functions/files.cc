#include "weir/spl/detail/functions/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <system_error>
#include <unordered_map>

#include "io/spl/binary.h"
#include "io/text/ascii.h"
#include "io/text/classic_locale.h"
#include "weir/io/spl_text.h"
#include "weir/spl/detail/error.h"

namespace weir::spl::fn {
namespace {

/// An open file. Operators on several threads may share it, and one may close it.
struct Stream {
  std::mutex mutex;
  std::FILE* file = nullptr;
};

class OpenFiles {
 public:
  Handle add(std::FILE* file) {
    const std::lock_guard lock(mutex_);
    (streams_[++last_] = std::make_shared<Stream>())->file = file;
    return last_;
  }

  std::shared_ptr<Stream> find(Handle handle) {
    const std::lock_guard lock(mutex_);
    const auto found = streams_.find(handle);
    return found == streams_.end() ? nullptr : found->second;
  }

  void forget(Handle handle) {
    const std::lock_guard lock(mutex_);
    streams_.erase(handle);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Stream>> streams_;
  /// From the time, so that a handle in an earlier run's checkpoint names no file of this one.
  Handle last_ = std::chrono::system_clock::now().time_since_epoch().count();
};

OpenFiles& openFiles() {
  static OpenFiles files;
  return files;
}

/// Calls `use(file)`, which returns the error. A handle that is not open gives `EBADF`.
template <class Use>
std::int32_t withFile(Handle handle, const Use& use) {
  const std::shared_ptr<Stream> stream = openFiles().find(handle);
  if (!stream) return EBADF;
  const std::lock_guard lock(stream->mutex);
  return stream->file == nullptr ? EBADF : use(stream->file);
}

/// For a function that has no other way to report a bad handle.
template <class Use>
void withFileOrThrow(const char* function, Handle handle, const Use& use) {
  const auto run = [&](std::FILE* file) {
    use(file);
    return 0;
  };
  if (withFile(handle, run) == 0) return;
  throw RuntimeError(std::string(function) + ": " + std::to_string(handle) +
                     " is not an open file: check the error of fopen");
}

/// The error of a C function that has returned `status`.
std::int32_t errorOf(std::int64_t status) { return status < 0 ? errno : 0; }

/// The error of a read, which need not have reached the end to have found something.
std::int32_t errorOfRead(std::FILE* file, bool foundSome) {
  if (foundSome) return 0;
  return std::feof(file) != 0 ? EOF : errno != 0 ? errno : EIO;
}

/// An empty path names nothing, and neither does one that the system would cut at a zero byte.
std::string located(const Context& cx, const std::string& path) {
  if (path.empty() || path.find('\0') != std::string::npos) return {};
  return cx.resolve(path == "-" ? "./-" : path);
}

/// To open these by name would truncate a file that they lead to, and write at another position.
int standardDescriptor(const std::string& path) {
  return path == "/dev/stdout" ? STDOUT_FILENO : path == "/dev/stderr" ? STDERR_FILENO : -1;
}

std::int32_t pick(const struct stat& status, const std::string& what, std::uint64_t& result) {
  const std::pair<std::string_view, std::uint64_t> facts[] = {
      {"dev", status.st_dev},      {"rdev", status.st_rdev}, {"ino", status.st_ino},
      {"nlink", status.st_nlink},  {"mode", status.st_mode}, {"size", status.st_size},
      {"uid", status.st_uid},      {"gid", status.st_gid},   {"blksize", status.st_blksize},
      {"blocks", status.st_blocks}};
  for (const auto& [name, value] : facts) {
    if (name != what) continue;
    result = value;
    return 0;
  }
  return EINVAL;
}

std::int32_t pick(const struct stat& status, const std::string& what, Instant& result) {
  const timespec* time = what == "atime"   ? &status.st_atim
                         : what == "ctime" ? &status.st_ctim
                         : what == "mtime" ? &status.st_mtim
                                           : nullptr;
  if (time == nullptr) return EINVAL;
  result = {time->tv_sec, static_cast<std::uint32_t>(time->tv_nsec), 0};
  return 0;
}

/// Up to `count` bytes. It takes memory as they come, since `count` may be far too many.
std::string readBytes(std::FILE* file, std::uint64_t count) {
  std::string bytes;
  std::array<char, 16384> buffer;
  for (std::size_t got = 1; got > 0 && bytes.size() < count;) {
    got = std::fread(buffer.data(), 1, std::min(buffer.size(), count - bytes.size()), file);
    bytes.append(buffer.data(), got);
  }
  return bytes;
}

int nextByte(std::FILE* file) {
  // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): the lock is this file's alone
  return std::getc(file);
}

int firstAfterSpace(std::FILE* file) {
  int c = 0;
  do c = nextByte(file);
  while (c != EOF && isSpace(static_cast<char>(c)));
  return c;
}

/// The text of one value: up to the bracket or quote that closes it, or else the end of a word.
std::string readLiteral(std::FILE* file) {
  std::string text;
  int depth = 0, quote = 0;
  bool escaped = false;
  for (int c = firstAfterSpace(file); c != EOF; c = nextByte(file)) {
    if (quote == 0 && depth == 0 && !text.empty() && (isSpace(static_cast<char>(c)) || c == ',')) {
      std::ungetc(c, file);
      break;
    }
    text += static_cast<char>(c);
    bool closes = false;
    if (quote != 0) {
      closes = c == quote && !escaped;
      escaped = c == '\\' && !escaped;
      if (closes) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else {
      closes = c == ')' || c == ']' || c == '}';
      depth += closes ? -1 : c == '(' || c == '[' || c == '{' ? 1 : 0;
    }
    if (closes && depth <= 0) break;
  }
  return text;
}

}  // namespace

void mkdir(Context& cx, const std::string& path, std::uint32_t mode, std::int32_t& error) {
  error = errorOf(::mkdir(located(cx, path).c_str(), mode));
}

std::string mktemp(Context& cx, const std::string& pattern) {
  std::string path = located(cx, pattern);
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return {};
  close(descriptor);
  return path.substr(path.size() - pattern.size());
}

void remove(Context& cx, const std::string& path, std::int32_t& error) {
  error = errorOf(std::remove(located(cx, path).c_str()));
}

Handle fopen(Context& cx, const std::string& path, const std::string& mode, std::int32_t& error) {
  error = EINVAL;
  if (mode.size() > 4 || mode.find_first_not_of("rwa+btx") != std::string::npos) return 0;
  std::FILE* file = nullptr;
  if (const int standard = standardDescriptor(path); standard >= 0) {
    const int copy = fcntl(standard, F_DUPFD_CLOEXEC, 0);
    file = fdopen(copy, "w");
    if (file == nullptr && copy >= 0) close(copy);
  } else {
    file = std::fopen(located(cx, path).c_str(), (mode + 'e').c_str());
  }
  error = file == nullptr ? errno : 0;
  return file == nullptr ? 0 : openFiles().add(file);
}

std::int32_t fclose(Handle file, std::int32_t& error) {
  error = withFile(
      file, [](std::FILE*& open) { return errorOf(std::fclose(std::exchange(open, nullptr))); });
  openFiles().forget(file);
  return error == 0 ? 0 : EOF;
}

std::int32_t fflush(Handle file, std::int32_t& error) {
  const auto flush = [](std::FILE* open) { return errorOf(std::fflush(open)); };
  // As in C, the null handle stands for every file.
  error = file == 0 ? flush(nullptr) : withFile(file, flush);
  return error == 0 ? 0 : EOF;
}

std::int64_t ftell(Handle file, std::int32_t& error) {
  std::int64_t position = -1;
  error = withFile(file, [&](std::FILE* open) { return errorOf(position = ftello(open)); });
  return position;
}

void fseek(Handle file, std::int64_t offset, std::int32_t whence, std::int32_t& error) {
  error = withFile(file, [&](std::FILE* open) { return errorOf(fseeko(open, offset, whence)); });
}

void rewind(Handle file) {
  withFileOrThrow("rewind", file, [](std::FILE* open) {
    if (fseeko(open, 0, SEEK_SET) == 0) std::clearerr(open);
  });
}

bool feof(Handle file) {
  bool atEnd = false;
  withFileOrThrow("feof", file, [&](std::FILE* open) { atEnd = std::feof(open) != 0; });
  return atEnd;
}

void clearerr(Handle file) { withFileOrThrow("clearerr", file, std::clearerr); }

template <class Result>
void statPath(Context& cx, const std::string& path, const std::string& what, Result& result,
              std::int32_t& error) {
  struct stat status{};
  error = errorOf(stat(located(cx, path).c_str(), &status));
  if (error == 0) error = pick(status, what, result);
}

template <class Result>
void statHandle(Handle file, const std::string& what, Result& result, std::int32_t& error) {
  struct stat status{};
  error = withFile(file, [&](std::FILE* open) { return errorOf(::fstat(fileno(open), &status)); });
  if (error == 0) error = pick(status, what, result);
}

template void statPath(Context&, const std::string&, const std::string&, std::uint64_t&,
                       std::int32_t&);
template void statPath(Context&, const std::string&, const std::string&, Instant&, std::int32_t&);
template void statHandle(Handle, const std::string&, std::uint64_t&, std::int32_t&);
template void statHandle(Handle, const std::string&, Instant&, std::int32_t&);

void writeBytes(std::string_view bytes, Handle file, std::int32_t& error) {
  error = withFile(file, [&](std::FILE* open) {
    return bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, open) == 1 ? 0 : errno;
  });
}

void fwrite(const std::vector<std::uint8_t>& bytes, Handle file, std::uint64_t offset,
            std::uint64_t count, std::int32_t& error) {
  if (offset > bytes.size() || count > bytes.size() - offset) {
    throw RuntimeError("fwrite: " + std::to_string(count) + " bytes from the index " +
                       std::to_string(offset) + " lie outside a list of size " +
                       std::to_string(bytes.size()));
  }
  writeBytes({reinterpret_cast<const char*>(bytes.data()) + offset, count}, file, error);
}

void writeText(const Schema& schema, const void* value, Handle file, std::int32_t& error) {
  std::string text;
  appendSplText(schema, value, text);
  writeBytes(text, file, error);
}

void readText(const Schema& schema, void* value, Handle file, std::int32_t& error) {
  error = withFile(file, [&](std::FILE* open) {
    const std::string text = readLiteral(open);
    if (text.empty()) return errorOfRead(open, false);
    return parseSplText(text, schema, value).empty() ? 0 : EIO;
  });
}

void writeBinary(const Schema& schema, const void* value, Handle file, std::int32_t& error) {
  std::string bytes;
  weir::detail::appendBinary(schema, value, bytes);
  writeBytes(bytes, file, error);
}

void readBinary(const Schema& schema, void* value, Handle file, std::int32_t& error) {
  error = withFile(file, [&](std::FILE* open) {
    // It takes only bytes that the value is sure to need, since a pipe takes none back.
    for (std::string bytes;;) {
      weir::detail::BinaryScanner scanner(bytes);
      if (scanner.read(schema, value)) return 0;
      if (!scanner.fault.empty()) return EIO;
      const std::string more = readBytes(open, scanner.lacking);
      if (more.empty()) return bytes.empty() ? errorOfRead(open, false) : EIO;
      bytes += more;
    }
  });
}

std::string freadToken(Handle file, std::int32_t& error) {
  std::string token;
  error = withFile(file, [&](std::FILE* open) {
    int c = firstAfterSpace(open);
    for (; c != EOF && !isSpace(static_cast<char>(c)); c = nextByte(open))
      token += static_cast<char>(c);
    if (c != EOF) std::ungetc(c, open);
    return errorOfRead(open, !token.empty());
  });
  return token;
}

std::string freadLine(Handle file, std::int32_t& error) {
  std::string line;
  error = withFile(file, [&](std::FILE* open) {
    char* buffer = nullptr;
    std::size_t capacity = 0;
    const ssize_t size = getline(&buffer, &capacity, open);
    const std::unique_ptr<char, void (*)(void*)> owner(buffer, std::free);
    if (size > 0) line.assign(buffer, buffer[size - 1] == '\n' ? size - 1 : size);
    return errorOfRead(open, size > 0);
  });
  return line;
}

std::uint64_t fread(std::vector<std::uint8_t>& bytes, Handle file, std::uint64_t count,
                    std::int32_t& error) {
  bytes.clear();
  error = withFile(file, [&](std::FILE* open) {
    const std::string read = readBytes(open, count);
    bytes.assign(read.begin(), read.end());
    return errorOfRead(open, !read.empty() || count == 0);
  });
  return bytes.size();
}

void freadfile(Blob& blob, Handle file, std::int32_t& error) {
  error = withFile(file, [&](std::FILE* open) {
    blob.bytes = readBytes(open, UINT64_MAX);
    return errorOfRead(open, std::feof(open) != 0);
  });
}

std::string strerror(std::int32_t error) {
  const ClassicLocale classic;
  return std::generic_category().message(error);
}

}  // namespace weir::spl::fn
