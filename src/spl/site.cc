#include "weir/spl/detail/site.h"

namespace weir::spl {

PortId Site::find(const std::map<std::size_t, PortId>& ports, std::size_t index) const {
  return ports.contains(index) ? ports.at(index) : PortId{main_.node, index};
}

void Site::putBefore(std::size_t index, OperatorId helper) {
  graph_->connectPorts({helper.node, 0}, input(index));
  setInput(index, {helper.node, 0});
}

void Site::putAfter(std::size_t index, OperatorId helper) {
  graph_->connectPorts(output(index), {helper.node, 0});
  setOutput(index, {helper.node, 0});
}

}  // namespace weir::spl
