// KafkaConsumer and KafkaProducer, with the parameters of IBM's toolkit.

#include <span>

#include "compiler/toolkit/live/live.h"

namespace weir::compiler::toolkit::live {
namespace {

/// A part of a message that an attribute may stand for.
struct Part {
  /// In `KafkaMembers`; and the attribute that stands for it unasked, if there is no format.
  const char *member, *attribute;
  const char *consumerParameter, *producerParameter;
  const char* types;
};

constexpr const char* rawTypes = "rstring | ustring | blob | int32 | int64 | float32 | float64";

constexpr Part parts[] = {
    {"message", "message", "outputMessageAttributeName", "messageAttribute", rawTypes},
    {"key", "key", "outputKeyAttributeName", "keyAttribute", rawTypes},
    {"timestamp", "messageTimestamp", "outputTimestampAttributeName", "timestampAttribute",
     "int64 | timestamp"},
    {"headers", "headers", "outputHeadersAttributeName", "headersAttribute",
     "map<rstring, rstring> | map<rstring, blob>"},
    {"topic", "topic", "outputTopicAttributeName", "topicAttribute", "rstring | ustring"},
    {"partition", "partition", "outputPartitionAttributeName", "partitionAttribute", "int32"},
    {"offset", "offset", "outputOffsetAttributeName", nullptr, "int64"}};

bool consumes(const Invocation& op) { return op.inputs.empty(); }
const Type& tupleOf(const Invocation& op) {
  return *(consumes(op) ? op.outputs[0].type : op.inputs[0].type);
}

ExpressionPtr parameterFor(const Invocation& op, const Part& part) {
  const char* name = consumes(op) ? part.consumerParameter : part.producerParameter;
  return name == nullptr ? nullptr : op.value(name);
}

bool suits(const Type* type, const Part& part) {
  if (part.types == rawTypes && type->is(Type::Kind::Optional)) type = type->parts[0];
  const std::string text = type->isString() && type->bound > 0 ? "rstring" : type->text;
  return (" | " + std::string(part.types) + " | ").find(" | " + text + " | ") != std::string::npos;
}

/// Empty if there is none.
std::string attributeFor(const Invocation& op, const Part& part) {
  if (!consumes(op) && (part.producerParameter == nullptr ||
                        (std::string_view(part.member) == "topic" && op.has("topic"))))
    return {};
  if (const ExpressionPtr given = parameterFor(op, part))
    return consumes(op) ? *given->string() : given->text;
  const auto index = tupleOf(op).indexOf(part.attribute);
  if (formatOf(op) != "bytes" || !index) return {};
  // IBM's toolkit has no headers, so its programs may use that name for anything.
  const bool isOther =
      std::string_view(part.member) == "headers" && !suits(tupleOf(op).parts[*index], part);
  return isOther ? "" : part.attribute;
}

Names omittedFromRecords(const Invocation& op) {
  Names names = consumes(op) ? Names() : files::suppressed(op);
  for (const Part& part : parts) {
    const std::string name = attributeFor(op, part);
    if (!name.empty() && (consumes(op) || std::string_view(part.member) == "headers"))
      names.push_back(name);
  }
  return names;
}

void checkPart(const Invocation& op, const Part& part, Diagnostics& diagnostics) {
  const std::string name = attributeFor(op, part);
  if (name.empty()) return;
  const ExpressionPtr given = parameterFor(op, part);
  const Position position = given ? given->position : op.position;
  const auto index = tupleOf(op).indexOf(name);
  if (!index || (given && !consumes(op) && given->operands[0]->kind != Expression::Kind::Input))
    return diagnostics.error(position, "the stream has no attribute " + quote(name));
  const Type* type = tupleOf(op).parts[*index];
  if (suits(type, part)) return;
  diagnostics.error(
      position, quote(name) + " stands for the " + part.member + ", so it cannot be " + type->text,
      std::string("make it one of ") + part.types);
}

void checkStart(const Invocation& op, Diagnostics& diagnostics) {
  checkExclusive(op, diagnostics, {"startPosition", "startPositionStr"});
  const std::string start = op.word("startPosition", "");
  for (const auto& [name, position] : {std::pair("startTime", "Time"), {"startOffset", "Offset"}}) {
    if (!op.has(name) || start == position || op.has("startPositionStr")) continue;
    diagnostics.error(op.parameters.at(name).position,
                      quote(name) + " needs startPosition : " + position);
  }
  if (start == "Time" && !op.has("startTime"))
    diagnostics.error(op.position, "startPosition : Time needs \"startTime\"");
  if (start == "Offset" &&
      (!op.has("startOffset") || op.values("startOffset").size() != op.values("partition").size()))
    diagnostics.error(op.position,
                      R"(startPosition : Offset needs "partition", and a "startOffset" for each)");
}

void checkTriggerCount(const Invocation& op, Diagnostics& diagnostics) {
  if (!op.has("triggerCount") || (op.consistent && op.consistent->operatorDriven)) return;
  diagnostics.error(op.parameters.at("triggerCount").position,
                    "\"triggerCount\" is only for the start of an operator-driven region",
                    "remove it, or add @consistent(trigger = operatorDriven)");
}

void checkKafka(const Invocation& op, Diagnostics& diagnostics) {
  for (const Part& part : parts) checkPart(op, part, diagnostics);
  const bool isRaw = formatOf(op) == "bytes";
  if (isRaw && attributeFor(op, parts[0]).empty()) {
    diagnostics.error(op.position, "the stream has no attribute \"message\"",
                      "add one, or have the message hold all attributes, as with format : json;");
  } else if (!isRaw && parameterFor(op, parts[0])) {
    diagnostics.error(parameterFor(op, parts[0])->position,
                      "with a format, no one attribute is the message");
  }
  if (!op.has("brokers") && !op.has("propertiesFile") && !op.has("properties")) {
    diagnostics.error(op.position, op.spec->name + R"( needs "brokers" or "propertiesFile")",
                      "add param brokers : \"localhost:9092\";");
  }
  if (!op.has("topic") && attributeFor(op, parts[4]).empty())
    diagnostics.error(op.position, op.spec->name + " needs the parameter \"topic\"");
  for (const char* name : {"appConfigName", "userLib"}) {
    if (op.has(name))
      diagnostics.warning(op.parameters.at(name).position, quote(name) + " has no effect in Weir");
  }
  if (consumes(op)) {
    checkStart(op, diagnostics);
    checkTriggerCount(op, diagnostics);
  }
  checkFormat(op, diagnostics, omittedFromRecords(op));
}

void emitKafka(const Invocation& op, OperatorCode& code) {
  code.line(consumes(op) ? "weir::KafkaInput kafka;" : "weir::KafkaOutput kafka;");
  const Options options(op, code, "kafka");
  const auto setAll = [&](const char* member, const char* parameter) {
    for (const ExpressionPtr& value : op.values(parameter))
      code.line(std::string("kafka.") + member + ".push_back(" + code.value(value) + ");");
  };
  options.setValue("brokers", "brokers");
  setAll("topics", "topic");
  if (op.has("propertiesFile"))
    options.set("properties",
                "weir::spl::kafkaProperties(cx, " + code.value(op.value("propertiesFile")) + ')');
  if (op.has("properties"))
    code.line("for (const auto& [name, value] : " + code.value(op.value("properties")) +
              ") kafka.properties[name] = value;");
  options.setValue("properties[\"client.id\"]", "clientId");
  for (const Part& part : std::span(parts).subspan(1))
    options.set(std::string("members.") + part.member, cppString(attributeFor(op, part)));
  emitFormat(op, code, consumes(op) ? Names() : files::suppressed(op), attributeFor(op, parts[0]));
  if (!consumes(op)) {
    options.setValue("markerTopic", "markerTopic");
    return code.add(classOf("LiveSink", {code.type(op.inputs[0].type)}),
                    {"weir::toKafka(kafka, format)"});
  }
  setAll("partitions", "partition");
  setAll("startOffsets", "startOffset");
  for (const char* name : {"groupId", "stopAtEnd", "acceptLoss", "triggerCount"})
    options.setValue(name, name);
  const ExpressionPtr start = op.value("startPositionStr"), time = op.value("startTime");
  code.line("weir::spl::completeKafkaInput(cx, kafka, " +
            join({start ? code.value(start) : cppString(op.word("startPosition", "Default")),
                  time ? code.value(time) : "0"}) +
            ");");
  addLiveSource(op, code, "weir::fromKafka(kafka, format)");
}

Parameters withKafkaParameters(Parameters others, bool forConsumer) {
  others.insert(others.end(),
                {{.name = "topic", .type = "rstring", .required = forConsumer, .most = unlimited},
                 {"brokers", "rstring"},
                 {"propertiesFile", "rstring"},
                 {"properties", "map<rstring, rstring>"},
                 {"clientId", "rstring"},
                 withRole(Role::Inert, {"appConfigName", "rstring"}),
                 {.name = "userLib", .type = "rstring", .most = unlimited, .role = Role::Inert}});
  for (const Part& part : parts) {
    if (forConsumer) others.push_back({part.consumerParameter, "rstring", Mode::Constant});
    if (!forConsumer && part.producerParameter != nullptr)
      others.push_back({part.producerParameter, "", Mode::Attribute});
  }
  Parameters all =
      forConsumer ? withSourceFormats(std::move(others)) : withSinkFormats(std::move(others));
  std::erase_if(all, [](const ParameterSpec& each) {
    return each.name.ends_with("Punctuations") || each.name == "header";
  });
  return all;
}

}  // namespace

void addKafka(Specs& specs) {
  const std::string space = "com.ibm.streamsx.kafka";
  const auto plain = [](const Invocation&) { return OperatorModel(); };
  specs.push_back({.space = space,
                   .name = "KafkaConsumer",
                   .outputs = {1, 2},
                   .parameters = withKafkaParameters(
                       {{.name = "partition", .type = "int32", .most = unlimited},
                        {"groupId", "rstring"},
                        oneOf("startPosition", {"Beginning", "End", "Default", "Time", "Offset"}),
                        {"startPositionStr", "rstring"},
                        {"startTime", "int64"},
                        {.name = "startOffset", .type = "int64", .most = unlimited},
                        {"triggerCount", "int32"},
                        {"stopAtEnd", "boolean"},
                        {"acceptLoss", "boolean"},
                        // These three are about a group that Weir does not join.
                        withRole(Role::Inert, {"commitCount", "int32"}),
                        withRole(Role::Inert, {"commitPeriod", "float64"}),
                        withRole(Role::Inert, {"staticGroupMember", "boolean"})},
                       true),
                   .model = plain,
                   .check = checkKafka,
                   .emit = emitKafka,
                   .needsKafka = true});
  specs.push_back(
      {.space = space,
       .name = "KafkaProducer",
       .inputs = {1, 1},
       .parameters = withKafkaParameters(
           {{"markerTopic", "rstring"},
            // These three ask for no more than holds anyway.
            withRole(Role::Inert, oneOf("consistentRegionPolicy",
                                        {"AtLeastOnce", "NonTransactional", "Transactional"})),
            withRole(Role::Inert, {"guaranteeOrdering", "boolean"}),
            withRole(Role::Inert, {"flush", "int32"})},
           false),
       .model = plain,
       .check = checkKafka,
       .emit = emitKafka,
       .ignoresMarkers = always,
       .needsKafka = true});
}

}  // namespace weir::compiler::toolkit::live
