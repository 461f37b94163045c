#include "compiler/check/expansion.h"

#include <algorithm>
#include <set>

#include "compiler/check/annotations.h"
#include "compiler/check/callee.h"
#include "compiler/check/types.h"

namespace weir::compiler {
namespace {

/// What a composite's annotations hand down to the operators within it.
struct Inherited {
  std::optional<std::size_t> parallel;
  std::string catches = "none";
  ExpressionPtr checkpointPeriod;
};

/// An annotated composite or operator, and the invocations that it has become.
struct Marked {
  Annotations annotations;
  std::size_t begin = 0, end = 0;
  Instance* instance = nullptr;
};

class Expander {
 public:
  Expander(Environment& environment, Expansion& expansion)
      : environment_(environment), program_(environment.program), expansion_(expansion) {}

  void run(const Definition& main) {
    Instance& instance = expansion_.instances.emplace_back(Instance{main.composite, main.file});
    bindArguments(instance, {}, main.composite->name, Scope::of(environment_, instance));
    expandComposite(instance, {}, {});
    for (std::size_t index = 0; index < program_.invocations.size(); ++index) connect(index);
    // Inner ones come first, and win.
    for (const Marked& marked : marked_) {
      markStarts(marked);
      markEventTime(marked);
    }
    spreadEventTime();
  }

 private:
  void declareStreams(Instance& instance, const Scope& scope) {
    const syntax::Composite& composite = *instance.composite;
    const auto declare = [&](const syntax::Name& name, const syntax::Invoke* producer,
                             std::size_t port) {
      if (instance.streams.try_emplace(name.text, Instance::Stream{producer, port}).second) return;
      scope.error(name.position, "there is already a stream " + quote(name.text),
                  "rename one of them");
      expansion_.isWhole = false;
    };
    for (std::size_t port = 0; port < composite.inputs.size(); ++port)
      declare(composite.inputs[port].name(), nullptr, port);
    std::set<std::string> names;
    for (const syntax::Invoke& invoke : composite.graph) {
      const bool repeats = !names.insert(invoke.name.text).second;
      if (repeats &&
          (invoke.outputs.empty() || invoke.name.text != invoke.outputs[0].streams[0].text ||
           !instance.streams.contains(invoke.name.text))) {
        scope.error(invoke.name.position, "there is already an operator " + quote(invoke.name.text),
                    "rename one of them");
        expansion_.isWhole = false;
      }
      for (std::size_t port = 0; port < invoke.outputs.size(); ++port)
        declare(invoke.outputs[port].streams[0], &invoke, port);
    }
  }

  /// What the composite declares of its ports, and what its caller does, must both hold within it.
  void checkPorts(Instance& instance, const Scope& scope) {
    const auto compare = [&](const Type* declared, const syntax::Name& stream,
                             const Position& position) {
      const Type* actual = streamType(stream, scope);
      if (declared == actual || declared->is(Type::Kind::Error) || actual->is(Type::Kind::Error))
        return;
      scope.error(position, "this is declared as " + declared->text + ", but the stream " +
                                quote(stream.text) + " of " + quote(instance.composite->name.text) +
                                " carries " + actual->text);
    };
    for (const auto* ports : {&instance.composite->inputs, &instance.composite->outputs}) {
      for (std::size_t i = 0; i < ports->size(); ++i) {
        const syntax::Port& port = (*ports)[i];
        const bool isOutput = ports == &instance.composite->outputs;
        const auto stream = instance.streams.find(port.name().text);
        if (isOutput && (stream == instance.streams.end() || stream->second.producer == nullptr)) {
          scope.error(port.name().position, "no operator of the composite produces its output " +
                                                quote(port.name().text));
          expansion_.isWhole = false;
          continue;
        }
        if (port.type) compare(resolveType(*port.type, scope), port.name(), port.name().position);
        if (!isOutput) continue;
        const syntax::Name& outer = instance.invoke->outputs[i].streams[0];
        compare(streamType(outer, Scope::of(environment_, *instance.parent)), port.name(),
                outer.position);
      }
    }
  }

  static Inherited inherit(Inherited inherited, const Annotations& annotations) {
    inherited.catches = annotations.catches.value_or(inherited.catches);
    if (annotations.checkpointPeriod) inherited.checkpointPeriod = annotations.checkpointPeriod;
    return inherited;
  }

