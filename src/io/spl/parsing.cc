// The workings of `Parse`.

#include "io/spl/record_flow.h"

namespace weir::detail {
namespace {

class Parsing final : public Reading {
 public:
  Parsing(const Ports& ports, const SplReadOptions& options)
      : owner_(ports.op), flow_(ports, options) {
    flow_.decoder().start(inputName);
  }

  void add(std::string_view bytes) override {
    if (closed_) return;
    flow_.decoder().append(bytes);
    produce();
  }

  void endInput() override {
    flow_.decoder().end();
    produce();
  }

  bool produce() override {
    if (closed_) return false;
    const RecordFlow::Stop stop = flow_.run(SIZE_MAX, noFile_);
    const bool waiting = stop == RecordFlow::Stop::Waiting;
    owner_.setRoom(0, waiting ? 0 : SIZE_MAX);
    closed_ = stop == RecordFlow::Stop::Closed || (!waiting && flow_.decoder().ended());
    if (closed_) {
      flow_.markEnd();
      owner_.closeOutputs();
    }
    return false;
  }

  std::string describeState() const override { return "the input that it has not parsed"; }

  void checkpoint(Checkpoint& checkpoint) override {
    RecordDecoder& decoder = flow_.decoder();
    checkpoint << decoder.progress() << std::string(decoder.unread()) << decoder.ended() << closed_;
  }

  void reset(Checkpoint& checkpoint) override {
    resetToInitialState();
    RecordDecoder& decoder = flow_.decoder();
    decoder.resumeAt(checkpoint.take<RecordDecoder::Progress>());
    decoder.append(checkpoint.take<std::string>());
    if (checkpoint.take<bool>()) decoder.end();
    checkpoint >> closed_;
  }

  void resetToInitialState() override {
    flow_.decoder().start(inputName);
    flow_.forgetDelay();
    closed_ = false;
    owner_.setRoom(0, SIZE_MAX);
    owner_.produceAgain();
  }

 private:
  static constexpr const char* inputName = "input";

  OperatorContext& owner_;
  RecordFlow flow_;
  std::string noFile_;
  bool closed_ = false;
};

}  // namespace

OperatorModel parsingModel() {
  // A delay may hold records back, and the final marker with them.
  return {.inputs = {{.pushesBack = true}},
          .outputs = {{.punctuation = OutputPunctuation::Generating,
                       .finalPunctuationPortScope = std::vector<std::size_t>(),
                       .time = OutputTime::None,
                       .endsWithInputs = true}},
          .regionRole = RegionRole::Member};
}

std::unique_ptr<Reading> parseBytes(const Reading::Ports& ports, const SplReadOptions& options) {
  return std::make_unique<Parsing>(ports, options);
}

}  // namespace weir::detail
