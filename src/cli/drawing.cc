#include "cli/drawing.h"

#include <array>
#include <optional>
#include <vector>

#include "compiler/operator_spec.h"
#include "compiler/topology.h"
#include "io/text/ascii.h"

namespace weir::cli {
namespace {

using Lines = std::vector<std::string>;

std::string colourOf(std::size_t region) {
  constexpr std::array colours{"#cfe8ff", "#d7f5d0", "#ffe9c7", "#f0d9ff", "#ffd9d9", "#fff7b8"};
  return colours[region % colours.size()];
}

/// A graph in either language.
class Canvas {
 public:
  Canvas(const std::string& title, DrawingFormat format) : dot_(format == DrawingFormat::Dot) {
    text_ = dot_ ? "digraph " + label({title}) + " {\n  rankdir=LR\n  node [shape=box]\n"
                 : "flowchart LR\n";
  }

  /// With no colour, it is not filled.
  void addNode(std::size_t index, const Lines& lines, const std::string& colour,
               const std::string& indent = "  ") {
    text_ += indent + idOf(index);
    if (dot_) {
      text_ += " [label=" + label(lines) +
               (colour.empty() ? "" : " style=filled fillcolor=\"" + colour + '"') + "]\n";
      return;
    }
    text_ += "[" + label(lines) + "]\n";
    if (!colour.empty())
      text_ += indent + "style " + idOf(index) + " fill:" + colour + ",color:#000\n";
  }

  void addEdge(std::size_t from, std::size_t to, const Lines& lines, bool isDashed = false) {
    text_ += "  " + idOf(from);
    if (dot_) {
      text_ +=
          " -> " + idOf(to) + " [label=" + label(lines) + (isDashed ? " style=dashed]\n" : "]\n");
    } else {
      text_ += (isDashed ? " -.->|" : " -->|") + label(lines) + "| " + idOf(to) + "\n";
    }
  }

  std::string finish() const { return dot_ ? text_ + "}\n" : text_; }

 protected:
  /// Both languages read numbered entities, so nothing in a name can be taken for their syntax.
  std::string label(const Lines& lines) const {
    constexpr std::string_view harmless = " _.,:-";
    std::string text;
    for (const std::string& line : lines) {
      if (!text.empty()) text += dot_ ? "\\n" : "<br/>";
      for (const char c : line) {
        const auto code = static_cast<unsigned char>(c);
        const bool plain =
            isLetter(c) || isDigit(c) || code > 127 || harmless.find(c) != std::string_view::npos;
        text += plain ? std::string(1, c) : (dot_ ? "&#" : "#") + std::to_string(code) + ";";
      }
    }
    return '"' + text + '"';
  }

  static std::string idOf(std::size_t invocation) { return "n" + std::to_string(invocation); }

  bool dot_;
  std::string text_;
};

class Drawing : private Canvas {
 public:
  Drawing(const compiler::Program& program, DrawingFormat format)
      : Canvas(program.name, format), program_(program), topology_(compiler::topologyOf(program)) {}

  std::string draw() {
    drawWithin(std::nullopt, "  ");
    for (const compiler::Connection& connection : program_.connections) drawStream(connection);
    return finish();
  }

 private:
  void drawWithin(std::optional<std::size_t> frame, const std::string& indent) {
    for (std::size_t i = 0; i < program_.invocations.size(); ++i) {
      if (program_.invocations[i].parallel == frame) drawOperator(i, indent);
    }
    for (std::size_t i = 0; i < program_.parallelRegions.size(); ++i) {
      const compiler::ParallelRegion& region = program_.parallelRegions[i];
      if (region.parent != frame) continue;
      const std::optional<std::int64_t> width = region.width->integer();
      const std::string title = label({region.name + ": parallel, width " +
                                       (width ? std::to_string(*width) : "set at the start")});
      text_ += indent + "subgraph cluster" + std::to_string(i);
      text_ += dot_ ? " {\n" + indent + "  label=" : "[";
      text_ += title + (dot_ ? "\n" : "]\n");
      drawWithin(i, indent + "  ");
      text_ += indent + (dot_ ? "}\n" : "end\n");
    }
  }

  /// It names the region, whose number only a running job knows.
  const compiler::Invocation& firstStartOf(std::size_t region) const {
    std::size_t index = 0;
    while (topology_.regions[index] != region || !program_.invocations[index].consistent) ++index;
    return program_.invocations[index];
  }

  void drawOperator(std::size_t index, const std::string& indent) {
    const compiler::Invocation& invocation = program_.invocations[index];
    const std::optional<std::size_t> region = topology_.regions[index];
    Lines lines{invocation.name, invocation.spec->name};
    if (invocation.consistent) {
      lines.emplace_back("starts a consistent region");
    } else if (region) {
      lines.push_back("in the region of " + firstStartOf(*region).name);
    }
    if (invocation.autonomous) lines.emplace_back("autonomous");
    if (invocation.eventTime) lines.push_back("event time: " + invocation.eventTime->attribute);

    addNode(index, lines, region ? colourOf(*region) : "", indent);
  }

  void drawStream(const compiler::Connection& connection) {
    const auto [from, to, enters] = connection;
    const compiler::Invocation& consumer = program_.invocations[to.invocation];
    const InputModel& input = topology_.models[to.invocation].inputs[to.port];
    const auto made = topology_.models[from.invocation].outputs[from.port].punctuation;
    const bool expected =
        input.punctuation == InputPunctuation::Expecting ||
        (input.punctuation == InputPunctuation::WindowBound && input.punctuationWindow);

    Lines lines{program_.invocations[from.invocation].outputs[from.port].name};
    lines.push_back(std::string(made == OutputPunctuation::Generating   ? "generating"
                                : made == OutputPunctuation::Preserving ? "preserving"
                                                                        : "free") +
                    (expected ? " to expecting" : " to oblivious"));
    if (consumer.inputs.size() > 1) {
      lines.push_back((input.control ? "control port " : "port ") + std::to_string(to.port));
    }
    for (const compiler::Routing& routing : enters) {
      lines.push_back(routing.broadcast ? "broadcast"
                      : routing.attributes.empty()
                          ? "round robin"
                          : "by " + compiler::listOf(routing.attributes, "and"));
    }
    addEdge(from.invocation, to.invocation, lines, input.control);
  }

  const compiler::Program& program_;
  compiler::Topology topology_;
};

}  // namespace

std::string draw(const compiler::Program& program, DrawingFormat format) {
  return Drawing(program, format).draw();
}

std::string draw(const sql::Plan& plan, const std::string& name, DrawingFormat format) {
  Canvas canvas(name, format);
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    const sql::Step& step = plan.steps[i];
    Lines lines{step.name, step.detail, step.describeState()};
    std::erase(lines, "");
    canvas.addNode(i, lines, step.state == sql::Step::State::None ? "" : colourOf(0));
    for (const std::size_t input : step.inputs)
      canvas.addEdge(input, i, {plan.steps[input].changes ? "changes" : "rows"});
  }
  return canvas.finish();
}

}  // namespace weir::cli
