#pragma once

// What the compiler knows of a primitive operator: how it may be invoked, and what C++ that makes.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/program.h"
#include "weir/runtime/operator_model.h"

namespace weir::compiler {

class OperatorCode;
struct PrimitiveOperator;

inline constexpr std::size_t unlimited = SIZE_MAX;

struct Range {
  std::size_t least = 0, most = 0;
};

/// As "1 input", "1 or 2 inputs" or "at least 2 inputs".
std::string countText(const Range& range, const std::string& noun);

struct ParameterSpec {
  enum class Mode {
    Constant,    ///< Known at compile time, so `Expression::constant` is set.
    Setting,     ///< Reads no tuple. It is worked out once, when the job starts.
    Expression,  ///< May read the tuples in hand, and the operator's state.
    Attribute,   ///< An attribute of an input tuple, or of a tuple within it.
    Word,        ///< One of `words`.
    Output,      ///< The name of an output, which gives its number.
  };

  enum class Role {
    Plain,
    /// It is never read, since it asks for what holds anyway.
    Inert,
    /// It decides what goes into the operator's state, so a job does not resume if it has changed.
    FeedsState,
    /// Likewise, and tuples with one value of it belong together.
    Key,
  };

  std::string name;
  /// An SPL type, or several with " | " between. Empty for any. A number literal is converted to
  /// the first that holds it exactly.
  std::string type;
  Mode mode = Mode::Setting;
  bool required = false;
  /// How many values it may have.
  std::size_t most = 1;
  /// In a mode other than `Word`, they are taken beside values of `type`.
  std::vector<std::string> words;
  /// The one input port that it may read, where a bare attribute name is looked up. Otherwise any.
  std::optional<std::size_t> port;
  /// If set, it gives the type in place of `type`.
  std::function<const Type*(const Invocation&)> typeIn;
  bool callsOutputFunctions = false;
  Role role = Role::Plain;
};

/// What may be said of an output's attributes, and what becomes of the others.
enum class Assignments {
  /// No `output` clause.
  None,
  /// Those that are left out stay null.
  Partial,
  /// Those that are left out take an input's attribute of their name and type, or else stay null.
  Automatic,
  /// Likewise, but it is an error if one stays null.
  Complete,
};

/// Whether an input has a `window` clause.
enum class Windowing { None, Optional, Required };

struct OperatorSpec {
  /// Such as "spl.relational". Those of `spl` and `weir` are in scope everywhere.
  std::string space, name;
  Range inputs, outputs;
  std::vector<ParameterSpec> parameters;
  /// By output port. The last stands for any further.
  std::vector<Assignments> assignments{Assignments::None};
  /// Prototypes, as "<ordered T> T Max(T value);". `output` clauses may call them anywhere but
  /// within another's arguments.
  std::string outputFunctions;
  /// By input port. The last stands for any further.
  std::vector<Windowing> windowing{Windowing::None};
  /// Its output is the same however its input ports interleave.
  bool takesInputsInStep = false;

  /// The model of the C++ operator, without its files. Ports that it leaves out have the defaults.
  std::function<OperatorModel(const Invocation&)> model;
  /// Reports what else is wrong. It is called only if all that the above demands is right.
  std::function<void(const Invocation&, Diagnostics&)> check;
  /// Called only if the whole program is right.
  std::function<void(const Invocation&, OperatorCode&)> emit;
  /// Whether it does nothing with window markers but, if its model says so, forward them. Without
  /// this it is taken to need them.
  std::function<bool(const Invocation&)> ignoresMarkers;
  /// Its results are right only if all the tuples of one key meet, so a parallel region around it
  /// is routed by that key unless the program says otherwise.
  bool needsWholeKeys = false;
  /// Its mutable state variables belong to the key, and its `onProcess` handles timers.
  bool keepsStateByKey = false;
  /// Its mean or deviation of integers keeps its fraction where a float is wanted.
  bool keepsFractions = false;
  /// A job that has it links Kafka's client.
  bool needsKafka = false;
  /// Its parameter of the role `Key` gives a key for each input, and an optional may meet a value.
  bool joinsByKey = false;
  /// Whether it sets an attribute of this type in its first output itself.
  std::function<bool(const Type&)> fillsIn;
  /// Whether its state holds results, or it makes one again to take it back. A job then does not
  /// resume if its `output` clause has changed.
  std::function<bool(const Invocation&)> outputFeedsState;
  /// One of Weir's that its C++ needs, and that other jobs are spared.
  std::string header;
  /// If set, it may give the fix for a name that means nothing in its clauses, which are then only
  /// partly checked.
  std::function<std::string(const Invocation&, const std::string& name)> adviceOnName;

  /// Set, in place of `emit`, if it comes from a toolkit's model and templates.
  std::shared_ptr<const PrimitiveOperator> primitive;
  /// A parameter that is not listed is an `Expression` of any type.
  bool takesAnyParameter = false;

  /// Null if it has no such parameter.
  const ParameterSpec* findParameter(const std::string& parameter) const;
};

inline bool always(const Invocation& /*op*/) { return true; }

/// The operators of the namespaces `spl.*` and `weir`.
const std::vector<OperatorSpec>& standardOperators();

}  // namespace weir::compiler
