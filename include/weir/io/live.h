#pragma once

// Input that goes on arriving, and output that someone is waiting for.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "weir/io/record_format.h"
#include "weir/io/schema.h"
#include "weir/runtime/chunk.h"
#include "weir/runtime/operator.h"

namespace weir {

/// How a socket's tuple came.
struct Delivery {
  std::string remoteAddress;
  std::uint32_t remotePort = 0, localPort = 0;
  /// From 1 in each connection.
  std::int64_t number = 0;
};

namespace detail {

/// By default it has no state.
class LiveEnd : public StateHandler {
 public:
  virtual void start() {}
  /// On a thread of its own: a source's, or one that a sink has asked its operator for.
  virtual void run() {}
  virtual void interrupt() {}
  virtual void close() {}
  virtual std::string caveat() const { return {}; }
  virtual Connector connector() { return {}; }

  std::string describeState() const override { return "nothing of what has passed"; }
  void checkpoint(Checkpoint& /*checkpoint*/) override {}
  void reset(Checkpoint& /*checkpoint*/) override { resetToInitialState(); }
  void resetToInitialState() override {}
};

class LiveInput : public LiveEnd {
 public:
  /// As the operator's function of that name.
  virtual std::string unreadInput() { return {}; }

  struct Ports {
    OperatorContext& op;
    const Schema& schema;
    const TupleType& type;
    std::function<void(const void* tuples, std::size_t count)> submit;
    std::function<void(const BadRow&)> reject;
    /// May be empty.
    std::function<void(void* tuple, const Delivery&)> complete;
  };
};

class LiveOutput : public LiveEnd {
 public:
  virtual void write(const void* tuples, std::size_t count) = 0;
  virtual void process(Punctuation punctuation) = 0;
};

}  // namespace detail

/// Where `Job::read` gets live input. Functions such as `followFile` and `fromTcp` make one, and
/// its members are not for users.
struct Origin {
  std::function<std::unique_ptr<detail::LiveInput>(const detail::LiveInput::Ports&)> open;
  OperatorModel model;
};

/// Where `Stream::write` sends live output. Functions such as `toTcp` make one, and its members are
/// not for users.
struct Destination {
  std::function<std::unique_ptr<detail::LiveOutput>(OperatorContext&, const Schema&)> open;
  OperatorModel model;
};

/// Reads a file from its start, and then what is appended, through rotation and truncation.
Origin followFile(std::string path, RecordFormat format);

/// When `watchFiles` looks for files, and when it takes one to be complete.
struct WatchOptions {
  /// Between two looks.
  Duration period = std::chrono::seconds(1);
  /// A file is left alone until it has been unchanged this long.
  Duration settleTime = std::chrono::seconds(1);
};

/// Reads each file that a glob comes to match. Those that are found together are read by name.
Origin watchFiles(std::string pattern, RecordFormat format, const WatchOptions& options = {});

/// Reads on a thread of its own. Skipped rows leave by its second port.
template <class T>
class LiveSource final : public Operator<Inputs<>, Outputs<T, BadRow>> {
 public:
  /// `complete` sets the members that the format omits.
  explicit LiveSource(const Origin& origin, const Schema& schema = schemaOf<T>(),
                      std::function<void(T&, const Delivery&)> complete = {})
      : LiveSource::Operator(origin.model) {
    detail::LiveInput::Ports ports{this->operatorContext(), schema, *this->model().outputs[0].type,
                                   [this](const void* tuples, std::size_t count) {
                                     this->submit(Batch<T>{{static_cast<const T*>(tuples), count}});
                                   },
                                   [this](const BadRow& row) { this->template submit<1>(row); }};
    if (complete) {
      ports.complete = [complete = std::move(complete)](void* tuple, const Delivery& delivery) {
        complete(*static_cast<T*>(tuple), delivery);
      };
    }
    input_ = origin.open(ports);
    this->declareState(*input_);
    this->createThreads(1);
  }

  void allPortsReady() override { input_->start(); }
  void process(std::size_t) override { input_->run(); }
  void prepareToShutdown() override { input_->interrupt(); }
  void close() override { input_->close(); }
  std::string caveat() const override { return input_->caveat(); }
  detail::Connector connector() override { return input_->connector(); }
  std::string unreadInput() override { return input_->unreadInput(); }

 private:
  std::unique_ptr<detail::LiveInput> input_;
};

/// Sends its input to a `Destination`, which decides what a region can promise of it.
template <class T>
class LiveSink final : public Operator<Inputs<Batch<T>>, Outputs<>> {
 public:
  explicit LiveSink(const Destination& destination, const Schema& schema = schemaOf<T>())
      : LiveSink::Operator(destination.model),
        output_(destination.open(this->operatorContext(), schema)) {
    this->declareState(*output_);
  }

  void allPortsReady() override { output_->start(); }
  void process(const Batch<T>& batch, std::size_t) override {
    output_->write(batch.tuples.data(), batch.size());
  }
  void process(Punctuation punctuation, std::size_t) override { output_->process(punctuation); }
  void process(std::size_t) override { output_->run(); }
  void prepareToShutdown() override { output_->interrupt(); }
  void close() override { output_->close(); }
  std::string caveat() const override { return output_->caveat(); }
  detail::Connector connector() override { return output_->connector(); }

 private:
  std::unique_ptr<detail::LiveOutput> output_;
};

}  // namespace weir
