#include "weir/spl/detail/error.h"

namespace weir::spl {

void rethrowAt(const char* place) {
  try {
    throw;
  } catch (const RuntimeError& error) {
    if (error.located()) throw;
    throw RuntimeError(std::string(place) + ": " + error.what(), true);
  }
}

}  // namespace weir::spl
