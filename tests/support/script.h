#pragma once

// Operators for testing the runtime. Tuples are ints; a stream is written "1 2 W 3 F", where W is
// a window marker and F the final marker.

#include <functional>
#include <sstream>
#include <string>
#include <utility>

#include "weir/runtime/graph.h"

namespace weir::test {

/// An operator whose hooks are functions, with its means made public.
template <class In, class Out>
class Scripted : public Operator<In, Out> {
 public:
  using Base = Operator<In, Out>;
  using Base::Base;
  using Base::blockUntilShutdownRequest, Base::createThreads, Base::eventTime, Base::now;
  using Base::counter, Base::forwardWindowPunctuation, Base::requestShutdown, Base::setTimer;
  using Base::submit, Base::submitAt, Base::submitWatermark, Base::watermark;

  std::function<void()> ready = [] {}, timer = [] {}, shutdown = [] {}, closed = [] {};
  std::function<void(std::size_t)> thread = [](std::size_t) {};
  std::function<void(Punctuation, std::size_t)> punctuation = [](Punctuation, std::size_t) {};
  std::function<void(Timestamp)> watermarkRose = [](Timestamp) {};

  using Base::process;
  void allPortsReady() override { ready(); }
  void process(std::size_t index) override { thread(index); }
  void process(Punctuation marker, std::size_t port) override { punctuation(marker, port); }
  void onWatermark(Timestamp time) override { watermarkRose(time); }
  void onTimer(Timestamp) override { timer(); }
  void prepareToShutdown() override { shutdown(); }
  void close() override { closed(); }
};

using Source = Scripted<Inputs<>, Outputs<int>>;

/// Passes tuples on, unless told otherwise.
class Relay : public Scripted<Inputs<int>, Outputs<int>> {
 public:
  using Scripted::Scripted;
  std::function<void(int, std::size_t)> tuple = [this](int value, std::size_t) { submit(value); };

  using Scripted::process;
  void process(const int& value, std::size_t port) override { tuple(value, port); }
};

/// Writes down what it is sent.
class Recorder : public Scripted<Inputs<int>, Outputs<>> {
 public:
  using Scripted::Scripted;
  std::string seen;

  void note(const std::string& word) { seen += (seen.empty() ? "" : " ") + word; }
  using Scripted::process;
  void process(const int& value, std::size_t) override { note(std::to_string(value)); }
  void process(Punctuation marker, std::size_t port) override {
    note(marker == Punctuation::WindowMarker ? "W" : "F");
    punctuation(marker, port);
  }
};

/// A source that submits the stream `script` once it is ready.
inline OperatorRef<Source> addSource(Graph& graph, const std::string& script,
                                     OutputPunctuation mode = OutputPunctuation::Generating) {
  const auto source = graph.add<Source>("source", OperatorModel{.outputs = {{mode}}});
  source->ready = [source, script] {
    std::istringstream words(script);
    for (std::string word; words >> word;) {
      if (word == "W" || word == "F") {
        source->submit(word == "W" ? Punctuation::WindowMarker : Punctuation::FinalMarker);
      } else {
        source->submit(std::stoi(word));
      }
    }
  };
  return source;
}

inline OperatorRef<Relay> addRelay(Graph& graph, OutputPort<int> from, OperatorModel model = {}) {
  const auto relay = graph.add<Relay>("relay", std::move(model));
  graph.connect(from, relay.in());
  return relay;
}

inline OperatorRef<Recorder> addRecorder(Graph& graph, OutputPort<int> from,
                                         InputModel model = {}) {
  const auto recorder = graph.add<Recorder>("recorder", OperatorModel{.inputs = {model}});
  graph.connect(from, recorder.in());
  return recorder;
}

}  // namespace weir::test
