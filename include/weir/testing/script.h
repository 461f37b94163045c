#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "weir/core/checkpoint.h"
#include "weir/pipeline/job.h"
#include "weir/state/packed_row.h"
#include "weir/testing/detail/player.h"

namespace weir {

/// What came out of a pipeline under a `Script`.
template <class T>
struct Transcript {
  /// One thing that came out.
  struct Entry {
    /// The step that caused it, from 0.
    std::size_t step = 0;
    /// A tuple, with its event time if the stream has any; or else punctuation.
    std::optional<T> tuple;
    std::optional<Timestamp> time;
    std::optional<Punctuation> punctuation;
  };

  std::vector<Entry> entries;
  /// Of the job that played the last step.
  Report report;

  /// All the tuples, or those that one step caused.
  std::vector<T> tuples(std::optional<std::size_t> step = {}) const {
    std::vector<T> found;
    for (const Entry& entry : entries) {
      if (entry.tuple && step.value_or(entry.step) == entry.step) found.push_back(*entry.tuple);
    }
    return found;
  }
};

/// `Script::verify` found two runs that differ.
class ScriptMismatch : public Error {
 public:
  using Error::Error;
};

/// Input for a test, fed by hand: tuples, punctuation, watermarks and the ticks of a clock that
/// starts at 1970. Nothing sleeps. There is an input stream for each type; a step goes to the first
/// unless it says otherwise, as in `tuple<1>(x)`.
///
///     const auto out = weir::Script<int>().tuple(1).windowMarker().end().verify(
///         [](weir::Stream<int> in) { return in.through<GroupSum>("sum"); });
template <class... In>
class Script {
  template <std::size_t Input>
  using TupleOf = std::tuple_element_t<Input, std::tuple<In...>>;
  using Kind = detail::Step::Kind;

 public:
  /// A tuple without event time.
  template <std::size_t Input = 0>
  Script& tuple(TupleOf<Input> tuple) {
    return add({Kind::Tuple, Input, std::make_shared<TupleOf<Input>>(std::move(tuple))});
  }

  /// An input that is given this or a watermark has event time, and so must all its tuples.
  template <std::size_t Input = 0>
  Script& tupleAt(Timestamp time, TupleOf<Input> tuple) {
    return add({Kind::TimedTuple, Input, std::make_shared<TupleOf<Input>>(std::move(tuple)), time});
  }

  /// Promises no more tuples at or before `watermark`.
  template <std::size_t Input = 0>
  Script& watermark(Timestamp watermark) {
    return add({Kind::Watermark, Input, nullptr, watermark});
  }

  template <std::size_t Input = 0>
  Script& windowMarker() {
    return add({Kind::WindowMarker, Input});
  }

  /// The final marker. Without it the job is stopped after the last step, and nothing is flushed.
  template <std::size_t Input = 0>
  Script& end() {
    return add({Kind::FinalMarker, Input});
  }

  /// Moves the wall clock on. Timers on the way fire in order, each at its own time.
  Script& advanceClock(Duration by) { return add({Kind::Clock, 0, nullptr, Timestamp(by)}); }

  /// Plays the steps one at a time into `pipeline`, a function from the input streams to a stream.
  /// If an operator has threads, a step does not wait for them, and the inputs end with the script.
  template <class Pipeline>
  auto run(const Pipeline& pipeline) const {
    return play(pipeline, {});
  }

  /// Like `run`, then plays the script again in batches of other sizes, on more threads, and with a
  /// checkpoint and a restore into a new job after every step. Throws `ScriptMismatch` if any of
  /// those gives other output, or if a restore delays any. Changes need only leave the same table,
  /// and rows may come in another order if a join has gone by one input's watermark alone.
  template <class Pipeline>
  auto verify(const Pipeline& pipeline) const {
    auto expected = run(pipeline);
    for (const detail::Playback& playback : detail::otherPlaybacks()) {
      const auto [actual, report] = play(pipeline, playback);
      const auto [wanted, got] = std::mismatch(expected.entries.begin(), expected.entries.end(),
                                               actual.begin(), actual.end(), sameEntry);
      if (wanted == expected.entries.end() && got == actual.end()) {
        if (playback.restore) checkNotDelayed(expected.entries, actual);
        continue;
      }
      if (promisesOnlyRows(expected, report) && rowsOf(expected.entries) == rowsOf(actual))
        continue;
      std::string message = "the output differs " + playback.describe() + ": entry " +
                            std::to_string(wanted - expected.entries.begin());
      if (wanted == expected.entries.end()) throw ScriptMismatch(message + " is extra");
      message += ", from step " + std::to_string(wanted->step);
      throw ScriptMismatch(message + (got == actual.end() ? ", is missing" : ", is another"));
    }
    return expected;
  }

