#pragma once

#include <SPL/Runtime/Function/SPLFunctions.h>

#include "spelling.h"

namespace kit {

inline SPL::rstring spell(SPL::int32 number) { return spelling(number); }

inline SPL::rstring spell(const SPL::list<SPL::int32>& numbers) {
  return spell(SPL::Functions::Math::sum(numbers));
}

template <class Key>
void addOne(SPL::map<Key, SPL::int32>& counts, const Key& key) {
  ++counts[key];
}

template <class Tuple>
SPL::int32 attributeCount(const Tuple& tuple) {
  return tuple.getNumberOfAttributes();
}

inline void copyMatching(const SPL::Tuple& from, SPL::Tuple& to) { to.assignFrom(from, false); }

inline SPL::int32 half(SPL::int32 number) {
  if (number % 2 != 0) THROW(SPL::SPLRuntimeInvalidArgument, number << " is odd");
  return number / 2;
}

static SPL::int32 calls() {
  static SPL::int32 count = 0;
  return ++count;
}

}  // namespace kit
