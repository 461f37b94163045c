#include "weir/compat/exceptions.h"

#include <stdexcept>

namespace weir::compat {

void throwInvalidIndex(std::size_t index, std::size_t size) {
  THROW(SPL::SPLRuntimeInvalidIndex, "there is no index " << index << ": the size is " << size);
}

void rethrowAsIbm(std::string_view function, const spl::RuntimeError& error) {
  if (dynamic_cast<const Distillery::DistilleryException*>(&error) != nullptr) throw;
  if (function.empty()) throw SPL::SPLRuntimeException(error);
  if (function == "substring") throw std::out_of_range(error.what());
  if (function.ends_with("MetricValue")) throw SPL::SPLRuntimeInvalidMetricException(error);
  if (function == "kthelem" || function.ends_with("InputPort"))
    throw SPL::SPLRuntimeInvalidIndexException(error);
  throw SPL::SPLRuntimeInvalidArgumentException(error);
}

}  // namespace weir::compat
