#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "weir/runtime/graph.h"
#include "weir/spl/detail/logic.h"

namespace weir::spl {

/// Builds a program's graph as generated code describes it, with each parallel region at its width.
/// Regions and operators are numbered from 0 as they are added.
class Plan {
 public:
  /// For a region's number.
  static constexpr int none = -1;

  /// A port by which tuples enter a parallel region.
  struct Entrance {
    std::size_t region, port;
    OperatorId (*addSplitter)(Graph& graph, Context& cx, std::size_t channels,
                              bool forwardsMarkers);
  };

  explicit Plan(const Settings& settings) : settings_(settings) {}

  void addParallelRegion(const char* name, int parent, std::int64_t (*width)(Context&));
  void addOperator(const char* name, int region, bool stepwise, std::unique_ptr<Logic> (*make)());

  /// `enters` are the regions that the stream enters, outermost first.
  void connect(PortId from, PortId to, std::initializer_list<Entrance> enters);

  Graph& graph() { return graph_; }

 private:
  /// One channel of each region around an operator, outermost first.
  using Path = std::vector<std::int32_t>;

  struct Region {
    std::string name;
    int parent;
    std::int32_t width;
  };
  struct Copy {
    Path path;
    Site site;
  };

  std::vector<const Region*> regionsAround(int region) const;
  std::string nameOf(std::string name, int region, const Path& path) const;
  void link(PortId from, PortId to);

  const Settings& settings_;
  std::vector<Region> regions_;
  std::vector<std::vector<Copy>> operators_;
  std::map<std::tuple<std::size_t, std::size_t, Path>, OperatorId> splitters_;
  std::set<std::tuple<std::size_t, std::size_t, std::size_t, std::size_t>> links_;
  std::vector<std::unique_ptr<Logic>> logics_;
  std::vector<std::unique_ptr<Context>> splitterContexts_;
  /// Last, since its operators use their logic to the end.
  Graph graph_;
};

}  // namespace weir::spl