 private:
  template <class T>
  class Scribe final : public Operator<Inputs<Batch<T>>, Outputs<>> {
   public:
    Scribe(Transcript<T>& transcript, const detail::Player& player)
        : entries_(transcript.entries), player_(player) {}

    void process(const Batch<T>& batch, std::size_t) override {
      for (std::size_t i = 0; player_.recording() && i < batch.size(); ++i) {
        entries_.push_back({player_.step(), batch[i]});
        if (batch.timeline.times != nullptr) entries_.back().time = batch.timeline.times[i];
      }
    }
    void process(Punctuation punctuation, std::size_t) override {
      if (player_.recording()) entries_.push_back({player_.step(), {}, {}, punctuation});
    }

   private:
    std::vector<typename Transcript<T>::Entry>& entries_;
    const detail::Player& player_;
  };

  template <class T>
  static bool sameTuple(const T& a, const T& b) {
    if constexpr (Checkpointable<T>) {
      // Unlike ==, this finds a NaN equal to itself.
      Checkpoint first, second;
      return (first << a).bytes() == (second << b).bytes();
    } else {
      static_assert(requires { a == b; }, "to compare outputs, give them == or a WEIR_FIELDS list");
      return a == b;
    }
  }

  static constexpr auto sameEntry = [](const auto& a, const auto& b) {
    return a.punctuation == b.punctuation && a.time == b.time &&
           (!a.tuple || sameTuple(*a.tuple, *b.tuple));
  };

  template <class T>
  static bool promisesOnlyRows(const Transcript<T>& expected, const Report& other) {
    return Checkpointable<T> && (detail::Changing<T> || expected.report.total("ran ahead") > 0 ||
                                 other.total("ran ahead") > 0);
  }

  /// How many times each row is there in the end, by its bytes.
  template <class Entry>
  static std::map<std::string, int> rowsOf(const std::vector<Entry>& entries) {
    using T = typename decltype(Entry::tuple)::value_type;
    std::map<std::string, int> rows;
    if constexpr (Checkpointable<T>) {
      const detail::TupleType& type = detail::tupleType<T>;
      for (const Entry& entry : entries) {
        if (!entry.tuple) continue;
        Checkpoint bytes;
        detail::writeRow(bytes, *entry.tuple);
        rows[bytes.bytes()] += !type.changes() || adds(type.kindOf(&*entry.tuple)) ? 1 : -1;
      }
    }
    std::erase_if(rows, [](const auto& row) { return row.second == 0; });
    return rows;
  }

  /// A lost timer may show only so. An earlier step is no fault, since `drain` may submit.
  static void checkNotDelayed(const auto& expected, const auto& actual) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (actual[i].step <= expected[i].step) continue;
      throw ScriptMismatch("a checkpoint and a restore after every step delay entry " +
                           std::to_string(i) + " from step " + std::to_string(expected[i].step) +
                           " to step " + std::to_string(actual[i].step));
    }
  }

  Script& add(detail::Step step) {
    steps_.push_back(std::move(step));
    return *this;
  }

  template <class Pipeline>
  auto play(const Pipeline& pipeline, const detail::Playback& playback) const {
    using Out = typename std::invoke_result_t<const Pipeline&, Stream<In>...>::Tuple;
    Transcript<Out> transcript;
    detail::Player player(steps_, playback);
    while (!player.done()) {
      Job job;
      // Braces, so that the inputs are added in order.
      const std::tuple<Stream<In>...> inputs{job.stream(player.addInput<In>(job))...};
      std::apply(pipeline, inputs).template through<Scribe<Out>>("transcript", transcript, player);
      transcript.report = player.run(job);
    }
    return transcript;
  }

  std::vector<detail::Step> steps_;
};

}  // namespace weir
