#include <gmock/gmock.h>

#include <map>
#include <random>

#include "io/sink/driven_sink.h"
#include "support/simulated_file_system.h"

namespace weir::test {
namespace {

using Crash = SimulatedFileSystem::Crash;
using Files = std::map<std::string, std::string>;

constexpr int rows = 20;
constexpr int rowsPerMarker = 6;

struct Case {
  std::string name;
  OutputFile file;
  Files expected;
  /// Whether someone takes each rolling file away as it appears.
  bool consumed = false;
};

void PrintTo(const Case& tested, std::ostream* out) { *out << tested.name; }

std::vector<Case> cases() {
  const OutputFile series = numbersTo("part-{}.csv");
  const auto parts = [](const std::vector<int>& lasts) {
    Files files;
    int first = 1;
    for (const int last : lasts) {
      files.emplace("part-00000" + std::to_string(files.size()) + ".csv", fileOf(first, last));
      first = last + 1;
    }
    return files;
  };
  return {{"Single", numbersTo("out.csv"), {{"out.csv", fileOf(1, rows)}}},
          {"ByRows", series.rolling({.rows = 4}), parts({4, 8, 12, 16, 20})},
          // The header has 6 bytes, and a row 2 or 3.
          {"ByBytes", series.rolling({.bytes = 16}), parts({5, 10, 14, 18, 20})},
          {"ByMarker", series.rolling({.atWindowMarker = true}), parts({6, 12, 18, 20})},
          {"Consumed", series.rolling({.rows = 3}), parts({3, 6, 9, 12, 15, 18, 20}), true}};
}

/// Plays the runtime and the store, with cuts at random rows, and watches as a reader would.
class Trial {
 public:
  Trial(const Case& tested, std::uint64_t seed) : files(seed), case_(tested), random_(seed) {
    if (!case_.file.roll) files.put("out.csv", earlier);
    files.observe([this] { watch(); });
  }

  /// Returns the first broken promise. `recover` says whether the process has died.
  std::string play(const std::function<bool()>& recover) {
    auto sink = std::make_unique<DrivenSink>(files, case_.file);
    while (true) {
      try {
        attempt(*sink);
        break;
      } catch (const IoError&) {
        disturbed_ = true;
        if (recover()) sink = std::make_unique<DrivenSink>(files, case_.file);
      } catch (const StateError& error) {
        return error.what();
      }
    }
    files.restart(Crash::PowerCut);
    Files found = taken_;
    for (const std::string& name : files.peekNames(".")) {
      if (!found.emplace(name, *files.peek(name)).second) return name + " appeared twice";
    }
    return found == case_.expected ? broken_ : "ended with " + testing::PrintToString(found);
  }

  SimulatedFileSystem files;

 private:
  static constexpr const char* earlier = "an earlier run's file, which is longer than a cut\n";

  void attempt(DrivenSink& sink) {
    saved_ ? sink.reset(*saved_) : sink.output.resetToInitialState();
    // At the end nothing shows how far publication has come, so the consumer waits for it.
    if (case_.consumed && committed_ < rows) consume();
    int sent = committed_;
    bool ended = committedEnd_;
    const auto sendSome = [&] {
      for (auto count = random_() % 6; count > 0 && sent < rows; --count) {
        ++sent;
        sink.write(sent, sent);
        if (sent % rowsPerMarker == 0) sink.output.process(Punctuation::WindowMarker);
      }
      if (sent == rows && random_() % 2 == 0 && !std::exchange(ended, true)) {
        sink.output.process(Punctuation::FinalMarker);
      }
    };
    sendSome();
    if (saved_) sink.publish();
    disturbed_ = false;
    while (!committedEnd_) {
      const auto [sentAtCut, endedAtCut] = std::pair(sent, ended);
      sink.output.prepareForNonBlockingCheckpoint(0);
      sendSome();
      Checkpoint checkpoint;
      sink.output.checkpoint(checkpoint);
      // These two calls stand for the store, which may fail before or after it has committed.
      files.status(".");
      saved_ = checkpoint.bytes();
      committed_ = sentAtCut;
      committedEnd_ = endedAtCut;
      files.status(".");
      sink.publish();
      if (case_.consumed && committed_ < rows && random_() % 2 == 0) consume();
    }
    sink.output.close();
  }

