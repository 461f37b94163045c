#pragma once

#include <gtest/gtest.h>

#include <string>

namespace weir::test {

/// The message of the `Expected` that `action` throws. Fails the test if it throws nothing.
template <class Expected, class Action>
std::string messageOf(Action&& action) {
  try {
    action();
  } catch (const Expected& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

}  // namespace weir::test
