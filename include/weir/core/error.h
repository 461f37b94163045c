#pragma once

#include <stdexcept>

namespace weir {

/// The base of everything that Weir throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The program is wrong: a bad option, a graph that breaks a rule, a call at the wrong time.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The input is wrong. Running the job again would fail the same way.
class DataError : public Error {
 public:
  using Error::Error;
};

/// Saved state is damaged, or is not what its reader expects.
class StateError : public Error {
 public:
  using Error::Error;
};

/// The operating system refused a read or a write.
class IoError : public Error {
 public:
  using Error::Error;
};

}  // namespace weir