  void expandComposite(Instance& instance, Annotations annotations, const Inherited& outer) {
    const Scope scope = Scope::of(environment_, instance);
    declareStreams(instance, scope);
    checkPorts(instance, scope);
    readAnnotations(instance.composite->annotations, scope, annotations);
    readConfigs(instance.composite->configs, scope, annotations);
    if (instance.parent == nullptr) program_.traceLevel = annotations.traceLevel;
    const std::size_t begin = program_.invocations.size();
    for (const syntax::Invoke& invoke : instance.composite->graph)
      expandInvoke(instance, invoke, inherit(outer, annotations));
    marked_.push_back({std::move(annotations), begin, program_.invocations.size(), &instance});
  }

  void expandInvoke(Instance& instance, const syntax::Invoke& invoke, Inherited inherited) {
    const Step step(environment_, invoke.callee.position);
    const Scope scope = Scope::of(environment_, instance, &invoke);
    Annotations annotations;
    readAnnotations(invoke.annotations, scope, annotations);
    readConfigs(invoke.configs, scope, annotations);
    const std::string name = instance.prefix + invoke.name.text;
    if (annotations.width) {
      program_.parallelRegions.push_back({name, inherited.parallel, annotations.width});
      inherited.parallel = program_.parallelRegions.size() - 1;
      for (std::size_t port = 0; port < annotations.entrances.size(); ++port) {
        annotations.entrances[port].region = *inherited.parallel;
        annotations.entrances[port].port = port;
      }
    } else {
      annotations.entrances.clear();
    }

    const Callee callee = findCallee(invoke, scope);
    const auto eachOutput = [&](const auto& visit) {
      for (const syntax::Port& port : invoke.outputs) {
        Instance::Stream& stream = instance.streams.at(port.streams[0].text);
        if (stream.producer == &invoke) visit(stream);
      }
    };
    if (callee.spec != nullptr) {
      eachOutput(
          [&](Instance::Stream& stream) { stream.invocation = program_.invocations.size(); });
      return addInvocation(name, *callee.spec, std::move(annotations), inherited, scope);
    }
    for (const syntax::Port& port : invoke.inputs) inputType(port, scope);
    if (callee.definition.composite == nullptr) {
      expansion_.isWhole = false;
      return;
    }
    Instance& child = expansion_.instances.emplace_back(Instance{
        callee.definition.composite, callee.definition.file, &instance, &invoke, name + '.'});
    child.entrances = annotations.entrances;
    eachOutput([&](Instance::Stream& stream) { stream.child = &child; });
    bindArguments(child, invoke.parameters, invoke.callee, scope);
    expandComposite(child, std::move(annotations), inherited);
  }

  void addInvocation(const std::string& name, const OperatorSpec& spec, Annotations annotations,
                     Inherited inherited, const Scope& scope) {
    constexpr std::size_t invocationsMax = 5000;
    const syntax::Invoke& invoke = *scope.invoke;
    if (program_.invocations.size() == invocationsMax) {
      scope.error(invoke.callee.position, "the program expands to more than 5000 operators",
                  "use @parallel in place of copies");
      throw Abandoned{};
    }
    inherited = inherit(std::move(inherited), annotations);
    Invocation invocation{name, invoke.callee.position, &spec};
    invocation.catches = inherited.catches;
    invocation.checkpointPeriod = inherited.checkpointPeriod;
    invocation.parallel = inherited.parallel;
    for (const syntax::Port& port : invoke.inputs) {
      invocation.inputs.push_back(
          {port.name().text, port.streams[0].position, inputType(port, scope)});
    }
    for (const syntax::Port& port : invoke.outputs) {
      invocation.outputs.push_back(
          {port.name().text, port.streams[0].position, streamType(port.streams[0], scope)});
    }
    for (const std::size_t port : annotations.threadedPorts)
      invocation.inputs[port].threaded = true;
    const std::size_t index = program_.invocations.size();
    program_.invocations.push_back(std::move(invocation));
    expansion_.origins.push_back({scope.instance, &invoke, annotations.entrances});
    marked_.push_back({std::move(annotations), index, index + 1});
  }

  /// The operators that produce a stream, each with the parallel regions that it enters on its way.
  std::vector<Connection> producersOf(const Instance& instance, const syntax::Name& name) {
    const Step step(environment_, name.position);
    const auto found = instance.streams.find(name.text);
    if (found == instance.streams.end()) return {};
    const Instance::Stream& stream = found->second;
    if (stream.invocation) return {{{*stream.invocation, stream.port}}};
    if (stream.producer == nullptr)
      return producersOf(*instance.parent, *instance.invoke, stream.port, instance.entrances);
    if (stream.child == nullptr) return {};
    const syntax::Name& inner = stream.child->composite->outputs[stream.port].name();
    const auto produced = stream.child->streams.find(inner.text);
    if (produced == stream.child->streams.end() || produced->second.producer == nullptr) return {};
    return producersOf(*stream.child, inner);
  }

