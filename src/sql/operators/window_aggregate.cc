#include "sql/operators/window_aggregate.h"

#include <memory>

#include "weir/operators/detail/window_operator.h"
#include "weir/window/window_builder.h"

namespace weir::sql {
namespace {

/// What the engine's windows take for a tuple. Both parts last while its batch is in hand.
struct KeyedRow {
  std::string_view key;
  const Value* cells = nullptr;
};

struct KeyOfRow {
  std::string_view operator()(const KeyedRow& row) const { return row.key; }
};

/// A key that is one string is its text, and so needs no copy. If it is NULL or begins with this,
/// it is packed as other keys are, behind this.
constexpr char packedMark = '\xff';

bool hasTextKey(const WindowAggregation& plan) {
  return plan.keys.size() == 1 && plan.input->types()[plan.keys.places()[0]].isString();
}

Value* unpackKey(const WindowAggregation& plan, std::string_view key, Value* cells) {
  if (!hasTextKey(plan)) return plan.keys.unpack(key, cells);
  if (key.starts_with(packedMark)) return plan.keys.unpack(key.substr(1), cells);
  cells->setText(key);
  return cells + 1;
}

/// If its input changes, a window counts its rows, and aggregates those that are left as it fires.
template <bool Grows>
struct WindowFold {
  using State = Accumulators::State;
  static constexpr bool grows = Grows;

  void add(State& state, const KeyedRow& row, Arrival arrival) const {
    if (!Grows || !plan->input->changes()) return plan->accumulators.add(state, row.cells, arrival);
    std::string bytes;
    plan->input->pack(row.cells, bytes);
    state.resize(1);
    Accumulator::Counts::Entry& entry = state[0].more().counts[bytes];
    if (entry.count == 0) entry.first = arrival;
    entry.count += adds(plan->input->kindOf(row.cells)) ? 1 : -1;
  }

  void merge(State& state, const State& other) const {
    if (!Grows || !plan->input->changes()) return plan->accumulators.merge(state, other);
    state.resize(1);
    if (!other.empty() && !other[0].rest.empty())
      Accumulator::Counts::merge(state[0].more().counts, other[0].rest[0].counts);
  }

  /// The state outlives the result, which is turned into a row at once.
  const State* result(const State& state) const { return &state; }

  const WindowAggregation* plan;
};

class FillResult {
 public:
  using Out = AnyRow;

  explicit FillResult(const WindowAggregation& plan) : plan_(&plan) {}

  void fill(void* tuple,
            const WindowResult<std::string, const Accumulators::State*>& result) const {
    Value* const bounds = unpackKey(*plan_, result.key, cellsOf(tuple));
    if (plan_->showsBounds) {
      bounds[0].setMoment(plan_->zone.toLocal(toMoment(result.window.start)));
      bounds[1].setMoment(plan_->zone.toLocal(toMoment(result.window.end)));
      bounds[2].setMoment(
          toMoment(result.window.end - grainOf(plan_->output->types()[plan_->keys.size() + 2])));
    }
    if (!plan_->input->changes())
      return plan_->accumulators.finish(*result.value, cellsOf(tuple), &plan_->keys);
    plan_->accumulators.finish(foldRows(*result.value), cellsOf(tuple), &plan_->keys);
  }

 private:
  Accumulators::State foldRows(const Accumulators::State& counted) const {
    Accumulators::State state;
    detail::checkLoaded(!counted.empty() && !counted[0].rest.empty());
    std::vector<Value> row(plan_->input->width());
    for (const auto& [packedRow, entry] : counted[0].rest[0].counts) {
      std::string_view bytes = packedRow;
      plan_->input->unpack(bytes, row.data());
      for (std::int64_t copy = 0; copy < entry.count; ++copy)
        plan_->accumulators.add(state, row.data(), entry.first);
    }
    return state;
  }

  const WindowAggregation* plan_;
};

/// The shard for one kind of windows, and what the runner must know of it.
struct ShardMaker {
  std::function<std::unique_ptr<detail::WindowShard>(const detail::RawBatch& input)> make;
  bool firesOnlyAtEnds, firesInSteps;
};

/// Takes the place of a pipeline for a `WindowBuilder`.
struct ShardHost {
  template <class Make>
  ShardMaker complete(const Make& make, const std::vector<std::string>& /*names*/,
                      bool /*punctuate*/) const {
    using Windows = decltype(make());
    return {[make, finish = FillResult(*plan)](
                const detail::RawBatch& input) -> std::unique_ptr<detail::WindowShard> {
              return std::make_unique<detail::TypedWindowShard<Windows, FillResult>>(input, make,
                                                                                     finish);
            },
            Windows::firesOnlyAtEnds, Windows::firesInSteps};
  }

