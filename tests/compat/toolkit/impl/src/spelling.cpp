#include "spelling.h"

// This much of Boost needs none installed. It must bring IBM's name for the namespace.
#include <boost/config/user.hpp>
namespace boost {
static const char* const words[] = {"none", "one", "two"};
}

const char* spelling(std::size_t number) {
  return number < 3 ? streams_boost::words[number] : "many";
}
