// TCPSource, TCPSink, UDPSource and UDPSink.

#include "compiler/toolkit/live/live.h"

namespace weir::compiler::toolkit::live {
namespace {

bool isTcp(const Invocation& op) { return op.spec->name.starts_with("TCP"); }

Names omittedBy(const Invocation& op) {
  return op.inputs.empty() ? files::assigned(op.outputs[0]) : files::suppressed(op);
}

void checkSocket(const Invocation& op, Diagnostics& diagnostics) {
  if (op.has("name")) {
    return diagnostics.error(op.parameters.at("name").position,
                             "\"name\" needs a cluster's name service",
                             "give an address and a port");
  }
  const bool connects = isTcp(op) ? op.word("role", "") == "client" : !op.inputs.empty();
  for (const char* name : {"address", "port"}) {
    const bool needed = connects || (!isTcp(op) && std::string_view(name) == "port");
    if (needed && !op.has(name))
      diagnostics.error(op.position,
                        "this " + op.spec->name + " needs the parameter " + quote(name));
  }
  if ((op.word("reconnectionPolicy", "") == "BoundedRetry") != op.has("reconnectionBound"))
    diagnostics.error(op.position,
                      "reconnectionPolicy : BoundedRetry and \"reconnectionBound\" go together");
  if (const ExpressionPtr header = op.value("header");
      !isTcp(op) && header && header->integer() != 0) {
    diagnostics.error(op.parameters.at("header").position,
                      "a datagram holds one record, and no header", "remove \"header\"");
  }
  checkNotNegative(
      op, diagnostics,
      {"port", "initDelay", "reconnectionBound", "receiveBufferSize", "sendBufferSize"});
  checkFormat(op, diagnostics, omittedBy(op));
}

void emitSocket(const Invocation& op, OperatorCode& code) {
  const bool reads = op.inputs.empty();
  code.line(isTcp(op) ? "weir::TcpOptions socket;" : "weir::UdpOptions socket;");
  const Options options(op, code, "socket");
  const bool namesAddress = op.has(isTcp(op) || !reads ? "address" : "bindAddress");
  if (!namesAddress) {
    const std::string sender = op.has("address") ? code.value(op.value("address")) : "{}";
    options.set("address", "cx.listenAddress(" + sender + ')');
  }
  options.setValue(isTcp(op) || !reads ? "address" : "sender", "address");
  options.setValue("address", "bindAddress");
  const ExpressionPtr port = op.value("port");
  options.set("port", !port                    ? "\"0\""
                      : port->type->isString() ? code.value(port)
                                               : "std::to_string(" + code.value(port) + ')');
  options.setWord("role", "SocketRole", "role");
  if (op.word("reconnectionPolicy", "") == "NoRetry") options.set("connections", "1");
  options.setCount("connections", "reconnectionBound");
  options.setCount("bufferBytes", reads ? "receiveBufferSize" : "sendBufferSize");
  options.setSeconds("initDelay", "initDelay");
  options.setValue("checksPeer", "detectDisconnectsBeforeSends");
  options.setValue("timeToLive", "timeToLive");
  emitFormat(op, code, omittedBy(op));
  const std::string end = std::string(reads ? "weir::from" : "weir::to") +
                          (isTcp(op) ? "Tcp" : "Udp") + "(socket, format)";
  reads ? addLiveSource(op, code, end)
        : code.add(classOf("LiveSink", {code.type(op.inputs[0].type)}), {end});
}

OperatorSpec socketSpec(const std::string& name, Parameters parameters) {
  const bool tcp = name.starts_with("TCP"), reads = name.ends_with("Source");
  parameters.insert(parameters.end(), {{"address", "rstring"},
                                       {"port", std::string("rstring | ") + anyCount},
                                       {"name", "rstring"},
                                       {reads ? "receiveBufferSize" : "sendBufferSize", anyCount}});
  if (tcp) {
    ParameterSpec role = oneOf("role", {"client", "server"});
    role.required = true;
    parameters.insert(parameters.end(),
                      {role,
                       oneOf("reconnectionPolicy", {"NoRetry", "InfiniteRetry", "BoundedRetry"}),
                       {"reconnectionBound", anyCount}});
  }
  OperatorSpec spec{.space = "spl.adapter", .name = name, .check = checkSocket, .emit = emitSocket};
  if (!reads) {
    spec.inputs = {1, 1};
    spec.parameters = withSinkFormats(std::move(parameters));
    spec.model = [tcp](const Invocation&) {
      return OperatorModel{.inputs = {{.pushesBack = tcp}}};
    };
    spec.ignoresMarkers = [](const Invocation& op) { return !op.has("writePunctuations"); };
    return spec;
  }
  parameters.push_back({"initDelay", "float64"});
  spec.outputs = {1, 2};
  spec.parameters = withSourceFormats(std::move(parameters));
  spec.assignments = {Assignments::Partial, Assignments::None};
  spec.outputFunctions =
      "rstring RemoteIP(); uint32 RemotePort(); uint32 LocalPort(); uint32 ServerPort(); "
      "int64 TupleNumber(); <any T> T AsIs(T value);";
  spec.model = [](const Invocation&) {
    return OperatorModel{.outputs = {{.punctuation = OutputPunctuation::Generating}}};
  };
  return spec;
}

}  // namespace

void addSockets(Specs& specs) {
  specs.push_back(socketSpec("TCPSource", {}));
  // Nothing is buffered and a failed send is repeated, so the last three ask for what holds anyway.
  specs.push_back(socketSpec(
      "TCPSink", {flag("detectDisconnectsBeforeSends"), withRole(Role::Inert, {"flush", anyCount}),
                  withRole(Role::Inert, flag("flushOnPunctuation")),
                  withRole(Role::Inert, flag("retryFailedSends"))}));
  specs.push_back(socketSpec("UDPSource", {{"bindAddress", "rstring"}}));
  specs.push_back(socketSpec("UDPSink", {{"timeToLive", "uint8"}}));
}

}  // namespace weir::compiler::toolkit::live
