#pragma once

// The base class of IBM's operators.

#include <cstdint>
#include <deque>
#include <memory>
#include <ostream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "weir/compat/context.h"
#include "weir/compat/meta.h"
#include "weir/compat/threads.h"
#include "weir/compat/tuple.h"

namespace SPL {

class Punctuation {
 public:
  enum Value { WindowMarker = 1, FinalMarker = 2, WatermarkMarker = 123, Invalid = 128 };

  Punctuation(Value value = Invalid) : value_(value) {}
  Value getValue() const { return value_; }
  operator Value() const { return value_; }

  friend std::ostream& operator<<(std::ostream& out, const Punctuation& marker) {
    return out << (marker == WindowMarker ? "WindowMarker" : "FinalMarker");
  }

 private:
  Value value_;
};

class OperatorPort {
 public:
  OperatorPort(uint32_t index, std::string name, Tuple* (*create)(), bool control = false)
      : control_(control), index_(index), name_(std::move(name)), create_(create) {}

  uint32_t getIndex() const { return index_; }
  const std::string& getName() const { return name_; }
  // NOLINTNEXTLINE(modernize-replace-auto-ptr): callers assign it to one
  std::auto_ptr<Tuple> createTuple() const { return std::auto_ptr<Tuple>(create_()); }
  const Meta::BaseType& getTupleType() const { return Meta::BaseType::makeType(*createTuple()); }

 protected:
  bool control_;

 private:
  uint32_t index_;
  std::string name_;
  Tuple* (*create_)();
};

class OperatorInputPort : public OperatorPort {
 public:
  using OperatorPort::OperatorPort;
  bool isControl() const { return control_; }
  bool isImportedPort() const { return false; }
  bool isConnectedToAPEInputPort() const { return false; }
};

class OperatorOutputPort : public OperatorPort {
 public:
  using OperatorPort::OperatorPort;
  bool isExportedPort() const { return false; }
  bool isConnectedToAPEOutputPort() const { return false; }
};

class ParameterValue {
 public:
  /// Without a value, it is an expression over tuples or state.
  explicit ParameterValue(ConstValueHandle value = {}) : value_(value) {}

  bool isSimpleValue() const { return value_.getValuePointer() != nullptr; }
  bool isExpressionValue() const { return !isSimpleValue(); }
  ConstValueHandle& getValue();

 private:
  ConstValueHandle value_;
};

class Operator {
 public:
  using ParameterValueListType = std::vector<ParameterValue*>;
  using ParameterMapType = std::unordered_map<std::string, ParameterValueListType>;

  Operator();
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  virtual void allPortsReady() {}
  virtual void prepareToShutdown() {}
  virtual void process(uint32_t /*thread*/) {}
  /// For a mutating port.
  virtual void process(Tuple& tuple, uint32_t port) { process(std::as_const(tuple), port); }
  virtual void process(const Tuple& /*tuple*/, uint32_t /*port*/) {}
  virtual void process(const Punctuation& /*marker*/, uint32_t /*port*/) {}
  /// For `config checkpoint`, if there is no `StateHandler`.
  virtual void getCheckpoint(NetworkByteBuffer& /*state*/) {}
  virtual void restoreCheckpoint(NetworkByteBuffer& /*state*/) {}
  /// The engine itself saves the state of a logic clause.
  void checkpointStateVariables(VirtualByteBuffer& /*state*/) const {}
  void restoreStateVariables(VirtualByteBuffer& /*state*/) {}

  void submit(const Tuple& tuple, uint32_t port);
  void submit(const Punctuation& marker, uint32_t port);
  void forwardWindowPunctuation(const Punctuation& marker);
  uint32_t createThreads(uint32_t count);

  uint32_t getIndex() const { return getContext().getIndex(); }
  OperatorContext& getContext() const;
  ProcessingElement& getPE() const { return getContext().getPE(); }
  std::string getToolkitDirectory() const { return getPE().getToolkitDirectory(); }
  std::string getToolkitDirectory(const std::string& toolkit) const {
    return getPE().getToolkitDirectory(toolkit);
  }
  bool isMultiThreadedOnInputs() const { return false; }

  uint32_t getNumberOfInputPorts() const;
  uint32_t getNumberOfOutputPorts() const;
  OperatorInputPort& getInputPortAt(uint32_t port);
  OperatorOutputPort& getOutputPortAt(uint32_t port);

  const std::unordered_set<std::string>& getParameterNames() const { return names$; }
  const ParameterMapType& getParameters() const { return parameters$; }
  const ParameterValueListType& getParameterValues(const std::string& name) const;
  bool hasParameter(const std::string& name) const { return names$.count(name) > 0; }
  ConstValueHandle getParameter(const std::string& name) const {
    return getParameterValues(name).front()->getValue();
  }

  // What is not IBM's has a $ in its name, so that it hides nothing from a subclass.

  weir::compat::Host& host$() const { return *hostOf$; }

 protected:
  void addParameter$(const std::string& name, ConstValueHandle value = {});

 private:
  weir::compat::Host* hostOf$;
  std::unordered_set<std::string> names$;
  ParameterMapType parameters$;
  std::deque<ParameterValue> values$;
};

/// It locks only where several threads call an operator's inputs, and in Weir one does.
class AutoPortMutex {
 public:
  AutoPortMutex(Mutex& /*mutex*/, const Operator& /*op*/) {}
};

}  // namespace SPL
