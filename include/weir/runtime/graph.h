#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "weir/runtime/detail/dispatch.h"
#include "weir/runtime/errors.h"
#include "weir/runtime/operator.h"
#include "weir/runtime/report.h"

namespace weir {

class Clock;
class Graph;
struct OperatorId;

namespace detail {
/// For a host that runs parts of the graph itself.
std::vector<std::unique_ptr<Node>>& nodesOf(Graph& graph);

/// Puts `logic`, which must outlive the run, in front of the operator.
void attachLogic(Graph& graph, OperatorId op, OperatorLogic& logic);

/// For what the operators refer to: the graph releases it after them.
void keepAlive(Graph& graph, std::shared_ptr<const void> object);
}  // namespace detail

/// How to run a graph.
struct RunOptions {
  /// How many threads share the parsing, the stages after it, and keyed windows. From 1 to 128;
  /// the results and their order are the same for any number.
  std::size_t threads = 1;
  /// The most tuples in a batch; 0 lets the engine choose. It changes only how streams that
  /// are not ordered interleave where they meet.
  std::size_t batchSize = 0;
  /// The clock for timers, which must outlive the run. Null is the machine's.
  Clock* clock = nullptr;

  /// Where checkpoints are kept, and from where the job resumes. With it, a job that declares no
  /// region is one periodic region. Without it, a region's checkpoints last for the run.
  std::string stateDirectory;
  /// The period of that one region.
  Duration period = std::chrono::seconds(1);
  /// Discards what the directory holds, and starts from the beginning.
  bool fresh = false;
  /// Operators whose state may be dropped if they have been changed, added or removed.
  std::vector<std::string> mayDropState;

  /// Hears each warning of the report as it arises, on any of the job's threads, one at a time.
  /// It may call the graph's `status` and `progress`.
  std::function<void(const std::string&)> onWarning;

  /// For checkpoints and what sinks publish. It must outlive the run. Null is the machine's.
  FileSystem* fileSystem = nullptr;
  /// Runs the tasks that write and read checkpoints, at once or later, on any thread. If empty, the
  /// job has a thread for them.
  std::function<void(std::function<void()>)> runInBackground;

  /// Reads what the inputs hold now, makes a cut, and stops without ending the streams. The next
  /// run goes on with what has been added.
  bool untilCaughtUp = false;
  /// The state directory only outlasts crashes, and is then thrown away. Output is replaced as in a
  /// job without one.
  bool stateIsTemporary = false;
  /// Has the job count as `Paced` or `Live`, whatever its sources say. Its files can then be read
  /// while it runs.
  InputKind inputKind = InputKind::Stored;
};

/// An operator of a graph.
struct OperatorId {
  std::size_t node = 0;
};

/// A port of an operator in a graph.
struct PortId {
  std::size_t node = 0;
  std::size_t index = 0;

  operator OperatorId() const { return {node}; }
};

/// A port that takes tuples of type `T`.
template <class T>
struct InputPort : PortId {};
/// A port that gives tuples of type `T`.
template <class T>
struct OutputPort : PortId {};

/// An operator in a graph. It is valid as long as the graph.
template <class Op>
class OperatorRef {
 public:
  OperatorRef(Op& op, std::size_t node) : op_(&op), node_(node) {}

  Op& operator*() const { return *op_; }
  Op* operator->() const { return op_; }
  operator OperatorId() const { return {node_}; }

  /// Port `Index`. Where a type has many ports, `further` counts on from it.
  template <std::size_t Index = 0>
  InputPort<typename Op::template InputTuple<Index>> in(std::size_t further = 0) const {
    return {{node_, Index + further}};
  }
  template <std::size_t Index = 0>
  OutputPort<typename Op::template OutputTuple<Index>> out(std::size_t further = 0) const {
    return {{node_, Index + further}};
  }

 private:
  Op* op_;
  std::size_t node_;
};

/// Operators and the streams between them. A graph runs once, and owns its operators.
class Graph {
 public:
  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  /// Cancels a job that is still running, and waits for it.
  ~Graph();

