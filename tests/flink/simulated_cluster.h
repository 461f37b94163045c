#pragma once

// Drives tasks as Flink would, with channels that deliver in a random order.

#include <deque>
#include <map>
#include <random>
#include <variant>

#include "native/task.h"
#include "weir/core/key.h"

namespace weir::test {

/// Its sources are files or generators, and its sinks files.
class SimulatedCluster {
 public:
  SimulatedCluster(flink::Builder builder, unsigned seed)
      : builder_(std::move(builder)),
        deployment_(deploymentOf(flink::Blueprint(builder_))),
        random_(seed) {}

  /// Now and then it saves, goes on a little, crashes and resumes on another number of subtasks.
  /// Returns what each sink has committed.
  std::map<std::string, std::string> run() {
    for (bool ended = false; !ended;) {
      start(1 + random_() % 4);
      reads_ = 1 + random_() % ++rounds_;
      steps(random_() % 150, true);
      // A barrier is behind all that is on its way.
      while (steps(1, false)) continue;
      ended = std::ranges::all_of(subtasks_, &Subtask::ended);
      commit();
      if (!ended && !committed_.empty()) ++savesUnderWay;
      reads_ = 2;
      steps(random_() % 20, true);
    }
    std::map<std::string, std::string> byName;
    const flink::Blueprint graph(builder_);
    for (const auto& [exit, rows] : committed_)
      byName[graph[deployment_.exits[exit].node].name] += rows;
    return byName;
  }

  /// Of a job that had written some of its results, and had not ended.
  int savesUnderWay = 0;

 private:
  struct End {};
  struct Channel {
    std::deque<std::variant<std::string, Timestamp, End>> items;
    Timestamp watermark = minTime;
    bool ended = false;
  };

  struct Subtask {
    std::size_t section;
    std::unique_ptr<flink::Task> task;
    std::vector<std::uint32_t> instances;
    /// By sender.
    std::map<std::size_t, Channel> channels;
    bool ended = false;
  };

  std::vector<std::string> filesOf(const flink::Section& section) const {
    using enum flink::Section::Kind;
    if (section.kind == Files) return builder_.findFiles(section.pattern);
    return std::vector<std::string>(section.kind == Keyed ? weir::detail::keyGroupCount : 1);
  }

  void start(std::size_t parallelism) {
    subtasks_.clear();
    staged_.clear();
    for (std::size_t number = 0; number < deployment_.sections.size(); ++number) {
      const flink::Section& section = deployment_.sections[number];
      const std::vector<std::string> files = filesOf(section);
      const std::size_t first = subtasks_.size(), count = std::min(parallelism, files.size());
      const std::size_t from = section.entry ? deployment_.exits[*section.entry].section : number;
      const bool merges = section.entry && filesOf(deployment_.sections[from]).size() > 1;
      for (std::size_t i = 0; i < count; ++i) {
        Subtask& added = subtasks_.emplace_back(
            Subtask{number, std::make_unique<flink::Task>(builder_, number, merges)});
        added.task->batchesPerPoll = 1;
        for (std::size_t sender = 0; section.entry && sender < first; ++sender) {
          if (subtasks_[sender].section == from) added.channels[sender];
        }
      }
      for (std::uint32_t i = 0; i < files.size(); ++i) {
        Subtask& owner = subtasks_[first + i % count];
        owner.task->add(i, files[i], saved_[{number, i}]);
        owner.instances.push_back(i);
      }
    }
  }

  /// False once nothing can be done.
  bool steps(std::size_t count, bool sourcesRead) {
    for (; count > 0; --count) {
      std::vector<std::pair<std::size_t, Channel*>> ready;
      for (std::size_t i = 0; i < subtasks_.size(); ++i) {
        if (sourcesRead && reads_ > 0 && subtasks_[i].channels.empty() && !subtasks_[i].ended)
          ready.emplace_back(i, nullptr);
        for (auto& [sender, channel] : subtasks_[i].channels) {
          if (!channel.items.empty()) ready.emplace_back(i, &channel);
        }
      }
      if (ready.empty()) return false;
      const auto [index, channel] = ready[random_() % ready.size()];
      if (channel != nullptr) {
        receive(subtasks_[index], *channel);
      } else {
        --reads_;
      }
      send(index);
    }
    return true;
  }

  void receive(Subtask& subtask, Channel& channel) {
    for (auto left = 1 + random_() % 100; left > 0 && !channel.items.empty(); --left) {
      const auto item = std::move(channel.items.front());
      channel.items.pop_front();
      if (const auto* packet = std::get_if<std::string>(&item)) {
        subtask.task->push(*packet);
        continue;
      }
      channel.ended = std::holds_alternative<End>(item);
      channel.watermark = channel.ended ? maxTime : std::get<Timestamp>(item);
      Timestamp least = maxTime;
      bool allEnded = true;
      for (const auto& [sender, each] : subtask.channels) {
        least = std::min(least, each.watermark);
        allEnded = allEnded && each.ended;
      }
      subtask.task->advance(least);
      for (const std::uint32_t instance : subtask.instances) {
        if (allEnded) subtask.task->end(instance);
      }
    }
  }

  void send(std::size_t index) {
    Subtask& sender = subtasks_[index];
    flink::Poll poll = sender.task->poll();
    for (std::string& packet : poll.packets) {
      const auto [exit, group] = flink::addressOf(packet);
      const std::optional<std::size_t> section = deployment_.exits[exit].leadsTo;
      if (!section) staged_[exit] += packet.substr(4);
      for (Subtask& each : subtasks_) {
        if (each.section == section && std::ranges::count(each.instances, group) > 0)
          each.channels.at(index).items.emplace_back(packet);
      }
    }
    const bool inputEnded =
        std::ranges::all_of(sender.channels, [](const auto& each) { return each.second.ended; });
    sender.ended = poll.ended && inputEnded;
    for (Subtask& each : subtasks_) {
      if (!each.channels.contains(index)) continue;
      auto& items = each.channels[index].items;
      sender.ended ? items.emplace_back(End{}) : items.emplace_back(poll.watermark);
    }
  }

  void commit() {
    for (const auto& [exit, rows] : std::exchange(staged_, {})) committed_[exit] += rows;
    for (const Subtask& subtask : subtasks_) {
      for (const std::uint32_t instance : subtask.instances)
        saved_[{subtask.section, instance}] = subtask.task->save(instance);
    }
  }

  flink::Builder builder_;
  flink::Deployment deployment_;
  std::mt19937 random_;
  /// The batches that sources may still read before the next save or crash. Rounds get longer.
  std::size_t reads_ = 0, rounds_ = 0;
  std::vector<Subtask> subtasks_;
  std::map<std::pair<std::size_t, std::uint32_t>, std::string> saved_;
  std::map<std::size_t, std::string> staged_, committed_;
};

}  // namespace weir::test
