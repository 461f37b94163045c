#include "compiler/branches.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "compiler/operator_spec.h"
#include "compiler/topology.h"

namespace weir::compiler {
namespace {

class BranchSearch {
 public:
  BranchSearch(const Program& program, const std::vector<bool>& prints)
      : operators_(program.invocations), called_(screen() + 1), streamsInto_(operators_.size()) {
    for (const auto& [from, to, enters] : program.connections) {
      ++streamsInto_[to.invocation];
      const bool queued = !enters.empty() || operators_[to.invocation].inputs[to.port].threaded ||
                          modelOf(operators_[from.invocation]).outputs[from.port].queueSize > 0;
      if (!queued) called_[from.invocation].push_back(to.invocation);
    }
    for (std::size_t op = 0; op < prints.size(); ++op) {
      if (prints[op]) called_[op].push_back(screen());
    }
  }

  std::vector<bool> findForks() {
    std::vector<bool> forks(operators_.size());
    for (std::size_t op = 0; op < forks.size(); ++op) {
      visits_.assign(called_.size(), Visit::Never);
      forks[op] = called_[op].size() > 1 && meetsAfter(op);
      if (forks[op] || !operators_[op].inputs.empty()) continue;
      visits_.assign(called_.size(), Visit::Never);
      forks[op] = leadsToWaiter(op);
    }
    return forks;
  }

 private:
  enum class Visit : std::uint8_t { Never, UnderWay, Over };

  std::size_t screen() const { return operators_.size(); }

  bool seesOrder(std::size_t op) const {
    return op == screen() || !operators_[op].spec->takesInputsInStep ||
           streamsInto_[op] > operators_[op].inputs.size();
  }

  bool meetsAfter(std::size_t op) {
    visits_[op] = Visit::UnderWay;
    for (const std::size_t next : called_[op]) {
      // One whose visit is under way is the start of a loop.
      if (visits_[next] == Visit::Over && seesOrder(next)) return true;
      if (visits_[next] == Visit::Never && meetsAfter(next)) return true;
    }
    visits_[op] = Visit::Over;
    return false;
  }

  /// A toolkit's operator may have room for only a few tuples of one input, and then wait for
  /// another. On one thread that would be for ever, so no source may run a batch ahead.
  bool leadsToWaiter(std::size_t op) {
    if (op == screen() || std::exchange(visits_[op], Visit::Over) == Visit::Over) return false;
    const auto isData = [](const InputModel& input) { return !input.control; };
    if (operators_[op].spec->primitive != nullptr &&
        std::ranges::count_if(modelOf(operators_[op]).inputs, isData) > 1) {
      return true;
    }
    return std::ranges::any_of(called_[op],
                               [this](std::size_t next) { return leadsToWaiter(next); });
  }

  const std::vector<Invocation>& operators_;
  /// For each operator, the consumers on its own thread, once for each stream.
  std::vector<std::vector<std::size_t>> called_;
  std::vector<std::size_t> streamsInto_;
  std::vector<Visit> visits_;
};

}  // namespace

std::vector<bool> findForks(const Program& program, const std::vector<bool>& prints) {
  return BranchSearch(program, prints).findForks();
}

}  // namespace weir::compiler
