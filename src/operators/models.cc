#include "weir/operators/detail/models.h"

namespace weir::detail {

OperatorModel sourceModel(OutputPunctuation punctuation) { return {.outputs = {{punctuation}}}; }

OperatorModel memberModel(std::size_t inputs, std::size_t outputs, OutputPunctuation punctuation) {
  OutputModel output{punctuation};
  if (punctuation == OutputPunctuation::Preserving) output.windowPunctuationInputPort = 0;
  return {.inputs = std::vector<InputModel>(inputs),
          .outputs = std::vector<OutputModel>(outputs, output),
          .regionRole = RegionRole::Member};
}

OperatorModel lookupModel(std::size_t inputs, std::size_t outputs) {
  OperatorModel model = memberModel(inputs, outputs, OutputPunctuation::Preserving);
  for (std::size_t port = 1; port < inputs; ++port) model.inputs[port].loadsFirst = true;
  return model;
}

OperatorModel holderModel(std::size_t inputs, std::size_t outputs, std::size_t queueSize) {
  OperatorModel model = memberModel(inputs, outputs, OutputPunctuation::Preserving);
  model.inputs[0].pushesBack = true;
  if (inputs > 1) model.inputs[1].control = true;
  for (OutputModel& output : model.outputs) {
    output.finalPunctuationPortScope.emplace();
    output.endsWithInputs = true;
    output.queueSize = queueSize;
  }
  return model;
}

OperatorModel matcherModel(std::size_t inputs, OutputPunctuation punctuation) {
  OperatorModel model = memberModel(inputs, 1, punctuation);
  for (InputModel& input : model.inputs) input.pushesBack = true;
  return model;
}

}  // namespace weir::detail
