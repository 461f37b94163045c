#include "conformance/spl_window.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <span>
#include <utility>

namespace conformance {
namespace {

using std::to_string;
using Partition = SplWindow::Partition;
using Texts = std::vector<std::string>;

std::string quoted(const std::string& text) { return '"' + text + '"'; }

template <class Range, class ToText>
std::string list(const Range& items, ToText toText) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + std::string(toText(item));
  return "[" + text + "]";
}

std::string list(const Texts& items) { return list(items, std::identity()); }

std::string ids(const Partition& partition) {
  return list(partition.tuples, [](const SplTuple& tuple) { return to_string(tuple.id); });
}

std::string keyAndIds(const Partition& partition) {
  return list({to_string(partition.key), ids(partition)});
}

Texts withPane(const Partition& partition, Texts arguments) {
  if (partition.pane == nullptr) return arguments;
  const auto [start, end] = partition.pane->interval;
  arguments.push_back(list(
      {to_string(start.time_since_epoch().count()), to_string(end.time_since_epoch().count())}));
  return arguments;
}

/// Calls `use` with the policy that `json` describes.
template <class Use>
SplWindow withPolicy(Json json, const Use& use) {
  if (has(json, "count")) return use(weir::Count(std::int64_t(json["count"])));
  if (has(json, "time")) {
    return use(weir::Time(std::chrono::milliseconds(std::int64_t(json["time"]))));
  }
  const auto attribute = std::string_view(json["attr"]) == "a" ? &SplTuple::a : &SplTuple::b;
  return use(weir::Delta(attribute, std::int64_t(json["delta"])));
}

weir::PartitionEviction evictionOf(Json settings) {
  if (!has(settings, "partitionEviction")) return {};
  const Json json = settings["partitionEviction"];
  if (has(json, "tupleCount")) return weir::tupleCount(json["tupleCount"]);
  if (has(json, "partitionCount")) return weir::partitionCount(json["partitionCount"]);
  return weir::partitionAge(std::chrono::seconds(std::int64_t(json["partitionAge"])));
}

SplWindow intervalWindow(Json settings) {
  const auto ticks = [&](std::string_view name) {
    return weir::Duration(optional<std::int64_t>(settings, name, 0));
  };
  return SplWindow(
      weir::timeInterval(ticks("intervalDuration"),
                         {ticks("creationPeriod"), ticks("intervalOffset"), ticks("discardAge")}));
}

SplWindow windowOf(Json settings) {
  const std::string_view kind = settings["kind"];
  if (kind == "timeInterval") return intervalWindow(settings);
  const auto make = [&](const auto& windows) { return SplWindow(windows, evictionOf(settings)); };
  if (has(settings["evict"], "punct")) return make(weir::tumbling(weir::Punct()));
  return withPolicy(settings["evict"], [&](auto evict) {
    if (kind == "tumbling") return make(weir::tumbling(evict));
    if (!has(settings, "trigger")) return make(weir::sliding(evict));
    return withPolicy(settings["trigger"],
                      [&](auto trigger) { return make(weir::sliding(evict, trigger)); });
  });
}

class IdCollector final : public SplWindow::Summarizer {
 public:
  IdCollector(SplSubject* subject, SplLog* log) : subject_(subject), log_(log) {}
  ~IdCollector() override { log_->events.push_back(list({quoted("sumDrop"), key_})); }

  void onOpenWindowEvent(const std::int64_t& key) override {
    key_ = to_string(key);
    subject_->note("sumOpen", {key_});
  }
  void onTupleInsertionEvent(const SplTuple& tuple) override {
    ids_.push_back(to_string(tuple.id));
    subject_->note("sumInsert", {key_, ids_.back()});
  }
  void onCloseWindowEvent() override { subject_->note("sumClose", {key_, list(ids_)}); }
  void onCheckpointEvent(weir::Checkpoint& checkpoint) const override {
    checkpoint << key_ << ids_;
    subject_->note("sumCheckpoint", {key_, list(ids_)});
  }
  void onResetEvent(weir::Checkpoint& checkpoint) override {
    checkpoint >> key_ >> ids_;
    subject_->note("sumReset", {key_, list(ids_)});
  }

