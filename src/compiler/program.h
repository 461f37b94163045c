#pragma once

// A checked program, with its composites expanded: what `check` gives and `emit` takes.

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/code.h"

namespace weir::compiler {

struct OperatorSpec;

struct WindowPolicy {
  enum class Kind { Count, Delta, Time, Punct };

  Kind kind = Kind::Count;
  /// An integer for `Count`; float64 seconds for `Time`; and for `Delta` the attribute's type, or
  /// float64 seconds if that is a timestamp. It reads no tuple.
  ExpressionPtr size;
  /// Of `Delta`: a number or timestamp of the port's tuple.
  ExpressionPtr attribute;
};

struct WindowClause {
  enum class Kind { Tumbling, Sliding, TimeInterval };

  Kind kind = Kind::Tumbling;
  Position position;
  WindowPolicy eviction;
  /// Of a sliding window: count(1) if the program gives none.
  WindowPolicy trigger;
  bool partitioned = false;
  /// Those that are given of partitionCount and tupleCount, which are integers, and partitionAge,
  /// intervalDuration, creationPeriod, discardAge and intervalOffset, which are float64 seconds.
  std::map<std::string, ExpressionPtr> settings;
};

/// An operator's port.
struct Endpoint {
  std::size_t invocation = 0, port = 0;
  auto operator<=>(const Endpoint&) const = default;
};

struct InputPort {
  std::string name;
  Position position;
  const Type* type = nullptr;
  std::optional<WindowClause> window;
  std::optional<Statement> onTuple, onPunct;
  /// How many earlier tuples expressions look back at.
  std::size_t history = 0;
  bool threaded = false;
  /// The parts of its tuples' key, if the operator keeps its state by key or joins by key.
  std::vector<ExpressionPtr> key;
};

struct OutputPort {
  std::string name;
  Position position;
  const Type* type = nullptr;
  /// One for each attribute, of that attribute's type. Null where nothing is assigned.
  std::vector<ExpressionPtr> assignments;
  /// The attributes that the `output` clause names, in its order. The others are automatic.
  std::vector<std::size_t> written;
  /// False if window markers would change nothing downstream. Each ends a batch, so an operator
  /// that makes many does well to leave them out.
  bool markersHeard = true;
};

struct Parameter {
  Position position;
  /// Never empty.
  std::vector<ExpressionPtr> values;
  /// Set by the functions of `Invocation` that give its value.
  mutable bool isRead = false;
};

struct ConsistentAnnotation {
  bool operatorDriven = false;
  /// Null where the default holds.
  ExpressionPtr period, drainTimeout, resetTimeout, maxConsecutiveResetAttempts;
};

struct EventTimeAnnotation {
  std::string attribute;
  /// What an integer attribute counts.
  std::int64_t unitNanoseconds = 1'000'000;
  /// float64 seconds, or null.
  ExpressionPtr lag, minimumGap, jumpLimit, idleTimeout, advanceAfter;
  /// An integer, or null.
  ExpressionPtr jumpConfirmations;
};

inline bool canBeEventTime(const Type& type) {
  return type.is(Type::Kind::Timestamp) || (type.isInteger() && type.bits() == 64);
}

/// One use of a primitive operator.
struct Invocation {
  /// With the names of the composite instances around it: "Outer.Inner.Name".
  std::string name;
  /// Of the operator's name.
  Position position;
  const OperatorSpec* spec = nullptr;
  std::vector<InputPort> inputs;
  std::vector<OutputPort> outputs;
  std::map<std::string, Parameter> parameters;
  std::vector<std::shared_ptr<const Variable>> state;
  std::optional<Statement> onProcess;

  /// If it keeps its state by key: the mutable variables, which are then not in `state`, a tuple
  /// type of them, and the key's type.
  std::vector<std::shared_ptr<const Variable>> keyState;
  const Type *keyStateType = nullptr, *keyType = nullptr;

  /// Set if it starts a consistent region.
  std::optional<ConsistentAnnotation> consistent;
  bool autonomous = false;
  /// `config checkpoint : periodic`, in float64 seconds.
  ExpressionPtr checkpointPeriod;
  /// Set if it gives its output event time.
  std::optional<EventTimeAnnotation> eventTime;
  /// The nearest such annotation upstream.
  std::optional<EventTimeAnnotation> inputEventTime;
  /// What `@catch` names: "none", "streams", "std" or "all".
  std::string catches = "none";
  /// The innermost parallel region around it.
  std::optional<std::size_t> parallel;

  bool isCustom() const;
  bool isKeyed() const;
  /// How many outputs its logic may submit to. Any others have late tuples.
  std::size_t resultPorts() const;

  /// Like the next four, it throws `std::logic_error` for a name that no specification declares.
  /// Related operators share code, so the name may be another's, and is then simply not given.
  bool has(const std::string& parameter) const;
  /// A parameter's first value. Null if it is not given.
  ExpressionPtr value(const std::string& parameter) const;
  /// Empty if it is not given.
  std::vector<ExpressionPtr> values(const std::string& parameter) const;
  /// Of a parameter that takes one of several words.
  std::string word(const std::string& parameter, const std::string& otherwise) const;
  /// Of a boolean parameter whose mode is `Constant`.
  bool flag(const std::string& parameter, bool otherwise = false) const;

  /// Each whole expression of its `state`, `param`, `output` and `window` clauses.
  void forEachClauseExpression(const std::function<void(const ExpressionPtr&)>& visit) const;
  /// Each expression of its handlers, and each part of one.
  void forEachHandlerExpression(const std::function<void(const Expression&)>& visit) const;
};

struct ParallelRegion {
  std::string name;
  std::optional<std::size_t> parent;
  ExpressionPtr width;
};

/// How tuples that enter a parallel region choose their channel.
struct Routing {
  std::size_t region = 0;
  /// Tells apart the region's input ports.
  std::size_t port = 0;
  bool broadcast = false;
  /// Each as "a" or "a.b".
  std::vector<std::string> attributes;
  /// Where the program says neither, what the compiler has chosen to hash. With none of the three,
  /// the channels take turns.
  std::optional<std::vector<ExpressionPtr>> keys;
};

struct Connection {
  Endpoint from, to;
  /// The parallel regions that it enters, outermost first.
  std::vector<Routing> enters;
};

struct SubmissionValue {
  std::string name;
  bool required = false;
};

struct Program {
  /// The main composite, as "ns::Main".
  std::string name;
  std::string applicationFolder;
  /// A default for the job's data directory, which the command may set before it emits.
  std::string dataDirectory;
  /// Their folders, by name.
  std::map<std::string, std::string> toolkits;
  std::vector<Invocation> invocations;
  std::vector<Connection> connections;
  std::vector<ParallelRegion> parallelRegions;
  /// Those with a body that the program may call.
  std::vector<const Function*> functions;
  std::vector<SubmissionValue> submissionValues;
  /// The names that it asks for.
  std::set<std::string> compileTimeValues;
  /// From the main composite's `config`: "error", "warn", "info", "debug", "trace" or empty.
  std::string traceLevel;
};

}  // namespace weir::compiler
