// Picks the join that keeps the least state for what the conditions say.

#include "weir/operators/relational/joins.h"

#include <algorithm>

#include "sql/build/builder.h"
#include "sql/build/join_conditions.h"
#include "sql/functions/functions.h"

namespace weir::sql {

class Builder::JoinBuilder {
 public:
  JoinBuilder(Builder& builder, const Relation& relation, const Join& join)
      : builder_(builder),
        columns_(builder.columns_),
        relation_(relation),
        join_(join),
        left_(builder.build(*relation.inputs[0])),
        right_(buildRight()),
        sides_{columnsOf(*relation.inputs[0]), columnsOf(*relation.inputs[1])},
        conditions_(join.conditions),
        needed_(relation.used + readsOf(relation)) {
    spec_.kind = static_cast<JoinKind>(join.type);
  }

  Flow build() {
    if (join_.systemTime) {
      asVersioned();
    } else if (join_.isAsOf) {
      asOf();
    } else if (!asWindowed() && !asInterval()) {
      spec_.expiry = builder_.ttlOf(relation_, left_.isFinite ? right_ : left_);
      takeKeys();
      addJoin("of two tables");
      left_.loseTimes("a join with no bounds in time gives its rows in any order");
      left_.key.reset();
    }
    return left_;
  }

 private:
  Flow buildRight() const {
    builder_.versionReaders_ += join_.takesVersions();
    Flow flow = builder_.build(*relation_.inputs[1]);
    builder_.versionReaders_ -= join_.takesVersions();
    return flow;
  }

  bool pads(bool isLeft) const {
    return join_.type == JoinType::Full ||
           join_.type == (isLeft ? JoinType::Right : JoinType::Left);
  }

  void takeKeys(const std::function<bool(const JoinKey&)>& isWanted = [](const JoinKey&) {
    return true;
  }) {
    std::erase_if(conditions_, [&](const ExpressionPtr& condition) {
      const std::optional<JoinKey> key = sides_.keyIn(*condition);
      return key && isWanted(*key) && (keys_.push_back(*key), true);
    });
  }

  bool equates(ColumnId left, ColumnId right) const {
    return std::ranges::any_of(conditions_, [&](const ExpressionPtr& condition) {
      const std::optional<JoinKey> key = sides_.keyIn(*condition);
      return key && key->left->isColumn() && key->right->isColumn() && key->left->column == left &&
             key->right->column == right;
    });
  }

  /// Flink's joins take a row that ties with the watermark, where the engine's would find it late.
  void useTime(Flow& flow, ColumnId column) {
    builder_.useTime(flow, column, needed_, relation_.span, "this join");
    allowTies(flow, column);
  }
  void allowTies(Flow& flow, ColumnId column) {
    if (std::exchange(flow.times.at(column).isTight, false))
      builder_.shiftTime(flow, {}, grainOf(columns_.typeOf(column)));
  }

  /// By how much the event times of two equal values differ.
  Duration skew(ColumnId left, ColumnId right) const {
    return grainOf(columns_.typeOf(right)) - grainOf(columns_.typeOf(left));
  }

  /// Whether the two sides must have the same window, which each then has as its `windows`.
  bool equatesWindows() {
    for (const WindowColumns& left : left_.allWindows()) {
      for (const WindowColumns& right : right_.allWindows()) {
        if (left.zone.name() == right.zone.name() && equates(left.start, right.start) &&
            equates(left.end, right.end))
          return left_.chooseWindows({left.start, left.end}) &&
                 right_.chooseWindows({right.start, right.end});
      }
    }
    return false;
  }

  bool asWindowed() {
    if (left_.changes() || right_.changes() || !equatesWindows()) return false;
    builder_.useWindowTime(left_, needed_);
    builder_.useWindowTime(right_, needed_);
    std::vector<WindowColumns> windows = (pads(true) ? right_ : left_).allWindows();
    if (join_.type == JoinType::Inner)
      std::ranges::copy(right_.allWindows(), std::back_inserter(windows));
    spec_.scope = JoinScope::Interval;
    spec_.bounds = between({}, {}).bounds;
    takeKeys();
    addJoin("in each window");
    join_.type == JoinType::Full ? left_.loseTimes("a full join leaves it NULL")
                                 : builder_.noteWindowResults(left_, windows);
    left_.key.reset();
    return true;
  }