  std::vector<Connection> producersOf(const Instance& instance, const syntax::Invoke& invoke,
                                      std::size_t port, const std::vector<Routing>& entrances) {
    std::vector<Connection> all;
    for (const syntax::Name& stream : invoke.inputs[port].streams) {
      for (Connection& connection : producersOf(instance, stream)) {
        if (!entrances.empty()) connection.enters.push_back(entrances[port]);
        all.push_back(std::move(connection));
      }
    }
    return all;
  }

  void connect(std::size_t index) {
    const Expansion::Origin& origin = expansion_.origins[index];
    for (std::size_t port = 0; port < origin.invoke->inputs.size(); ++port) {
      std::vector<Connection> connections =
          producersOf(*origin.instance, *origin.invoke, port, origin.entrances);
      if (connections.empty()) expansion_.isWhole = false;
      std::set<Endpoint> seen;
      for (Connection& connection : connections) {
        connection.to = {index, port};
        if (seen.insert(connection.from).second) {
          program_.connections.push_back(std::move(connection));
        } else {
          environment_.diagnostics.error(program_.invocations[index].inputs[port].position,
                                         "this port is given the same stream twice",
                                         "list it once");
        }
      }
    }
  }

  /// On a composite, an annotation marks the operators that nothing else within it feeds.
  void markStarts(const Marked& marked) {
    const Annotations& annotations = marked.annotations;
    if (!annotations.consistent && !annotations.autonomous) return;
    const auto within = [&](const Endpoint& end) {
      return end.invocation >= marked.begin && end.invocation < marked.end;
    };
    std::set<std::size_t> fed;
    for (const Connection& connection : program_.connections) {
      if (marked.instance != nullptr && within(connection.from) && within(connection.to))
        fed.insert(connection.to.invocation);
    }
    for (std::size_t index = marked.begin; index < marked.end; ++index) {
      Invocation& invocation = program_.invocations[index];
      const bool isIdle = invocation.spec->name == "JobControlPlane";
      if (fed.contains(index) || isIdle || invocation.consistent || invocation.autonomous) continue;
      invocation.consistent = annotations.consistent;
      invocation.autonomous = annotations.autonomous;
    }
  }

  /// On a composite, it marks the producers of its outputs.
  void markEventTime(const Marked& marked) {
    const auto& annotation = marked.annotations.eventTime;
    if (!annotation) return;
    std::vector<std::size_t> producers;
    if (marked.instance == nullptr) {
      producers.push_back(marked.begin);
    } else {
      for (const syntax::Port& port : marked.instance->composite->outputs) {
        for (const Connection& each : producersOf(*marked.instance, port.name()))
          producers.push_back(each.from.invocation);
      }
    }
    const Position& position = marked.annotations.eventTimePosition;
    std::vector<std::string> names;
    bool found = false;
    for (const std::size_t index : producers) {
      Invocation& invocation = program_.invocations[index];
      for (const OutputPort& output : invocation.outputs) {
        names.insert(names.end(), output.type->names.begin(), output.type->names.end());
        const auto attribute = output.type->indexOf(annotation->attribute);
        found |= attribute || output.type->is(Type::Kind::Error);
        if (!attribute || canBeEventTime(*output.type->parts[*attribute])) continue;
        environment_.diagnostics.error(
            position, "event time must be a timestamp, int64 or uint64, but this is " +
                          output.type->parts[*attribute]->text);
      }
      if (!invocation.eventTime) invocation.eventTime = annotation;
    }
    if (found) return;
    expansion_.isWhole = false;
    environment_.diagnostics.error(
        position, "no output of this operator has an attribute " + quote(annotation->attribute),
        didYouMean(annotation->attribute, names));
  }

  void spreadEventTime() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Connection& connection : program_.connections) {
        const Invocation& from = program_.invocations[connection.from.invocation];
        auto& inherited = program_.invocations[connection.to.invocation].inputEventTime;
        if (inherited || (!from.eventTime && !from.inputEventTime)) continue;
        inherited = from.eventTime ? from.eventTime : from.inputEventTime;
        changed = true;
      }
    }
  }

  Environment& environment_;
  Program& program_;
  Expansion& expansion_;
  std::vector<Marked> marked_;
};

}  // namespace

void expand(const Definition& main, Environment& environment, Expansion& expansion) {
  Expander(environment, expansion).run(main);
}

}  // namespace weir::compiler
