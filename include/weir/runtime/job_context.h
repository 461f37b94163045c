#pragma once

#include <functional>
#include <memory>
#include <string>
#include <typeindex>

#include "weir/runtime/operator_model.h"

namespace weir {

/// Something that the operators of one job share, and that outlasts them all.
class JobResource {
 public:
  virtual ~JobResource() = default;

  /// Once every operator has been closed. An exception makes the job fail.
  virtual void conclude(bool succeeded) = 0;
};

/// An operator's view of the run that it is part of. Any thread may use it.
class JobContext {
 public:
  /// The first of the kinds that any of its sources is.
  virtual InputKind inputKind() const = 0;
  virtual bool hasStateDirectory() const = 0;
  /// Whether a later run can go on from this one.
  virtual bool keepsState() const = 0;
  /// Whether this one has gone on from a checkpoint.
  virtual bool resumed() const = 0;
  virtual bool hasFailed() = 0;

  /// Adds a line to the job's report. A replay may give a warning again, so each counts once.
  virtual void warn(const std::string& message) = 0;

  /// The job's one `Resource`, which is made from this context at its first use.
  template <class Resource>
  Resource& resource() {
    return static_cast<Resource&>(
        resourceOf(typeid(Resource), [this] { return std::make_unique<Resource>(*this); }));
  }

 protected:
  ~JobContext() = default;

 private:
  virtual JobResource& resourceOf(std::type_index type,
                                  const std::function<std::unique_ptr<JobResource>()>& make) = 0;
};

}  // namespace weir
