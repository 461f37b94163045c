#include "native/plan.h"

#include <array>
#include <filesystem>

#include "native/deployment.h"
#include "native/fields.h"
#include "weir/io/file_sink.h"

namespace weir::flink {
namespace {

using Options = detail::TopicEnd::Options;

void putEntry(std::string& plan, const Options& common, const Options& own = {}) {
  std::string entry;
  for (const Options* options : {&common, &own}) {
    for (const auto& [name, value] : *options) {
      putText(entry, name);
      putText(entry, value);
    }
  }
  putText(plan, entry);
}

void putSection(std::string& plan, const Section& section, const detail::Node& head,
                const std::vector<std::string>& files) {
  constexpr std::array kinds{"whole", "files", "topics", "keyed", "single"};
  Options own;
  if (const auto* topics = head.op().connector().topicSource) own = topics->options();
  if (section.entry) {
    own.emplace_back("entry", std::to_string(*section.entry));
    own.emplace_back("timed", head.inputs[0].timed ? "true" : "false");
  }
  for (const std::string& file : files) own.emplace_back("file", file);
  putEntry(plan,
           {{"role", "section"},
            {"name", head.name},
            {"kind", kinds.at(static_cast<std::size_t>(section.kind))}},
           own);
}

void putExit(std::string& plan, const Exit& exit, const detail::Node& to, const Builder& builder,
             bool checking) {
  Options own;
  const char* kind = "shuffle";
  if (const auto* topics = to.op().connector().topicSink) {
    kind = "topics";
    own = topics->options();
  } else if (const auto file = plainFileOf(to)) {
    kind = "file";
    const std::string path = builder.resolve(file->path);
    if (std::error_code ignored; !checking && std::filesystem::is_regular_file(path, ignored))
      throw UsageError(path + " is a file, but on Flink \"" + to.name + "\" writes a folder");
    own = {{"path", path}, {"header", ""}};
    file->writer->appendHeader(own.back().second);
  }
  putEntry(plan,
           {{"role", "exit"},
            {"name", to.name},
            {"kind", kind},
            {"section", std::to_string(exit.section)}},
           own);
}

}  // namespace

std::string planOf(const Builder& builder, bool checking) {
  const Blueprint graph(builder);
  const Deployment deployment = deploymentOf(graph);
  std::string plan;
  for (const Section& section : deployment.sections) {
    putSection(plan, section, graph[section.nodes.front()],
               checking || section.pattern.empty() ? std::vector<std::string>()
                                                   : builder.findFiles(section.pattern));
  }
  for (const Exit& exit : deployment.exits)
    putExit(plan, exit, graph[exit.node], builder, checking);
  for (const std::string& text : deployment.warnings)
    putEntry(plan, {{"role", "warning"}, {"text", text}});
  return plan;
}

}  // namespace weir::flink