  /// Constructs an operator. A name that is taken gets a number: "map", "map-2".
  template <class Op, class... Arguments>
  OperatorRef<Op> add(const std::string& name, Arguments&&... arguments) {
    // A `unique_ptr<Op>` for each operator would be slow to compile.
    std::unique_ptr<OperatorBase> op(new Op(std::forward<Arguments>(arguments)...));
    Op& reference = static_cast<Op&>(*op);
    const typename Op::InputPorts inputs;
    return {reference,
            addNode(name, std::move(op), typesOf(inputs), detail::Dispatch::of<Op>(inputs))};
  }

  /// Any number of streams may leave or enter one port.
  template <class T>
  void connect(OutputPort<T> from, InputPort<T> to) {
    connectPorts(from, to);
  }

  /// For ports that are chosen at run time. Throws `UsageError` if their types differ.
  void connectPorts(PortId from, PortId to);

  /// Has the port's operator run on a new thread, behind a bounded queue.
  void threaded(PortId input);

  /// Has the operator take one tuple at a time, and pass each result through the operators on its
  /// thread before it goes on. Branches that part here and meet again then keep the stream's order.
  /// It is several times slower, and a `batchSize` other than 0 overrides it.
  void stepwise(OperatorId op);

  /// Saved state belongs to a name. Throws `UsageError` if the name is taken.
  void rename(OperatorId op, const std::string& name);

  /// Says what the operator's functions put into its state, which Weir cannot see. State that was
  /// saved under another text is refused, so change it whenever their meaning changes.
  void define(OperatorId op, std::string text);

  /// Starts a consistent region at the operator. It takes in everything downstream, up to an
  /// autonomous operator or another start. Regions that share an operator merge.
  void consistent(OperatorId op, const RegionOptions& options = {});

  /// Keeps the operator, and what only it leads to, out of every region.
  void autonomous(OperatorId op);

  /// For an operator outside regions: saves its state this often, on its own. Nothing is replayed.
  void checkpointEvery(OperatorId op, Duration period);

  /// For a host that builds the job where its files may not be. Sources that are added from now on
  /// read what it chooses, and no file is touched before it is read or written.
  void chooseFilesBy(FileChoice choice);
  /// Empty unless there is such a host.
  const FileChoice& fileChoice() const;

  /// Throws one `GraphError` that lists every broken rule, or returns the warnings.
  std::vector<std::string> check();

  /// Checks the graph and runs it, with the calling thread as its first, until nothing is left to
  /// do. Throws `OperatorError` if an operator failed.
  Report run(const RunOptions& options = {});

  /// `run` in two halves, with a new thread as the first.
  void start(const RunOptions& options = {});
  /// Follows `start`, once. Returns and throws what `run` would.
  Report wait();

  /// The operators' counts so far. Any thread may ask at any time once the graph is built.
  Report progress() const;

  /// Likewise, with all that explains what the job is doing. It may take a tenth of a second, and
  /// a thread that stays busy that long shows the windows that it last had.
  JobStatus status() const;

  /// Ends the job early. No final marker is sent, so open windows do not fire. With a state
  /// directory, periodic regions first make a last cut, unless it is called again. Otherwise tuples
  /// on their way are dropped. Any thread may call it, but not a signal handler.
  void stop();

  /// Likewise, but the run does not count as a success: a job of finite input with no state
  /// directory leaves the files of the run before as they were.
  void cancel();

 private:
  template <class... Ports>
  static constexpr std::array<const detail::TupleType*, sizeof...(Ports)> typesOf(
      Inputs<Ports...>) {
    return {&detail::tupleType<typename detail::PortTraits<Ports>::Tuple>...};
  }

  std::size_t addNode(const std::string& name, std::unique_ptr<OperatorBase> op,
                      std::span<const detail::TupleType* const> types,
                      std::span<const detail::Dispatch::Deliver> handlers);

  friend std::vector<std::unique_ptr<detail::Node>>& detail::nodesOf(Graph& graph);
  friend void detail::attachLogic(Graph& graph, OperatorId op, OperatorLogic& logic);

  friend void detail::keepAlive(Graph& graph, std::shared_ptr<const void> object);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weir
