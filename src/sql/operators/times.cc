#include "sql/operators/times.h"

#include <algorithm>

#include "sql/values/mistake.h"
#include "weir/operators/detail/event_time.h"

namespace weir::sql {
namespace {

using namespace std::chrono_literals;

OperatorModel timeModel(const RowLayout& rows, OutputTime time, Duration lag) {
  OperatorModel model = rowModel(rows, rows);
  model.inputs[0].changes = InputChanges::Seen;
  model.outputs[0].time = time;
  model.outputs[0].lag = std::max(lag, Duration{});
  return model;
}

}  // namespace

void TimeCell::refuseNull() const {
  throw DataError("the time " + quote(name) +
                  " is NULL in a row: filter such rows out, or for a table's watermark compute a "
                  "column with COALESCE");
}

Moment valueAt(Timestamp time, const Type& type) {
  Moment moment = toMoment(time);
  moment.nanoseconds -= static_cast<std::uint32_t>(moment.nanoseconds % grainOf(type).count());
  return moment;
}

StampTime::StampTime(const RowLayout& rows, TimeCell time, std::optional<EventTimeOptions> options,
                     std::optional<TimeCell> claim)
    : Stage(timeModel(rows, OutputTime::Assigned, options ? options->lag : 24h)),
      rows_(rows),
      time_(std::move(time)),
      options_(options),
      claim_(std::move(claim)) {}

Batch<AnyRow> StampTime::apply(const Batch<AnyRow>& batch, Scratch<AnyRow> scratch) const {
  scratch.reserve(batch.size());
  Timestamp *const times = scratch.times(), *const watermarks = scratch.watermarks();
  for (std::size_t i = 0; i < batch.size(); ++i)
    times[i] = time_.of(rows_.rowAt(batch.tuples.data(), i));
  Timestamp after = minTime;
  if (options_)
    after = detail::stampWatermarks({times, batch.size()}, options_->lag + tick, watermarks);
  for (std::size_t i = 0; !options_ && i < batch.size(); ++i) {
    const Value* const row = rows_.rowAt(batch.tuples.data(), i);
    watermarks[i] = after;
    if (claim_ && !row[claim_->place].isNull()) after = std::max(after, claim_->of(row));
  }
  return {batch.tuples, {times, watermarks, minTime, after}};
}

Timestamp StampTime::greatestTime(const detail::RawBatch& batch) const {
  Timestamp greatest = minTime;
  for (std::size_t i = 0; i < batch.size; ++i)
    greatest = std::max(greatest, time_.of(rows_.rowAt(batch.tuples, i)));
  return greatest;
}

Retime::Retime(const RowLayout& rows, TimeOf timeOf, Duration behind)
    : RowOperator(timeModel(rows, OutputTime::Inherited, behind)),
      rows_(rows),
      timeOf_(std::move(timeOf)),
      behind_(behind) {}

void Retime::process(const Batch<AnyRow>& batch, std::size_t /*port*/) {
  const Timeline& line = batch.timeline;
  times_.resize(batch.size());
  watermarks_.resize(batch.size());
  for (std::size_t i = 0; i < batch.size(); ++i) {
    times_[i] = timeOf_(rows_.rowAt(batch.tuples.data(), i),
                        line.times != nullptr ? line.times[i] : minTime);
    watermarks_[i] = line.times != nullptr ? heldBack(line.watermarkAt(i)) : minTime;
  }
  submit(Batch<AnyRow>{batch.tuples,
                       {times_.data(), watermarks_.data(), minTime, heldBack(line.after)}});
}

StampProcessingTime::StampProcessingTime(const RowLayout& rows, std::size_t place)
    : RowOperator(timeModel(rows, OutputTime::Assigned, {})),
      rows_(rows),
      place_(place),
      results_(rows.tupleType()) {
  declareState(latest_);
}

Timestamp StampProcessingTime::advance() {
  latest_ = std::max(latest_, Timestamp(std::chrono::floor<std::chrono::milliseconds>(now())));
  return latest_ - tick;
}

void StampProcessingTime::onTimer(Timestamp now) {
  constexpr Duration period = 50ms;
  submitWatermark(advance());
  setTimer(now + period - now.time_since_epoch() % period);
}

void StampProcessingTime::process(const Batch<AnyRow>& batch, std::size_t /*port*/) {
  results_.clear();
  results_.append({batch.tuples.data(), batch.size()});
  results_.timed = true;
  results_.after = advance();
  std::fill_n(results_.times(), results_.size, latest_ + 1ms - tick);
  std::fill_n(results_.watermarks(), results_.size, results_.after);
  for (std::size_t i = 0; i < results_.size; ++i)
    rows_.rowAt(results_.at(0), i)[place_].setMoment(toMoment(latest_));
  submitBatch(0, results_.view());
}

AddWatermark::AddWatermark(const RowLayout& input, const RowLayout& output)
    : RowOperator(rowModel(input, output)),
      input_(input),
      output_(output),
      results_(output.tupleType()) {}

void AddWatermark::process(const Batch<AnyRow>& batch, std::size_t /*port*/) {
  results_.reserve(batch.size());
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Value* const from = input_.rowAt(batch.tuples.data(), i);
    Value& added = *std::copy_n(from, input_.size(), cellsOf(results_.at(i)));
    const Timestamp watermark = std::max(batch.timeline.watermarkAt(i), this->watermark());
    watermark == minTime ? added.setNull()
                         : added.setMoment(valueAt(watermark, output_.types().back()));
  }
  submitBatch(0, {results_.at(0), batch.size(), batch.timeline});
}

}  // namespace weir::sql
