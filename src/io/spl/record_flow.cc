#include "io/spl/record_flow.h"
#include "io/wait.h"

namespace weir::detail {

RecordFlow::RecordFlow(const Reading::Ports& ports, const SplReadOptions& options)
    : owner_(ports.op),
      target_(ports.target),
      tuple_(ports.tuple),
      badRows_(options.badRows),
      readsMarkers_(options.records.hasPunctuations),
      decoder_(ports.schema, options, ports.defaults) {}

RecordFlow::Stop RecordFlow::run(std::size_t tuples, const std::string& file) {
  using Found = RecordDecoder::Record::Kind;
  for (; tuples > 0; --tuples) {
    const RecordDecoder::Record record = decoder_.peek(tuple_);
    if (const std::int64_t comments = decoder_.takeComments())
      owner_.counter("comments").add(comments);
    if (record.kind == Found::None) return Stop::Starved;
    if (record.delay > 0 && !isDue(record.delay)) return Stop::Waiting;
    if (record.kind == Found::Bad) reject(record);
    decoder_.pass(record);
    if (record.kind == Found::Tuple) {
      target_.submitTuple({file, decoder_.records()});
    } else if (record.kind == Found::WindowMarker) {
      owner_.submit(Punctuation::WindowMarker);
    } else if (record.kind == Found::FinalMarker) {
      return Stop::Closed;
    }
  }
  return Stop::Full;
}

bool RecordFlow::hasRecord() {
  return decoder_.peek(tuple_).kind != RecordDecoder::Record::Kind::None;
}

void RecordFlow::markEnd() const {
  if (!readsMarkers_) owner_.submit(Punctuation::WindowMarker);
}

void RecordFlow::forgetDelay() {
  due_.reset();
  owner_.setTimer(maxTime);
}

bool RecordFlow::isDue(double delay) {
  if (!due_) due_ = afterWait(owner_.now(), std::chrono::duration<double>(delay));
  if (owner_.now() < *due_) {
    owner_.setTimer(*due_);
    return false;
  }
  forgetDelay();
  return true;
}

void RecordFlow::reject(const RecordDecoder::Record& record) {
  if (badRows_ == BadRows::Fail) {
    // The rows before it are not at fault.
    owner_.flush();
    throw DataError(decoder_.describe(record));
  }
  constexpr std::int64_t warningsMax = 10;
  Counter& skipped = owner_.counter("skipped");
  skipped.add();
  if (skipped.value() <= warningsMax) owner_.warn("skipped " + decoder_.describe(record));
}

}  // namespace weir::detail