  /// The bounds that all conditions together put on two time attributes, if there are both.
  std::optional<TimeBound> findInterval(Expressions& rest) const {
    for (const auto& [left, leftTime] : left_.times) {
      for (const auto& [right, rightTime] : right_.times) {
        TimeBound whole{left, right};
        rest = conditions_;
        std::erase_if(rest, [&](const ExpressionPtr& condition) {
          const std::optional<TimeBound> bound = sides_.boundIn(*condition);
          if (!bound || bound->left != whole.left || bound->right != whole.right) return false;
          whole.lower = std::max(whole.lower, bound->lower);
          if (bound->upper)
            whole.upper = std::min(whole.upper.value_or(Duration::max()), *bound->upper);
          return true;
        });
        if (whole.lower && whole.upper && whole.lower <= whole.upper &&
            leftTime.isProcessing == rightTime.isProcessing)
          return whole;
      }
    }
    return std::nullopt;
  }

  bool asInterval() {
    Expressions rest;
    const std::optional<TimeBound> bound = findInterval(rest);
    if (!bound) return false;
    if (left_.changes() || right_.changes()) {
      if (builder_.mode_ == Mode::Automatic) return false;
      throw Mistake(relation_.span, "an interval join needs rows that do not change, and these do",
                    "CAST one of its times to TIMESTAMP(3), to join whole tables");
    }
    conditions_ = rest;
    useTime(left_, bound->left);
    useTime(right_, bound->right);
    const Duration shift = skew(bound->left, bound->right);

    spec_.scope = JoinScope::Interval;
    spec_.takesLate = true;
    spec_.bounds = between(*bound->lower + shift, *bound->upper + shift).bounds;
    takeKeys();
    addJoin("from " + toString(*bound->lower) + " to " + toString(*bound->upper) + " after " +
            columns_.nameOf(bound->left));
    // A pair has its left row's event time, and a row alone its own.
    for (auto& [column, time] : left_.times) {
      time.offset = time.knownOffset();
      time.isCurrent = time.isCurrent && !pads(true);
    }
    const Duration lower = pads(true) ? std::min(spec_.bounds.lower, {}) : spec_.bounds.lower;
    const Duration upper = pads(true) ? std::max(spec_.bounds.upper, {}) : spec_.bounds.upper;
    for (const auto& [column, time] : right_.times) {
      if (const std::optional<TimeOffset> own = time.knownOffset())
        left_.times[column] = {.isProcessing = time.isProcessing,
                               .offset = {{own->lower + lower, own->upper + upper}}};
    }
    left_.loseTimes("an interval join keeps only the times that bound it", bound->left);
    left_.key.reset();
    return true;
  }

  void asVersioned() {
    const ColumnId time = *join_.systemTime;
    if (left_.changes())
      throw Mistake(relation_.span,
                    "the left rows of a temporal join must not change, and these do",
                    "leave out FOR SYSTEM_TIME, to join with the table as it is");
    const Flow& timed = sides_.left.contains(time) ? left_ : right_;
    if (timed.times.contains(time) && timed.times.at(time).isProcessing) {
      spec_.scope = JoinScope::Lookup;
      takeKeys();
      if (right_.key && !right_.changes())
        builder_.keepLast(right_, builder_.inOrder(*right_.key), needed_ + *right_.key, false, {},
                          keeping(right_, {}));
      return addJoin("with the table as it is at each row");
    }
    if (&timed == &right_)
      throw Mistake(relation_.span,
                    "FOR SYSTEM_TIME AS OF takes a time attribute of the left table");
    const auto version = std::ranges::find_if(right_.times, [](const auto& entry) {
      return entry.second.isCurrent && !entry.second.isProcessing;
    });
    if (!right_.key || version == right_.times.end()) {
      throw Mistake(relation_.span,
                    std::string("the right table has no versions, since it has no ") +
                        (right_.key ? "watermark" : "primary key"),
                    "declare a PRIMARY KEY and a WATERMARK, keep the last row of each key in a "
                    "view, or write ASOF JOIN");
    }
    ColumnSet missing = *right_.key;
    takeKeys([&](const JoinKey& key) {
      const Expression& own = key.right->calls("CAST") ? *key.right->arguments[0] : *key.right;
      return own.isColumn() && missing.erase(own.column) > 0;
    });
    if (!missing.empty()) {
      throw Mistake(relation_.span,
                    "a temporal join finds a version by its primary key, so ON must equate " +
                        builder_.namesOf({missing.begin(), missing.end()}),
                    "to match by other columns, write ASOF JOIN");
    }
    // In a log of changes, a retraction has the time of the old version, which is to stay.
    if (right_.changes() && !right_.retractsLater)
      builder_.calculate(right_, builder_.cellsFor(right_, needed_), nullptr,
                         Calculate::Changes::DropRetractions);
    joinVersions(time, version->first, {});
  }

