#pragma once

// SQL over the streams of a C++ program. Link `Weir::sql`. docs/sql-programs.md describes it.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "weir/pipeline/stream.h"
#include "weir/sql/detail/host.h"
#include "weir/sql/mode.h"

namespace weir::sql {

/// What SQL is to know of a stream beside its type.
struct StreamOptions {
  /// The member that has each tuple's event time, which the stream must have been given.
  std::string timeColumn;
  std::vector<std::string> primaryKey;
  /// The stream ends, so that in `Mode::Automatic` it can be sorted, and gives only final tables.
  bool isFinite = false;
};

/// What each `${name}` stands for.
using Parameters = std::map<std::string, std::string>;

/// A result of any columns: each as CAST to STRING gives it, or empty for NULL.
using Texts = std::vector<std::optional<std::string>>;

struct ColumnInfo {
  std::string name;
  /// Such as "DECIMAL(10, 2)".
  std::string type;
};

/// Turns SQL into operators of a job that has not started. The job does not need it afterwards.
///
/// For a mistake in the text, a function throws `UsageError` with the line, a caret and a fix. It
/// has then added nothing to the job.
class Session {
 public:
  explicit Session(Graph& job, Mode mode = Mode::Automatic);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Each member of `T` is a column. A stream of `Change`s is a table that changes.
  template <class T>
  void addTable(const std::string& name, const Stream<T>& stream,
                const StreamOptions& options = {}) {
    addStream(
        name, detail::hostRowsOf<T>(), [stream](PortId input) { stream.to({input}); }, options);
  }

  /// `function` may be called on several threads at once, and for constants as the query is
  /// planned. A NULL for a parameter that is no `std::optional` gives NULL without a call.
  template <class Function>
  void addFunction(const std::string& name, Function function) {
    addScalar(name, detail::hostFunctionOf(std::function(std::move(function))));
  }

  /// `aggregate` is an `Aggregate` over values of type `T` that has `merge`, and a `State` that can
  /// be saved. It is given no NULLs.
  template <class T, class A>
  void addAggregate(const std::string& name, A aggregate) {
    addFold(name, detail::hostAggregateOf<T>(std::move(aggregate)));
  }

  /// Takes statements that declare or set something, and adds each INSERT to the job.
  void execute(const std::string& script, const Parameters& parameters = {});

  /// The result of the script's last statement. A `WEIR_FIELDS` struct takes the columns of its
  /// members' names, and a `std::tuple` all in order. For a result that changes, `T` is a `Change`.
  template <class T>
  Stream<T> query(const std::string& script, const Parameters& parameters = {}) {
    return {job_, OutputPort<T>{addQuery(script, parameters, detail::hostRowsOf<T>())}};
  }

  /// The columns of one query's result, and its operators as EXPLAIN shows them.
  std::vector<ColumnInfo> columnsOf(const std::string& query, const Parameters& parameters = {});
  std::string explain(const std::string& query, const Parameters& parameters = {});

 private:
  void addStream(const std::string& name, const detail::HostRows& rows,
                 std::function<void(PortId input)> connect, const StreamOptions& options);
  void addScalar(const std::string& name, detail::HostFunction function);
  void addFold(const std::string& name, detail::HostAggregate aggregate);
  PortId addQuery(const std::string& script, const Parameters& parameters,
                  const detail::HostRows& rows);

  struct State;
  Graph& job_;
  std::shared_ptr<State> state_;
};

}  // namespace weir::sql
