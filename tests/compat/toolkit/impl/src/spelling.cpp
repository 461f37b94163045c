#include "spelling.h"

const char* spelling(std::size_t number) {
  static const char* const words[] = {"none", "one", "two"};
  return number < 3 ? words[number] : "many";
}
