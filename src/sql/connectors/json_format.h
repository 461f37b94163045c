#pragma once

#include "sql/connectors/format.h"

namespace weir::sql {

/// The format `json`, and the base of those that wrap their rows in JSON.
class JsonFormat : public Format {
 public:
  explicit JsonFormat(const Payload& payload);

  RecordFormat records(const Schema& record) const override;
  ReadFormat files(const Schema& record) const override;

 protected:
  JsonReadOptions options_;

 private:
  JsonReadOptions optionsOf(const Schema& record) const;
};

}  // namespace weir::sql