  void asOf() {
    std::optional<TimeBound> bound;
    std::erase_if(conditions_, [&](const ExpressionPtr& condition) {
      const std::optional<TimeBound> own = bound ? std::nullopt : sides_.boundIn(*condition);
      return own && !own->lower && (bound = own);
    });
    if (!bound)
      throw Mistake(
          relation_.span,
          "ASOF JOIN needs a condition that looks back, on two timestamp columns of one kind",
          "as in ON a.k = b.k AND a.ts >= b.ts; CAST a date or a string in a subquery first");
    takeKeys();
    if (left_.changes() || right_.changes())
      throw Mistake(relation_.span, "ASOF JOIN needs rows that do not change, and these do",
                    "aggregate by windows, and join on window_time");
    if (!right_.times.contains(bound->right))
      builder_.keep(
          right_,
          callFunction("NOT", {callFunction("IS NULL", {columns_.read(bound->right)}, {})}, {}));
    builder_.useTime(right_, bound->right, needed_, relation_.span, "this join");
    joinVersions(bound->left, bound->right, *bound->upper);
  }

  /// A version holds from `-upper` after its time.
  void joinVersions(ColumnId left, ColumnId right, Duration upper) {
    useTime(left_, left);
    allowTies(right_, right);
    const Duration shift = -upper - skew(left, right);
    if (shift != Duration{}) builder_.shiftTime(right_, shift, std::max(-shift, Duration{}));
    spec_.scope = JoinScope::AsOf;
    spec_.takesLate = true;
    addJoin("as of " + columns_.nameOf(left));
    left_.loseTimes("an as-of join keeps only the left time that it goes by", left);
  }

  /// A key that is NULL in a part which must be equal has no bytes.
  KeySelector selectorOf(const std::array<KeyCells, 2>& cells) const {
    std::vector<std::size_t> strict;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (!keys_[i].matchesNulls) strict.push_back(i);
    }
    return {cells[0].describe(),
            [cells, strict](const void* tuple, std::size_t port, std::string& scratch) {
              for (const std::size_t part : strict) {
                if (cellsOf(tuple)[cells[port].places()[part]].isNull()) return PackedKey();
              }
              scratch.clear();
              cells[port].append(cellsOf(tuple), scratch);
              return PackedKey(scratch);
            }};
  }

