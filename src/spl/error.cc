#include "weir/spl/error.h"

namespace weir::spl {

void rethrowAt(const char* file, int line) {
  try {
    throw;
  } catch (const RuntimeError& error) {
    if (error.located()) throw;
    throw RuntimeError(std::string(file) + ':' + std::to_string(line) + ": " + error.what(), true);
  }
}

}  // namespace weir::spl
