#include "simulation/simulation.h"

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>

#include "simulation/scenario.h"
#include "support/simulated_file_system.h"
#include "weir/core/clock.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using Crash = SimulatedFileSystem::Crash;

/// Whenever the job looks at this clock, time passes, and the background may get some work done.
class Scheduler final : public Clock {
 public:
  explicit Scheduler(Dice& dice) : dice_(dice), slowness_(dice.from(1, 8)) {}

  Timestamp now() const override {
    if (!tasks_.empty() && dice_.oneIn(slowness_)) {
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      task();
    }
    // The job must not really sleep.
    if (wake_) wake_();
    return now_ += dice_.from(0, 1000) * 1ms;
  }

  void watch(const void*, const std::function<void()>& wake) override { wake_ = wake; }
  void unwatch(const void*) override { wake_ = nullptr; }
  void post(std::function<void()> task) { tasks_.push_back(std::move(task)); }

 private:
  Dice& dice_;
  std::int64_t slowness_;
  std::function<void()> wake_;
  mutable std::deque<std::function<void()>> tasks_;
  mutable Timestamp now_;
};

/// Reads an output file after every change to the file system.
class Watcher {
 public:
  void see(const std::string& content) {
    if (views_.empty() || views_.back().content != content)
      views_.push_back({content, torn_, diskFails_});
  }

  /// Bytes that a power cut has spoilt may be seen until they are mended.
  void notePowerCut(const std::string& content) { torn_ = content; }

  /// So may the zeros that a failed sync leaves.
  void noteFailingDisk() { diskFails_ = true; }

  bool sawOnlyPrefixesOf(const std::string& whole) const {
    return std::all_of(views_.begin(), views_.end(), [&](const View& view) {
      for (std::size_t i = 0; i < view.content.size(); ++i) {
        const auto has = [&](const std::string& text) {
          return i < text.size() && text[i] == view.content[i];
        };
        const bool isLost = view.diskFails && view.content[i] == '\0';
        if (!has(whole) && !has(view.torn) && !isLost) return false;
      }
      return true;
    });
  }

 private:
  struct View {
    std::string content, torn;
    bool diskFails;
  };
  std::vector<View> views_;
  std::string torn_;
  bool diskFails_ = false;
};

struct Flake : std::runtime_error {
  Flake() : std::runtime_error("a passing failure") {}
};

class Simulation {
 public:
  Simulation(std::uint64_t seed, Defect defect, Tally& tally)
      : scenario_(seed, defect == Defect::SummarizerNotRestored),
        dice_(~seed),
        files_(seed),
        tally_(tally) {
    files_.ignoreSyncs(defect == Defect::NoFileSyncs, defect == Defect::NoDirectorySyncs);
  }

  std::string run() {
    SimulatedFileSystem calm;
    Job job;
    const std::vector<std::string> outputs = scenario_.build(job, [] {});
    ManualClock still;
    const Report expected =
        job.run({.clock = &still, .stateDirectory = "state", .fileSystem = &calm});

    for (const std::string& path : outputs) watchers_[path];
    files_.observe([this] {
      for (auto& [path, watcher] : watchers_) watcher.see(files_.peek(path).value_or(""));
    });
    std::optional<Report> report;
    for (std::int64_t troubles = dice_.from(1, 8); !report; --troubles) {
      report = attempt(troubles > 0);
      crash();
    }

    for (const std::string& path : outputs) {
      const std::optional<std::string> actual = files_.peek(path);
      const std::string wanted = calm.peek(path).value();
      tally_.rows += std::ranges::count(wanted, '\n');
      if (!actual || *actual != wanted) return path + " differs";
      if (!watchers_[path].sawOnlyPrefixesOf(*actual)) return path + " took rows back";
    }
    const auto counts = [](const Report& of) { return Report{of.operators}.summary(); };
    if (counts(*report) != counts(expected)) return counts(*report) + ", not " + counts(expected);
    return {};
  }

 private:
  /// The report, if the job has finished.
  std::optional<Report> attempt(bool troubled) {
    if (troubled && !dice_.oneIn(4)) files_.killAt(dice_.from(1, dice_.oneIn(2) ? 40 : 250));
    if (troubled && dice_.oneIn(3)) {
      files_.failRandomly(0.003 * static_cast<double>(dice_.from(1, 10)));
      for (auto& [path, watcher] : watchers_) watcher.noteFailingDisk();
    }
    const bool flaky = troubled && dice_.oneIn(2), stops = troubled && dice_.oneIn(6);
    Job job;
    scenario_.build(job, [&] {
      if (flaky && dice_.oneIn(40)) throw Flake();
      if (stops && dice_.oneIn(30)) job.stop();
    });
    Scheduler scheduler(dice_);
    ++tally_.runs;
    try {
      Report report = job.run({
          .threads = static_cast<std::size_t>(dice_.oneIn(2) ? 1 : dice_.from(2, 3)),
          .batchSize = static_cast<std::size_t>(dice_.from(1, 12)),
          .clock = &scheduler,
          .stateDirectory = "state",
          .period = dice_.seconds(1, 9),
          .onWarning =
              [&](const std::string& text) {
                tally_.resets += text.find("was reset") != std::string::npos;
              },
          .fileSystem = &files_,
          .runInBackground = [&](std::function<void()> task) { scheduler.post(std::move(task)); },
      });
      tally_.cuts += report.cuts;
      if (!report.stopped) return report;
    } catch (const IoError&) {
      if (!troubled) throw;
    } catch (const OperatorError& error) {
      if (!troubled) throw;
      rethrowUnlessPlanted(error.cause());
    }
    return std::nullopt;
  }

  static void rethrowUnlessPlanted(const std::exception_ptr& cause) {
    try {
      std::rethrow_exception(cause);
    } catch (const IoError&) {
      return;
    } catch (const Flake&) {
      return;
    }
  }

  void crash() {
    const bool powerCut = dice_.oneIn(2);
    tally_.kills += files_.killed();
    tally_.powerCuts += powerCut;
    files_.restart(powerCut ? Crash::PowerCut : Crash::Process);
    for (auto& [path, watcher] : watchers_) {
      if (powerCut) watcher.notePowerCut(files_.peek(path).value_or(""));
    }
  }

  Scenario scenario_;
  Dice dice_;
  SimulatedFileSystem files_;
  std::map<std::string, Watcher> watchers_;
  Tally& tally_;
};

}  // namespace

std::string simulate(std::uint64_t seed, Defect defect, Tally& tally) {
  try {
    return Simulation(seed, defect, tally).run();
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace weir::test
