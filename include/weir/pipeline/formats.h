#pragma once

// What `Job::read` and `Stream::write` take: a path and a format. "-" is standard input or output.

#include <functional>
#include <memory>
#include <string>

#include "weir/io/csv_reader.h"
#include "weir/io/csv_writer.h"
#include "weir/io/detail/file_input.h"
#include "weir/io/file_sink.h"
#include "weir/io/json_reader.h"
#include "weir/io/log_reader.h"
#include "weir/io/schema.h"

namespace weir {

/// Files of tuples of type `T`. The pattern may be a glob. `csv`, `jsonLines` and `logLines` make
/// one, and its members are not for users.
template <class T>
struct FilesOf {
  std::string pattern;
  ReadFormat format;
  /// An empty file is then an error, unless another of the glob has something in it.
  bool hasHeader = false;
};

namespace detail {
ReadFormat csvFormat(Schema schema, CsvReadOptions options);
ReadFormat jsonFormat(Schema schema, JsonReadOptions options);
ReadFormat logFormat(const Schema& schema, const LogReadOptions& options);
}  // namespace detail

/// CSV files to read. `T` needs a `WEIR_FIELDS` list.
template <class T>
FilesOf<T> csv(std::string pattern, CsvReadOptions options = {}) {
  const bool hasHeader = options.header;
  return {std::move(pattern), detail::csvFormat(schemaOf<T>(), std::move(options)), hasHeader};
}

/// JSON files to read, likewise.
template <class T>
FilesOf<T> jsonLines(std::string pattern, JsonReadOptions options = {}) {
  return {std::move(pattern), detail::jsonFormat(schemaOf<T>(), std::move(options))};
}

/// Logs to read, likewise.
template <class T>
FilesOf<T> logLines(std::string pattern, const LogReadOptions& options) {
  return {std::move(pattern), detail::logFormat(schemaOf<T>(), options)};
}

/// A file to write, as CSV or JSON Lines.
OutputFile csv(std::string path, CsvWriteOptions options = {});
OutputFile jsonLines(std::string path);

}  // namespace weir
