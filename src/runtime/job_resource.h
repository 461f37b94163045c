#pragma once

namespace weir::detail {

/// Something that the operators of one job share, and that outlasts them all.
class JobResource {
 public:
  virtual ~JobResource() = default;

  /// Once every operator has been closed. An exception makes the job fail.
  virtual void conclude(bool succeeded) = 0;
};

}  // namespace weir::detail