 private:
  SplSubject* subject_;
  /// The destructor may run while the window is being destroyed, so it must not ask it the time.
  SplLog* log_;
  std::string key_;
  Texts ids_;
};

}  // namespace

SplSubject::SplSubject(Json settings, SplLog& log) : window(windowOf(settings)), log_(log) {
  listenToTuples();
  listenToPartitions();
  listenToState();
  if (has(settings, "partitionEviction")) listenToEviction(settings["partitionEviction"]);
  if (optional(settings, "summarizer", false)) {
    window.registerWindowSummarizer<IdCollector>(this, &log);
  }
}

void SplSubject::note(const std::string& name, Texts arguments) {
  if (log_.instant && *log_.instant != window.now()) {
    log_.instant = window.now();
    const auto milliseconds = window.now().time_since_epoch() / std::chrono::milliseconds(1);
    log_.events.push_back(list({quoted("at"), to_string(milliseconds)}));
  }
  arguments.insert(arguments.begin(), quoted(name));
  log_.events.push_back(list(arguments));
}

void SplSubject::listenToTuples() {
  const auto noting = [this](const char* name) {
    return [this, name](const Partition& partition, const SplTuple& tuple) {
      note(name, withPane(partition, {to_string(partition.key), to_string(tuple.id),
                                      to_string(partition.tuples.size())}));
    };
  };
  window.beforeTupleInsertionEvent(noting("beforeInsert"));
  window.afterTupleInsertionEvent(noting("afterInsert"));
  window.beforeTupleEvictionEvent(noting("beforeEvict"));
  window.afterTupleEvictionEvent(noting("afterEvict"));
}

void SplSubject::listenToPartitions() {
  const auto noting = [this](const std::string& name) {
    return [this, name](const Partition& partition) {
      Texts arguments = withPane(partition, {to_string(partition.key), ids(partition)});
      if (name == "trigger" && partition.pane != nullptr) {
        const bool late = partition.pane->timing() == weir::Timing::Late;
        arguments.push_back(quoted(late ? "paneLate" : "paneOnComplete"));
        arguments.push_back(to_string(partition.pane->index));
      }
      note(name, std::move(arguments));
    };
  };
  window.beforeWindowFlushEvent(noting("beforeFlush"));
  window.afterWindowFlushEvent(noting("afterFlush"));
  window.onWindowTriggerEvent(noting("trigger"));
  window.onWindowInitialFullEvent(noting("initialFull"));
  window.beforeWindowCloseEvent(noting("beforeClose"));
  window.onEmptyWindowPunctEvent([this] { note("emptyPunct", {}); });
}

void SplSubject::listenToEviction(Json eviction) {
  window.onWindowPartitionEviction([this](std::span<const Partition> victims) {
    note("partitionEviction", {list(victims, keyAndIds)});
  });
  if (!has(eviction, "select")) return;
  const bool largest = std::string_view(eviction["select"]) == "largestKey";
  window.onWindowPartitionEvictionSelection([this, largest](auto candidates) {
    note("partitionSelection",
         {list(candidates, [](const auto& each) { return to_string(each.key); })});
    const auto byKey = [](const auto& a, const auto& b) { return a.key < b.key; };
    std::max_element(candidates.begin(), candidates.end(), byKey)->evict = largest;
  });
}

void SplSubject::listenToState() {
  const auto saved = [this](weir::Checkpoint& checkpoint) {
    checkpoint << log_.checkpoint;
    note("checkpoint", {to_string(log_.checkpoint), contents()});
  };
  const auto restored = [this](weir::Checkpoint& checkpoint) {
    note("reset", {to_string(checkpoint.take<std::int64_t>()), contents()});
  };
  window.registerSerializationHandler(
      {saved, restored, [this] { note("resetToInitial", {contents()}); }});
}

std::string SplSubject::contents() {
  std::map<std::int64_t, std::string> byKey;
  window.forEachPartition([&](const Partition& partition) {
    if (!partition.tuples.empty()) byKey[partition.key] = keyAndIds(partition);
  });
  return list(byKey, [](const auto& entry) { return entry.second; });
}

}  // namespace conformance
