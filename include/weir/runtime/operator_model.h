#pragma once

// What an operator declares about itself. The graph is checked against it before anything runs.

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "weir/core/time.h"

namespace weir {

namespace detail {
struct TupleType;
}

/// What an input port needs of window markers.
enum class InputPunctuation {
  Oblivious,    ///< Takes any streams. Window markers are still delivered.
  Expecting,    ///< Needs exactly one stream, and that stream must carry window markers.
  WindowBound,  ///< `Expecting` if the port's window is `punctuationWindow`, else `Oblivious`.
};

/// Where an output port's window markers come from.
enum class OutputPunctuation {
  Free,        ///< Carries no window markers.
  Generating,  ///< The operator makes its own.
  Preserving,  ///< The operator forwards those of one input port.
};

/// Where an output port's event time comes from.
enum class OutputTime {
  Inherited,  ///< Has event time if an input has, unless the operator submits from threads.
  Assigned,   ///< The operator gives each tuple its time, and sends all its watermarks itself.
  None,
};

/// What an input port makes of a stream of changes.
enum class InputChanges {
  Seen,      ///< Each change may matter.
  Refused,   ///< The port is append-only, and the graph is refused if changes lead here.
  Applied,   ///< The table of the first output depends on this one's table alone.
  Expiring,  ///< It forgets rows that have not changed for long.
  AtEnd,     ///< Only the table at the end of the input matters.
};

/// What the operators downstream need of a result that changes. Each includes those before it.
enum class ChangeDemand {
  FinalTable,
  Changes,
  /// A row that stays the same is sent again whenever its key has a tuple.
  Refreshes,
};

/// What an operator declares about one input port.
struct InputModel {
  InputPunctuation punctuation = InputPunctuation::Oblivious;
  /// The port's window is flushed by window markers.
  bool punctuationWindow = false;
  /// Input here causes no output. Such a port may close a loop, and has no say in the watermark.
  bool control = false;
  /// The graph is refused if a stream without event time leads here.
  bool needsEventTime = false;
  /// The operator runs on a new thread, behind a bounded queue.
  bool threaded = false;
  /// The operator keeps tuples of this port waiting, and says by `setRoom` how many more it wants.
  bool pushesBack = false;
  /// It takes a table, which is read before the other ports, unless it and they have event time.
  bool loadsFirst = false;
  /// Its streams count as having no event time.
  bool ignoresEventTime = false;
  /// `onInputAhead` is called for it.
  bool mayRunAhead = false;
  /// It takes each change as a version of its row from its event time on.
  bool keepsVersions = false;
  InputChanges changes = InputChanges::Seen;
  /// For tuples that are laid out at run time, as SQL's: it stands in for the type that is listed.
  const detail::TupleType* type = nullptr;
};

/// What an operator declares about one output port.
struct OutputModel {
  OutputPunctuation punctuation = OutputPunctuation::Free;
  /// The port that a `Preserving` output preserves. An operator with one input need not say.
  std::optional<std::size_t> windowPunctuationInputPort;
  /// The final marker is sent here once all these input ports have closed. Absent means all of
  /// them, control ports too; empty means only when the operator submits it.
  std::optional<std::vector<std::size_t>> finalPunctuationPortScope;
  OutputTime time = OutputTime::Inherited;
  /// If not 0, its consumers run on a new thread, behind a queue for this many tuples. No source is
  /// held back for them: the operator heeds `room(port)` itself.
  std::size_t queueSize = 0;
  /// If it assigns time or holds its watermark back: how far that is behind its greatest time.
  Duration lag{};
  /// It has every input tuple, unchanged. A source can then tell their event time through it.
  bool relays = false;
  /// With an empty `finalPunctuationPortScope`: the operator submits the final marker once its
  /// inputs have ended and it holds nothing more. Only then may others wait for its end.
  bool endsWithInputs = false;
  /// Its tuples are in order of event time, whatever the input's are.
  bool isSorted = false;
  /// Its changes follow the input as it arrives, and each has the event time of its cause.
  bool changesByArrival = false;
  /// The rows of a key that has had no tuple for this long are never taken back.
  std::optional<Duration> expiry;
  /// As in `InputModel`.
  const detail::TupleType* type = nullptr;
};

/// In what order an operator takes the tuples of several streams.
enum class InputOrder {
  /// In a fixed order if all are finite. Otherwise as they come, so that none waits for another.
  WhenFinite,
  /// By watermark, even if that means waiting for a live stream.
  Always,
  /// As `Always`, but by event time even if the lags differ, and finite streams without event time
  /// take turns, a tuple at a time.
  Alternating,
  /// The ports that are `loadsFirst` go first, even if they are branches of the others' stream.
  InSequence,
  /// As they come.
  Never,
};

/// Of an operator that keeps its state apart by key.
struct Keying {
  /// Whether a host may run a copy of it for each key group. False if it has no key, or if what it
  /// does with one key depends on another.
  bool splits = false;
  /// Whether the watermark ahead of each result says where it stands among those of other keys.
  bool firesInOrderOfTime = false;
  /// Whether a window fires only once the watermark has reached its end. It then makes no
  /// difference whether a tuple comes before or after a watermark that is below its time.
  bool firesOnlyAtEnds = false;
  std::function<std::uint64_t(const void* tuple, std::size_t port)> hashOfKey;
};

/// Who submits the operator's output, other than its own handlers.
enum class Submitters {
  None,
  /// Threads from `createThreads`. A call in the constructor, or by a source, implies this.
  OwnThreads,
  /// Any thread. The job then goes on until the operator has closed its outputs.
  AnyThread,
};

/// What an operator may be in a consistent region.
enum class RegionRole { StartOrMember, Member, None };

/// A file that an operator uses. No file may be written twice, or both read and written.
struct FileUse {
  std::string path;
  /// The same for all paths to one file. Empty exempts the file from the check.
  std::string identity;
  bool written = false;
  /// It only appends whole rows, so outside regions others that do so may write the file too.
  bool shared = false;
};

/// Gives the files that a source is to take its pattern for.
using FileChoice = std::function<std::vector<std::string>(const std::string& pattern)>;

/// The files that a source reads as they come or grow. The job may not write one of them.
struct AwaitedFiles {
  /// A path, glob or folder, for messages.
  std::string name;
  /// Whether it would read this output, which need not exist yet.
  std::function<bool(const FileUse& output)> includes;
  /// The job may write them. It is warned if what the source reads leads to the writer.
  bool mayBeOwn = false;
};

/// What a source's input is like. A job is of the first of these kinds that any of its sources is.
enum class InputKind {
  Live,    ///< It may never end.
  Paced,   ///< It ends, but comes in its own time, as from a pipe.
  Stored,  ///< It is all there, and a second run would read it again.
};

/// Given to an `Operator`'s constructor, and fixed from then on.
struct OperatorModel {
  /// By port. A port without an entry has the defaults. More entries than the operator lists types
  /// make more ports of its last type.
  std::vector<InputModel> inputs;
  std::vector<OutputModel> outputs;
  Submitters submitters = Submitters::None;
  std::vector<FileUse> files;
  RegionRole regionRole = RegionRole::StartOrMember;
  std::optional<AwaitedFiles> awaited;
  /// Of a source. It decides when the job's files are replaced, and what a cancelled job reports.
  InputKind inputKind = InputKind::Live;
  /// Why a source has found no input. The job fails with it as it starts, unless the source
  /// resumes.
  std::exception_ptr missingInput;
  InputOrder inputOrder = InputOrder::WhenFinite;
  std::optional<Keying> keying;
};

}  // namespace weir