  const WindowAggregation* plan;
};

ShardMaker shardMakerOf(const WindowAggregation& plan) {
  const auto over = [&]<class Assigner>(const Assigner& windows) {
    return WindowBuilder<KeyedRow, ShardHost, KeyOfRow, Assigner>({&plan}, {}, windows);
  };
  const WindowFold<true> growing{&plan};
  if (!plan.windows) return over(sessions(plan.gap)).aggregate(growing);
  if (const std::optional<Emission>& emission = plan.emission) {
    const Duration every = emission->every > Duration{} ? emission->every : std::chrono::years(100);
    const auto early =
        anyOf(CountTrigger(emission->everyRows > 0 ? emission->everyRows : INT64_MAX),
              ContinuousEventTimeTrigger(every));
    return over(*plan.windows)
        .trigger(earlyAndLate(early))
        .lateness(emission->lateness)
        .aggregate(growing);
  }
  if (plan.accumulators.anyGrows() || plan.input->changes())
    return over(*plan.windows).aggregate(growing);
  return over(*plan.windows).aggregate(WindowFold<false>{&plan});
}

OperatorModel modelOf(const WindowAggregation& plan, const ShardMaker& shards) {
  OperatorModel model = detail::windowModel(
      false, {.firesInOrderOfTime = true, .firesOnlyAtEnds = shards.firesOnlyAtEnds});
  model.inputs[0].changes = InputChanges::Seen;
  model.inputs[0].type = &plan.input->tupleType();
  model.outputs = {{.type = &plan.output->tupleType()}};
  return model;
}

class WindowAggregate final : public RowOperator, public detail::WindowRunner {
 public:
  WindowAggregate(std::unique_ptr<const WindowAggregation> plan, ShardMaker shards)
      : RowOperator(modelOf(*plan, shards)),
        WindowRunner(operatorContext(),
                     {&detail::tupleType<KeyedRow>, &plan->output->tupleType(), plan->description,
                      false, plan->keys.size() > 0, false, shards.firesInSteps}),
        aggregation_(std::move(plan)),
        shards_(std::move(shards)) {
    declareState(blame());
  }

  void allPortsReady() override { resetToInitialState(); }
  void process(Punctuation punctuation, std::size_t /*port*/) override {
    takePunctuation(punctuation);
  }
  std::optional<OpenWindows> openWindows() override { return open(); }

  void process(const Batch<AnyRow>& batch, std::size_t /*port*/) override {
    findKeys(batch);
    Timeline timeline = batch.timeline;
    if (!aggregation_->windows) {
      // A session starts at its row's value, and not at the end of that grain.
      const Duration rest =
          grainOf(aggregation_->output->types()[aggregation_->keys.size() + 2]) - tick;
      starts_.assign(timeline.times, timeline.times + batch.size());
      for (Timestamp& start : starts_) start -= rest;
      timeline.times = starts_.data();
    }
    takeBatch({rows_.data(), rows_.size(), timeline});
  }

 private:
  void findKeys(const Batch<AnyRow>& batch) {
    keyBytes_.clear();
    packed_.clear();
    rows_.resize(batch.size());
    const bool isText = hasTextKey(*aggregation_);
    const std::size_t place = isText ? aggregation_->keys.places()[0] : 0,
                      width = aggregation_->input->width();
    const Value* cells = cellsOf(batch.tuples.data());
    for (KeyedRow& row : rows_) {
      row.cells = std::exchange(cells, cells + width);
      if (isText && !row.cells[place].isNull()) {
        row.key = row.cells[place].text();
        if (!row.key.starts_with(packedMark)) continue;
      }
      if (isText) keyBytes_ += packedMark;
      aggregation_->keys.append(row.cells, keyBytes_);
      packed_.emplace_back(&row, keyBytes_.size());
    }
    std::size_t start = 0;
    for (const auto& [row, end] : packed_) {
      row->key = {&keyBytes_[start], end - start};
      start = end;
    }
  }

  void onWatermark(Timestamp watermark) override { takeWatermark(watermark); }

  std::unique_ptr<detail::WindowShard> makeShard(const detail::RawBatch& input) const override {
    return shards_.make(input);
  }

  void hashKeys(const detail::RawBatch& batch, std::uint64_t* hashes) const override {
    for (const KeyedRow& row : batch.as<KeyedRow>()) *hashes++ = hashKey(row.key);
  }

  std::unique_ptr<const WindowAggregation> aggregation_;
  ShardMaker shards_;
  std::vector<KeyedRow> rows_;
  std::string keyBytes_;
  /// The rows whose keys are there, and where each ends.
  std::vector<std::pair<KeyedRow*, std::size_t>> packed_;
  std::vector<Timestamp> starts_;
};

}  // namespace

OperatorId addWindowAggregate(Graph& graph, const std::string& name,
                              WindowAggregation aggregation) {
  auto plan = std::make_unique<const WindowAggregation>(std::move(aggregation));
  ShardMaker shards = shardMakerOf(*plan);
  return graph.add<WindowAggregate>(name, std::move(plan), std::move(shards));
}

}  // namespace weir::sql
