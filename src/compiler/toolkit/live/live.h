#pragma once

// What the specs of the socket and Kafka operators share: their formats.

#include <string>
#include <vector>

#include "compiler/toolkit/files/files.h"

namespace weir::compiler::toolkit::live {

using files::Options;
using Names = std::vector<std::string>;
using Parameters = std::vector<ParameterSpec>;

void addSockets(Specs& specs);
void addKafka(Specs& specs);

/// `others`, and the parameters of every format that a source or a sink may have.
Parameters withSourceFormats(Parameters others);
Parameters withSinkFormats(Parameters others);

/// What `format` means here: "bytes", "json", "rfcCsv", or one of SPL's five.
std::string formatOf(const Invocation& op);

/// `omitted` are the attributes that records do not hold.
void checkFormat(const Invocation& op, Diagnostics& diagnostics, const Names& omitted);

/// Declares the `weir::RecordFormat` called `format`. `message` is the attribute of "bytes".
void emitFormat(const Invocation& op, OperatorCode& code, const Names& omitted,
                const std::string& message = {});

/// Adds the `LiveSource` of `origin`, with the invocation's assignments, bounds and bad rows.
void addLiveSource(const Invocation& op, OperatorCode& code, const std::string& origin);

}  // namespace weir::compiler::toolkit::live
