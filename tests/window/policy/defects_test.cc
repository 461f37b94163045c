// Where IBM's library goes wrong, and Weir does not follow it.

#include <gtest/gtest.h>

#include "window/policy/journal.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

TEST(IbmDefects, ResetReplacesSummarizersOfOtherKeysThoughThereAreAsMany) {
  IntWindow window(tumbling(Count(2)));
  window.registerWindowSummarizer<Total>();
  Journal journal(window);
  window.insert(1, 1);
  const Checkpoint checkpoint = saved(window);
  window.insert(2, 1);
  window.insert(10, 2);
  journal.take();
  restore(window, checkpoint);
  window.insert(2, 1);
  window.insert(10, 2);
  window.insert(20, 2);
  EXPECT_EQ(journal.take(), "flush 1[sum 3]; flush 2[sum 30]; ");
}

TEST(IbmDefects, ASlidingPartitionThatItsOwnTupleEvictsRaisesNothingMore) {
  IntWindow window(sliding(Count(2), Count(2)), tupleCount(1));
  Journal journal(window);
  window.onWindowInitialFullEvent(journal.noting("full"));
  for (const int tuple : {1, 2, 3}) window.insert(tuple, 7);
  EXPECT_EQ(journal.take(), "evicted 7[1 2]; ");
  EXPECT_EQ(window.tuples(7).size(), 1);
}

TEST(IbmDefects, AFlushedDeltaPartitionWithASummarizerIsEvictedOnce) {
  IntWindow window(tumbling(Delta(std::identity(), 5)), partitionCount(1));
  window.registerWindowSummarizer<Total>();
  Journal journal(window);
  window.insert(1, 1);
  window.insert(10, 1);
  window.insert(20, 2);
  window.insert(30, 3);
  EXPECT_EQ(journal.take(), "flush 1[sum 1]; evicted 1[sum 10]; evicted 2[sum 20]; ");
}

TEST(IbmDefects, ASlidingWindowOfNoTuplesEvictsPartitionsAndResets) {
  IntWindow window(sliding(Count(0)), partitionCount(1));
  Journal journal(window);
  window.insert(1, 1);
  window.insert(2, 2);
  window.resetToInitialState();
  window.insert(3, 3);
  EXPECT_EQ(journal.take(), "trigger 1[]; evicted 1[]; trigger 2[]; trigger 3[]; ");
}

TEST(IbmDefects, AnAgeSweepSparesAPartitionOfExactlyThatAge) {
  IntWindow window(tumbling(Count(9)), partitionAge(2s));
  Journal journal(window);
  for (const int second : {0, 1, 3}) {
    window.advanceClock(at(1s * second));
    window.insert(second, second);
  }
  EXPECT_EQ(journal.take(), "evicted 0[0]; ");
}

TEST(IbmDefects, AMarkerThatAgesEveryPartitionOutFindsTheWindowEmpty) {
  IntWindow window(tumbling(Punct()), partitionAge(1s));
  Journal journal(window);
  window.advanceClock(at(0s));
  window.insert(5, 1);
  window.advanceClock(at(2s));
  window.punctuate();
  EXPECT_EQ(journal.take(), "evicted 1[5]; empty; ");
}

TEST(IbmDefects, RestoredTuplesLeaveOnTime) {
  IntWindow window(sliding(Time(10s)));
  window.advanceClock(at(0s));
  window.insert(1);
  const Checkpoint checkpoint = saved(window);
  window.advanceClock(at(11s));
  window.insert(2);
  restore(window, checkpoint);
  EXPECT_EQ(window.nextTimer(), at(10s) + tick);
  window.advanceClock(at(11s));
  EXPECT_TRUE(window.tuples().empty());
}

TEST(IbmDefects, PanesMayStartAtOrBeforeTimeZero) {
  IntWindow window(timeInterval(10s));
  Journal journal(window);
  for (const int second : {-11, -1, 0, 9}) window.insertAt(at(1s * second), second);
  window.advanceWatermark(maxTime);
  EXPECT_EQ(journal.take(), "trigger 0[-11]; trigger 0[-1]; trigger 0[0 9]; ");
}

TEST(IbmDefects, AnEmptyTickHasTheDefaultKey) {
  IntWindow slides(sliding(Count(1), Time(1s))), tumbles(tumbling(Time(1s)));
  Journal triggers(slides), flushes(tumbles);
  for (IntWindow* window : {&slides, &tumbles}) {
    window->advanceClock(at(0s));
    window->advanceClock(at(1s));
  }
  EXPECT_EQ(triggers.take() + flushes.take(), "trigger 0[]; flush 0[]; ");
}

TEST(IbmDefects, TimeEvictionLeavesNothingOfAKeyWhoseTriggerIsAtRest) {
  IntWindow window(sliding(Time(1s), Count(2)));
  Journal journal(window);
  window.advanceClock(at(0s));
  window.insert(1, -1);
  window.advanceClock(at(2s));
  const std::size_t before = saved(window).bytes().size();
  for (int key = 0; key < 1000; ++key) {
    window.insert(0, key);
    window.insert(0, key);
  }
  window.advanceClock(at(4s));
  EXPECT_EQ(saved(window).bytes().size(), before);
  journal.take();
  window.insert(2, -1);
  EXPECT_EQ(journal.take(), "trigger -1[2]; ");
}

}  // namespace
}  // namespace weir::test
