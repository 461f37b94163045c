#include "weir/spl/detail/plan.h"

#include <algorithm>

namespace weir::spl {
namespace {

template <class Action>
void onBehalfOf(const std::string& name, const Action& action) {
  try {
    action();
  } catch (const std::exception&) {
    throw OperatorError(name, std::current_exception());
  }
}

}  // namespace

void Plan::addParallelRegion(const char* name, int parent, std::int64_t (*width)(Context&)) {
  // Each channel has a thread.
  constexpr std::int64_t channelsMax = 1024;
  std::int64_t most = channelsMax;
  for (const Region* outer : regionsAround(parent)) most /= outer->width;
  Context context(settings_, name);
  onBehalfOf(name, [&] {
    const std::int64_t channels = width(context);
    if (channels < 1 || channels > most) {
      throw UsageError("its parallel width must be from 1 to " + std::to_string(most) + ", not " +
                       std::to_string(channels));
    }
    regions_.push_back({name, parent, static_cast<std::int32_t>(channels)});
  });
}

void Plan::addOperator(const char* name, int region, bool stepwise,
                       std::unique_ptr<Logic> (*make)()) {
  const std::vector<const Region*> around = regionsAround(region);
  std::int32_t count = 1;
  for (const Region* each : around) count *= each->width;
  std::vector<Copy>& copies = operators_.emplace_back();
  for (std::int32_t number = 0; number < count; ++number) {
    Logic& logic = *logics_.emplace_back(make());
    Path path;
    std::int32_t inner = count;
    for (const Region* each : around) {
      path.push_back(number / (inner /= each->width) % each->width);
      logic.channels_.push_back({path.back(), each->width});
    }
    logic.settings_ = &settings_;
    logic.logicalName_ = name;
    logic.name_ = nameOf(name, region, path);
    copies.push_back({path, Site(graph_, logic.name_, stepwise)});
    onBehalfOf(logic.name_, [&] { logic.start(copies.back().site); });
  }
}

void Plan::connect(PortId from, PortId to, std::initializer_list<Entrance> enters) {
  for (const Copy& consumer : operators_[to.node]) {
    PortId input = consumer.site.input(to.index);
    Path path = consumer.path;
    // The markers of several channels would reach each of the next region's several times over.
    const bool forwardsMarkers =
        operators_[from.node].front().path.size() + enters.size() == path.size();
    for (const Entrance* entrance = enters.end(); entrance != enters.begin();) {
      --entrance;
      const auto channel = static_cast<std::size_t>(path.back());
      path.pop_back();
      const Region& region = regions_[entrance->region];
      const auto [splitter, isNew] =
          splitters_.try_emplace({entrance->region, entrance->port, path});
      if (isNew) {
        const std::string name =
            nameOf(region.name, region.parent, path) + "/split" + std::to_string(entrance->port);
        Context& context =
            *splitterContexts_.emplace_back(std::make_unique<Context>(settings_, name));
        splitter->second = entrance->addSplitter(graph_, context, region.width, forwardsMarkers);
      }
      link({splitter->second.node, channel}, input);
      graph_.threaded(input);
      input = {splitter->second.node, 0};
    }
    for (const Copy& producer : operators_[from.node]) {
      if (std::equal(path.begin(), path.end(), producer.path.begin()))
        link(producer.site.output(from.index), input);
    }
  }
}

std::vector<const Plan::Region*> Plan::regionsAround(int region) const {
  std::vector<const Region*> around;
  for (; region != none; region = regions_[region].parent)
    around.insert(around.begin(), &regions_[region]);
  return around;
}

/// A region's name starts the names of all within it, and its channel follows that.
std::string Plan::nameOf(std::string name, int region, const Path& path) const {
  for (auto channel = path.rbegin(); channel != path.rend();
       ++channel, region = regions_[region].parent) {
    name.insert(regions_[region].name.size(), '[' + std::to_string(*channel) + ']');
  }
  return name;
}

void Plan::link(PortId from, PortId to) {
  if (links_.emplace(from.node, from.index, to.node, to.index).second)
    graph_.connectPorts(from, to);
}

}  // namespace weir::spl
