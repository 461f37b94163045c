#include <cerrno>

#include "io/identity/follower.h"
#include "io/live/live_reading.h"
#include "io/transport/paths.h"

namespace weir {
namespace detail {
namespace {

using namespace std::chrono_literals;

/// The pause between two looks doubles while nothing comes.
constexpr Duration lookPauseMin = 1ms, lookPauseMax = 50ms;

/// One file of those that are followed.
class GrowingBytes final : public ByteSource {
 public:
  GrowingBytes(Follower& follower, OperatorContext& owner, const Alarm& alarm)
      : follower_(follower), owner_(owner), alarm_(alarm) {}

  std::string name() const override { return follower_.name(); }
  bool live() const override { return true; }
  void interrupt() override {}

  std::size_t read(std::span<char> into) override {
    for (Duration pause = lookPauseMin;; pause = std::min(2 * pause, lookPauseMax)) {
      const std::optional<std::size_t> count = follower_.read(into);
      if (count != 0) {
        owner_.setWait(Wait::Behind);
        return count.value_or(0);
      }
      if (owner_.untilCaughtUp()) throw CaughtUp{};
      if (pause == lookPauseMin) owner_.setWait(Wait::Quiet, "it is at the end of " + name());
      alarm_.pause(pause);
    }
  }

 private:
  Follower& follower_;
  OperatorContext& owner_;
  const Alarm& alarm_;
};

struct FollowedPlace {
  std::optional<FollowMark> mark;
  std::string position;
};
WEIR_FIELDS(FollowedPlace, mark, position);

/// As release 0.1 saved it.
struct FirstFollowedPlace {
  std::optional<FirstFollowMark> mark;
  std::string position;
};
WEIR_FIELDS(FirstFollowedPlace, mark, position);

class FollowedFile final : public ResumingReading<FollowedPlace> {
 public:
  FollowedFile(const Ports& ports, std::string path, const RecordFormat& format)
      : ResumingReading(ports), path_(std::move(path)), records_(format, ports) {
    records_.areOfFiles = true;
    records_.checkStreams();
  }

  void start() override { owner.setWait(Wait::Behind); }
  std::string describeState() const override { return "a place in a followed file"; }

 private:
  FollowedPlace load(Checkpoint& checkpoint) const override {
    if (!checkpoint.nextIs<FirstFollowedPlace>()) return checkpoint.take<FollowedPlace>();
    const auto place = checkpoint.take<FirstFollowedPlace>();
    if (!place.mark) return {};
    return {place.mark->upgraded(), place.position};
  }

  void read() override {
    Follower follower({path_, records_.fileKind(), records_.startExaminer()}, owner);
    if (const FollowedPlace saved = state(); saved.mark && follower.returnTo(*saved.mark))
      readFile(follower, saved.position);
    while (!outlet.closed()) {
      openNext(follower);
      noteStart(follower);
      readFile(follower, {});
    }
  }

  void noteStart(const Follower& follower) {
    commit([&] { update([&](FollowedPlace& place) { place = {follower.mark()}; }); });
  }

  void openNext(Follower& follower) {
    for (bool noted = state().mark.has_value(); const int error = follower.openNext();) {
      if (error == ESPIPE)
        throw UsageError(path_ + " is no regular file, so read it without following");
      if (error != ENOENT) throw readError(path_, error);
      if (!std::exchange(noted, true)) noteStart(follower);
      if (owner.untilCaughtUp()) {
        owner.warn(path_ + " does not exist yet");
        throw CaughtUp{};
      }
      owner.warn("waiting for " + path_ + ", which does not exist yet");
      owner.setWait(Wait::Quiet, path_ + " does not exist");
      alarm.pause(lookPauseMax);
    }
  }

  void readFile(Follower& follower, const std::string& position) {
    const auto records =
        records_.readStream(std::make_unique<GrowingBytes>(follower, owner, alarm));
    try {
      records->resume(position);
    } catch (const StateError&) {
      if (follower.isCutShort()) return;
      throw;
    }
    pass(*records, [&] {
      update([&](FollowedPlace& place) { place = {follower.mark(), records->position()}; });
    });
  }

  std::string path_;
  Records records_;
};

}  // namespace
}  // namespace detail

Origin followFile(std::string path, RecordFormat format) {
  if (path.empty() || path == "-") throw UsageError("only a file with a name can be followed");
  OperatorModel model{.awaited = detail::awaitedFile(path)};
  const auto open = [path = std::move(path), format = std::move(format)](const auto& ports) {
    return std::make_unique<detail::FollowedFile>(ports, path, format);
  };
  return {open, std::move(model)};
}

}  // namespace weir