  /// `left_` becomes its output.
  void addJoin(const std::string& scope) {
    ColumnIds leftKeys, rightKeys;
    for (auto& [left, right, matchesNulls] : keys_) {
      const Type type = left->type.isTimestamp() ? *commonType(left->type, right->type) : Type();
      leftKeys.push_back(
          builder_.columnFor(left_, type.isTimestamp() ? cast(left, type, {}) : left));
      rightKeys.push_back(
          builder_.columnFor(right_, type.isTimestamp() ? cast(right, type, {}) : right));
    }
    const ExpressionPtr condition = allOf(conditions_);
    const ColumnSet stored = relation_.used + readsOf(*condition);
    builder_.calculate(left_, builder_.cellsFor(left_, stored + setOf(leftKeys)));
    builder_.calculate(right_, builder_.cellsFor(right_, stored + setOf(rightKeys)));
    spec_.keys = selectorOf({keyCellsOf(left_, leftKeys), keyCellsOf(right_, rightKeys)});
    spec_.rows = builder_.layouts_.rowTypes({left_.layout, right_.layout});
    ColumnIds both = left_.cells;
    both.insert(both.end(), right_.cells.begin(), right_.cells.end());
    const std::size_t split = left_.cells.size();
    if (!conditions_.empty()) {
      spec_.condition = [test = Calculation(builder_.inputsOf(both), {{condition}}, {}), split](
                            const void* left, const void* right) {
        return test.runOne(cellsOf(left), split, cellsOf(right), nullptr);
      };
    }
    Work work = describe(scope, leftKeys, rightKeys);
    Places places;
    for (std::size_t i = 0; i < both.size(); ++i) {
      if (!relation_.used.contains(both[i]) || (i >= split && join_.type >= JoinType::Semi))
        continue;
      places.push_back(i);
      work.cells.push_back(both[i]);
    }
    spec_.make = [places, split](void* result, const void* left, const void* right) {
      Value* cell = cellsOf(result);
      for (const std::size_t place : places) {
        const void* const side = place < split ? left : right;
        side != nullptr ? void(*cell = cellsOf(side)[place < split ? place : place - split])
                        : cell->setNull();
        ++cell;
      }
    };
    // A table may be joined with itself, and its two sides are not the same columns.
    for (const ColumnId cell : work.cells) {
      if (!sides_.left.contains(cell)) builder_.setOrigin(cell, "right." + builder_.originOf(cell));
    }
    builder_.addKeyedStep(
        left_, work, [&](const RowLayout& /*output*/) { return defineJoin(spec_); }, &right_);
    for (const auto& [column, time] : right_.times)
      left_.lostTimes[column] = "it is of the right side of a join";
    left_.lostTimes.merge(right_.lostTimes);
    left_.retractsLater = true;
  }

  Work describe(const std::string& scope, const ColumnIds& leftKeys,
                const ColumnIds& rightKeys) const {
    static constexpr std::array kinds{"inner", "left", "right", "full", "semi", "anti"};
    Work work{"join", kinds[static_cast<std::size_t>(join_.type)] + (" join " + scope)};
    static constexpr std::array scopes{"by interval", "by window", "as of", "by lookup",
                                       "of tables"};
    work.meaning = kinds[static_cast<std::size_t>(join_.type)] + std::string(" join ") +
                   scopes[static_cast<std::size_t>(spec_.scope)];
    if (spec_.scope == JoinScope::Interval)
      work.meaning +=
          " from " + toString(spec_.bounds.lower) + " to " + toString(spec_.bounds.upper);
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const char* const sign = keys_[i].matchesNulls ? " IS NOT DISTINCT FROM " : " = ";
      work.detail += (i == 0 ? " on " : ", ") + columns_.nameOf(leftKeys[i]) + sign +
                     columns_.nameOf(rightKeys[i]);
      work.meaning +=
          ", " + builder_.originOf(leftKeys[i]) + sign + builder_.originOf(rightKeys[i]);
    }
    if (!conditions_.empty()) {
      const auto bySide = [&](ColumnId column) {
        return (sides_.left.contains(column) ? "" : "right.") + builder_.originOf(column);
      };
      work.detail += " where " + canonicalText(*allOf(conditions_), builder_.byName());
      work.meaning += " where " + canonicalText(*allOf(conditions_), bySide);
    }
    work.meaning +=
        ": " + builder_.originsOf(left_.cells) + " with " + builder_.originsOf(right_.cells);
    const Flow& kept = spec_.scope == JoinScope::AnyTime && right_.isFinite ? left_ : right_;
    work.state =
        spec_.scope == JoinScope::Interval ? Step::State::Bounded : keeping(kept, spec_.expiry);
    work.changes = joinChanges(spec_.kind, spec_.scope, left_.changes() || right_.changes());
    return work;
  }

  Builder& builder_;
  Columns& columns_;
  const Relation& relation_;
  const Join& join_;
  Flow left_, right_;
  JoinSides sides_;
  /// Those that are left to be tested on each pair.
  Expressions conditions_;
  ColumnSet needed_;
  std::vector<JoinKey> keys_;
  JoinSpec spec_;
};

Flow Builder::build(const Relation& relation, const Join& join) {
  return JoinBuilder(*this, relation, join).build();
}

}  // namespace weir::sql
