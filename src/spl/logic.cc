#include "weir/spl/detail/logic.h"

#include "weir/spl/detail/error.h"

namespace weir::spl {

Logic::Logic(const Traits& traits) : traits_(traits) {}

Logic::~Logic() = default;

void Logic::start(Site& site) {
  if (traits_.isKeyed && site.isStepwise())
    traits_.isStepwise = traits_.isAttached = traits_.hearsTuples = true;
  initialize();
  checkpoint(initial_);
  build(site, *this);
  if (traits_.isAttached) weir::detail::attachLogic(site.graph(), site.main(), *this);
}

void Logic::runProcess(ConsistentRegionContext* region, const std::function<void()>& finish) {
  std::optional<ConsistentRegionPermit> permit(std::in_place, region);
  region_ = region;
  permit_ = &permit;
  onProcess();
  permit_ = nullptr;
  if (region != nullptr) finish();
}

void Logic::renewPermit() { permit_->emplace(region_); }

void Logic::onTuple(const void* tuple, std::size_t port) {
  harmless_ = true;
  handleTuple(tuple, port);
  harmless_ = false;
}

bool Logic::survives(const std::exception& error) {
  if (protectsWindow_ && !std::exchange(harmless_, false)) return false;
  return passesOver(error, "a tuple");
}

bool Logic::passesOver(const std::exception& error, const char* what) {
  constexpr std::int64_t reportedMax = 10;
  const bool isTheProgramsOwn = dynamic_cast<const RuntimeError*>(&error) != nullptr;
  // To go on after a failure of the engine or the disk would lose output.
  const bool isWeirs = dynamic_cast<const Error*>(&error) != nullptr &&
                       dynamic_cast<const DataError*>(&error) == nullptr;
  if (traits_.catches == Catches::Nothing || isWeirs) return false;
  if (traits_.catches == Catches::ProgramErrors && !isTheProgramsOwn) return false;
  Counter& caught = counter("caught");
  caught.add();
  if (caught.value() <= reportedMax) {
    warn(std::string("dropped ") + what + ": " + error.what() +
         (caught.value() == reportedMax ? " (any more are only counted)" : ""));
  }
  return true;
}

std::string Logic::describeState() const { return std::string("the variables ") + traits_.state; }

void Logic::resetToInitialState() {
  initial_.rewind();
  reset(initial_);
}

OperatorModel customModel(const Logic& logic, std::initializer_list<bool> controlPorts,
                          std::size_t outputs) {
  OperatorModel model{.outputs =
                          std::vector<OutputModel>(outputs, {OutputPunctuation::Generating})};
  for (const bool control : controlPorts) model.inputs.push_back({.control = control});
  if (logic.traits().processEnds) model.inputKind = InputKind::Paced;
  return model;
}

std::string customCaveat(const Logic& logic) {
  if (!logic.traits().hasProcess || logic.traits().processResumes) return {};
  return "its onProcess starts again from the top. To resume, make it one while loop that keeps "
         "its place in state variables";
}

}  // namespace weir::spl
