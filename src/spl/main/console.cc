#include "spl/main/console.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <utility>

namespace weir::spl {
namespace {

namespace fs = std::filesystem;

const std::string saveCursor = "\0337", restoreCursor = "\0338";
/// Lets all rows scroll again, and clears those below the cursor.
const std::string wholeScreen = saveCursor + "\033[r" + restoreCursor + "\033[J";

void put(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool inForeground() {
  const pid_t owner = tcgetpgrp(STDERR_FILENO);
  return owner <= 0 || owner == getpgrp();
}

std::string grouped(std::int64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, ",");
  return text;
}

/// How far the process is in the largest file that it is reading. Asking the system serves every
/// source and kind of compression, at no cost to them.
std::string fileProgress() {
  std::string text;
  off_t largest = 0;
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator("/proc/self/fd", ignored)) {
    const int file = std::atoi(entry.filename().c_str());
    struct stat status{};
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size <= largest ||
        (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      continue;
    }
    const off_t place = std::min(lseek(file, 0, SEEK_CUR), status.st_size);
    std::error_code closed;
    std::string name = fs::read_symlink(entry, closed).filename();
    if (place <= 0 || closed) continue;
    std::replace_if(name.begin(), name.end(), [](unsigned char c) { return c < ' '; }, '?');
    largest = status.st_size;
    text = ", " + std::to_string(place * 100 / largest) + "% of " + name;
  }
  return text;
}

std::string watermarkOf(const Report& report) {
  Timestamp least = maxTime;
  for (const OperatorReport& op : report.operators) {
    if (op.watermark != minTime && op.watermark < least) least = op.watermark;
  }
  if (least == maxTime) return {};
  // SPL's watermark is a tick after the engine's.
  return ", at " + toString(Timestamp(std::chrono::floor<std::chrono::seconds>(least + tick)));
}

bool isUsageError(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const OperatorError& error) {
    return isUsageError(error.cause());
  } catch (const UsageError&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

void say(const std::string& text) { put(text + "\n"); }

int reportFailure(const std::exception_ptr& failure) {
  std::string message = weir::detail::messageOf(failure);
  if (message.find("mayDropState") != std::string::npos) {
    message += " (the options are --may-drop-state and --fresh)";
  }
  if (message.find("untilCaughtUp") != std::string::npos) {
    message += " (the options are --fresh and --until-caught-up)";
  }
  say("error: " + message);
  return isUsageError(failure) ? 2 : 1;
}

std::string summaryOf(Report report) {
  report.warnings.clear();
  std::string text = report.summary();
  for (OperatorReport& op : report.operators) {
    for (const char* summed : {"late", "skipped", "comments", "unflushed", "evicted", "ran ahead"})
      op.counters.erase(summed);
    std::erase_if(op.counters, [](const auto& counter) {
      return counter.first == "unknown retractions" && counter.second == 0;
    });
    std::string lead = "\n" + op.name + ": ";
    for (const auto& [name, value] : op.counters) {
      text += std::exchange(lead, ", ") + name + " = " + std::to_string(value);
    }
  }
  return text;
}

ProgressLine::~ProgressLine() { release(); }

void ProgressLine::release() {
  if (std::exchange(height_, 0) != 0) put(wholeScreen);
}

bool ProgressLine::possible() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void ProgressLine::withdraw() {
  if (possible() && inForeground()) put(wholeScreen);
}

void ProgressLine::show(const Report& report) {
  std::int64_t in = 0, out = 0;
  for (const OperatorReport& op : report.operators) {
    if (op.in.empty() && !op.out.empty()) in += op.out.front();
    if (op.out.empty()) out = std::accumulate(op.in.begin(), op.in.end(), out);
  }
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> elapsed = now - std::exchange(lastTime_, now);
  const std::int64_t before = std::exchange(lastRows_, in);
  if (before < 0 || !inForeground()) return release();
  const double rate = static_cast<double>(std::max<std::int64_t>(in - before, 0)) / elapsed.count();
  const std::string line = grouped(in) + " in (" + grouped(std::llround(rate)) + "/s), " +
                           grouped(out) + " out" + watermarkOf(report) + fileProgress();

  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row < 3 || size.ws_col < 2) {
    size = {.ws_row = 24, .ws_col = 80};
  }
  // Down a row and up again moves the cursor off the last one, scrolling if need be.
  const std::string makeRoom = height_ == size.ws_row ? "" : "\033[J\033D\033M";
  height_ = size.ws_row;
  put(makeRoom + saveCursor + "\033[1;" + std::to_string(height_ - 1) + "r\033[" +
      std::to_string(height_) + ";1H" + line.substr(0, size.ws_col - 1) + "\033[K" + restoreCursor);
}

}  // namespace weir::spl
