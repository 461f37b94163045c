#pragma once

#include <cstddef>
#include <utility>

#include "weir/core/batch.h"
#include "weir/runtime/event_time_options.h"
#include "weir/runtime/operator.h"

namespace weir {

/// Room for a `Stage` to build its output in. It still holds tuples of earlier batches.
template <class T>
class Scratch {
 public:
  explicit Scratch(detail::TupleBuffer& buffer) : buffer_(&buffer) {}

  /// Makes room for `count` entries in each array, and keeps the first `kept`. The arrays may move.
  void reserve(std::size_t count, std::size_t kept = 0) const {
    buffer_->size = kept;
    buffer_->reserve(count);
  }

  T* tuples() const { return buffer_->tuples<T>(); }
  Timestamp* times() const { return buffer_->times(); }
  Timestamp* watermarks() const { return buffer_->watermarks(); }

 private:
  detail::TupleBuffer* buffer_;
};

namespace detail {

/// `type` is that of both ports, as in `InputModel`.
OperatorModel stageModel(OutputTime time, Duration lag = {}, const TupleType* type = nullptr);

class RawStage {
 public:
  virtual RawBatch applyRaw(const RawBatch& batch, TupleBuffer& scratch) const = 0;

  /// Whether `apply` may run on several threads at once, and more than once on a tuple.
  virtual bool pure() const { return true; }

  /// Set if it assigns event time. If it is pure too, any thread may ask for `greatestTime`.
  virtual const EventTimeOptions* timeOptions() const { return nullptr; }
  virtual Timestamp greatestTime(const RawBatch& /*batch*/) const { return minTime; }

 protected:
  ~RawStage() = default;
};

}  // namespace detail

/// An operator that turns each batch into another and remembers nothing. The stages that directly
/// follow a `ChunkSource` run with it, on all the job's threads. It forwards window markers.
template <class In, class Out>
class Stage : public Operator<Inputs<Batch<In>>, Outputs<Out>>, public detail::RawStage {
 public:
  /// The result may point into `batch` and into `scratch`.
  virtual Batch<Out> apply(const Batch<In>& batch, Scratch<Out> scratch) const = 0;

  void process(const Batch<In>& batch, std::size_t) final {
    this->submit(apply(batch, Scratch<Out>(scratch_)));
  }
  void process(Punctuation punctuation, std::size_t) final {
    this->forwardWindowPunctuation(punctuation);
  }

 protected:
  /// The two are those of its `OutputModel`.
  explicit Stage(OutputTime time = OutputTime::Inherited, Duration lag = {})
      : Stage(detail::stageModel(time, lag)) {}
  explicit Stage(OperatorModel model) : Stage::Operator(std::move(model)) {}

 private:
  const detail::RawStage* asStage() const final { return this; }

  detail::RawBatch applyRaw(const detail::RawBatch& batch,
                            detail::TupleBuffer& scratch) const final {
    return detail::RawBatch::of(apply(batch.as<In>(), Scratch<Out>(scratch)));
  }

  detail::TupleBuffer scratch_{*this->model().outputs[0].type};
};

}  // namespace weir