  void consume() {
    for (const std::string& name : files.peekNames(".")) {
      if (name.starts_with('.')) continue;
      if (!taken_.emplace(name, *files.peek(name)).second) broken_ = name + " appeared twice";
      files.put(name, std::nullopt);
    }
  }

  void watch() {
    for (const std::string& name : files.peekNames(".")) {
      const std::string content = *files.peek(name);
      if (name.starts_with('.') || content == earlier) continue;
      if (case_.file.roll) {
        if (content != case_.expected.at(name)) broken_ = name + " was seen in part";
        const std::string lastRow = content.substr(content.rfind('\n', content.size() - 2));
        if (std::stoi(lastRow) > committed_) broken_ = name + " was seen before its commit";
      } else if (!fileOf(1, committed_).starts_with(content)) {
        // What the disk has lost reads as zeros until recovery has written it again.
        const bool spoiled = content.find('\0') != std::string::npos;
        if (!spoiled || (!disturbed_ && lastSeen_.size() != content.size())) {
          broken_ = "a reader saw " + content;
        }
      }
      lastSeen_ = content;
    }
  }

  const Case& case_;
  std::mt19937_64 random_;
  std::optional<std::string> saved_;
  int committed_ = 0;
  bool committedEnd_ = false, disturbed_ = false;
  Files taken_;
  std::string broken_, lastSeen_;
};

class SinkCrash : public testing::TestWithParam<Case> {
 protected:
  /// Calls `test(trial, n)` for each call `n` of some undisturbed runs.
  template <class Test>
  void atEveryCall(const Test& test) {
    for (int seed = 0; seed < 4; ++seed) {
      Trial undisturbed(GetParam(), seed);
      ASSERT_EQ(undisturbed.play([] { return false; }), "");
      for (std::int64_t call = 1; call <= undisturbed.files.calls(); ++call) {
        Trial trial(GetParam(), seed);
        ASSERT_EQ(test(trial, call), "") << "seed " << seed << ", call " << call;
      }
    }
  }
};

TEST_P(SinkCrash, AKillAtAnyCallChangesNothing) {
  for (const Crash crash : {Crash::Process, Crash::PowerCut}) {
    atEveryCall([&](Trial& trial, std::int64_t call) {
      trial.files.killAt(call);
      return trial.play([&] {
        trial.files.restart(crash);
        return true;
      });
    });
  }
}

TEST_P(SinkCrash, AnErrorAtAnyCallIsCuredByAReset) {
  atEveryCall([](Trial& trial, std::int64_t call) {
    trial.files.failAt(call);
    return trial.play([] { return false; });
  });
}

TEST_P(SinkCrash, SurvivesErrorsKillsAndPowerCutsTogether) {
  for (int seed = 0; seed < 200; ++seed) {
    Trial trial(GetParam(), seed);
    std::mt19937 random(seed);
    const auto disturb = [&] {
      const bool died = trial.files.killed();
      if (died) trial.files.restart(random() % 2 == 0 ? Crash::Process : Crash::PowerCut);
      trial.files.failRandomly(0.02);
      trial.files.killAt(1 + static_cast<std::int64_t>(random() % 50));
      return died;
    };
    disturb();
    ASSERT_EQ(trial.play(disturb), "") << "seed " << seed;
  }
}

TEST_P(SinkCrash, TheSimulationCatchesARemovedSync) {
  for (const bool ofFiles : {true, false}) {
    int caught = 0;
    for (int seed = 0; seed < 20; ++seed) {
      Trial trial(GetParam(), seed);
      trial.files.ignoreSyncs(ofFiles, !ofFiles);
      caught += !trial.play([] { return false; }).empty();
    }
    EXPECT_GT(caught, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Sinks, SinkCrash, testing::ValuesIn(cases()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace weir::test
