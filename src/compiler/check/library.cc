#include "compiler/check/library.h"

#include <algorithm>

#include "compiler/native/models.h"
#include "compiler/syntax/parse.h"
#include "compiler/toolkit/toolkit.h"

namespace weir::compiler {
namespace {

constexpr const char* systemTypes = R"(namespace spl;
composite Sys {
  type
    static Punctuation = enum { WindowMarker, FinalMarker };
    static Kind = enum { Gauge, Counter, Time };
    static LogLevel = enum { error, info, debug, trace };
    static CongestionPolicy = enum { Wait, DropFirst, DropLast };
    static PoolSharingMode = enum { Shared, Exclusive };
    static Resolution = enum { Milliseconds, Microseconds, Nanoseconds };
    static PaneTiming = enum { paneEarly, paneOnComplete, paneLate };
    static PartitionEvictionKind = enum { PartitionAge, PartitionCount, TupleCount };
    static PartitionEvictionSelection = enum { LRU };
    static TimestampFormat = enum {
      YYYYMMDDhhmmss, YYYY_MM_DD_hh_mm_ss, MM_DD_YYYY_hh_mm_ss, DD_MM_YYYY_hh_mm_ss,
      YYYY_MM_DD_hh_mm_ss_mmm, MM_DD_YYYY_hh_mm_ss_mmm, DD_MM_YYYY_hh_mm_ss_mmm };
    static tm = int32 sec, int32 min, int32 hour, int32 mday, int32 mon, int32 year, int32 wday,
      int32 yday, int32 isdst, int32 gmtoff, rstring zone;
    static OperatorInputPortMetricName = enum {
      nTuplesProcessed, nTuplesDropped, nTuplesQueued, nWindowPunctsProcessed,
      nFinalPunctsProcessed, nWindowPunctsQueued, nFinalPunctsQueued, queueSize, maxItemsQueued,
      recentMaxItemsQueued, recentMaxItemsQueuedInterval, nEnqueueWaits };
    static OperatorOutputPortMetricName = enum {
      nTuplesSubmitted, nWindowPunctsSubmitted, nFinalPunctsSubmitted };
}
composite Log { type static Level = enum { error, warn, info }; }
composite Trace { type static Level = enum { error, warn, info, debug, trace }; }
)";

constexpr const char* weirTypes = R"(namespace weir;
type Change = enum { insert, retract, update, delete };
type Upsert = enum { upsert, delete };
)";

constexpr const char* kafkaTypes = R"(namespace com.ibm.streamsx.kafka;
composite MessageType {
  type
    static StringMessage = rstring message, rstring key;
    static BlobMessage = blob message, rstring key;
    static TopicPartition = rstring topic, int32 partition;
    static ConsumerMessageMetadata = TopicPartition, tuple<int64 offset, int64 messageTimestamp>;
}
)";

const std::deque<syntax::File>& standardFiles() {
  static const struct Parsed {
    Parsed() {
      files.push_back(syntax::parse(sources.emplace_back(Source{"<spl>", systemTypes})));
      for (const auto& [name, prototypes] : toolkit::builtinFunctions()) {
        const std::string space(name);
        const Source& source =
            sources.emplace_back(Source{'<' + space + '>', std::string(prototypes)});
        files.push_back(syntax::parsePrototypes(source, space));
      }
      files.push_back(syntax::parse(sources.emplace_back(Source{"<kafka>", kafkaTypes})));
      files.push_back(syntax::parse(sources.emplace_back(Source{"<weir>", weirTypes})));
    }
    std::deque<Source> sources;
    std::deque<syntax::File> files;
  } parsed;
  return parsed.files;
}

bool isOf(Category category, const Definition& definition) {
  if (category == Category::Composite) return definition.composite != nullptr;
  return category == Category::Type ? definition.type != nullptr : definition.function != nullptr;
}

}  // namespace

const syntax::Name& Definition::name() const {
  return composite ? composite->name : type ? type->name : function->name;
}

Library::Library(std::deque<Source>& sources, const std::vector<ModelFile>& models,
                 Diagnostics& diagnostics)
    : diagnostics_(diagnostics) {
  for (const syntax::File& file : standardFiles()) add(file);
  for (const Source& source : sources) add(files_.emplace_back(syntax::parse(source)));
  for (const ModelFile& model : models) {
    if (model.name.empty()) addNativeFunctions(model, sources);
  }
}

void Library::addNativeFunctions(const ModelFile& model, std::deque<Source>& sources) {
  for (auto& [source, native, isNamed] : readFunctionModel(model, diagnostics_)) {
    const syntax::File& file = prototypes_.emplace_back(
        syntax::parsePrototypes(sources.emplace_back(std::move(source)), model.space));
    const syntax::Function& function = file.functions.front();
    if (!isNamed) native.cppName += function.name.text;
    definitions_.emplace(function.name.text,
                         Definition{.file = &file,
                                    .function = &function,
                                    .native = std::make_shared<const NativeFunction>(native)});
  }
}

const syntax::File& Library::system() { return standardFiles().front(); }

void Library::add(const syntax::File& file) {
  const auto enter = [&](const Definition& entry) {
    definitions_.emplace(entry.name().text, entry);
  };
  for (const auto& composite : file.composites) enter({.file = &file, .composite = &composite});
  for (const auto& type : file.types) enter({.file = &file, .type = &type});
  for (const auto& function : file.functions) enter({.file = &file, .function = &function});
}

std::vector<const syntax::File*> Library::files() const {
  std::vector<const syntax::File*> own;
  own.reserve(files_.size());
  for (const syntax::File& file : files_) own.push_back(&file);
  return own;
}

std::vector<std::string> Library::spacesFor(const syntax::Name& name,
                                            const syntax::File& file) const {
  if (!name.space.empty()) return {name.space};
  std::vector<std::string> spaces{file.space};
  const auto add = [&](const std::string& space) {
    if (std::find(spaces.begin(), spaces.end(), space) == spaces.end()) spaces.push_back(space);
  };
  for (const std::string& used : {name.text, std::string("*")}) {
    for (const syntax::Name& use : file.uses) {
      if (use.text == used) add(use.space);
    }
  }
  for (const syntax::File& standard : standardFiles()) add(standard.space);
  return spaces;
}

std::vector<Definition> Library::find(Category category, const syntax::Name& name,
                                      const syntax::File& file) const {
  const auto [begin, end] = definitions_.equal_range(name.text);
  if (begin == end) return {};
  std::vector<Definition> found;
  for (const std::string& space : spacesFor(name, file)) {
    // Separate programs often share a folder, so a file's own definition hides its neighbours'.
    for (const bool inFile : {true, false}) {
      if (!found.empty() && category != Category::Function) break;
      for (auto entry = begin; entry != end; ++entry) {
        const Definition& definition = entry->second;
        if (isOf(category, definition) && definition.file->space == space &&
            (definition.file == &file) == inFile) {
          found.push_back(definition);
        }
      }
    }
  }
  return found;
}

Definition Library::findOne(Category category, const syntax::Name& name,
                            const syntax::File& file) const {
  const std::vector<Definition> found = find(category, name, file);
  if (found.empty()) return {};
  require({found[0].file});
  if (found.size() > 1 &&
      found[0].file->source->toolkitFolder == found[1].file->source->toolkitFolder) {
    const Position& first = found[0].name().position;
    diagnostics_.error(found[1].name().position,
                       quote(name.text) + " is already defined, at " + first.source->path + ':' +
                           std::to_string(first.line),
                       "rename or remove one of them");
  }
  return found[0];
}

std::vector<Definition> Library::visible(Category category, const syntax::File& file) const {
  std::vector<Definition> found;
  for (const auto& [text, definition] : definitions_) {
    if (!isOf(category, definition)) continue;
    const std::vector<std::string> spaces = spacesFor(definition.name(), file);
    if (std::find(spaces.begin(), spaces.end(), definition.file->space) != spaces.end()) {
      found.push_back(definition);
    }
  }
  return found;
}

std::string Library::advice(Category category, const syntax::Name& name, const syntax::File& file,
                            std::vector<std::string> others) const {
  std::vector<const syntax::File*> suspects = files();
  std::erase_if(suspects, [&](const syntax::File* suspect) {
    const std::vector<std::string> spaces = spacesFor(name, file);
    return suspect->source->text.find(name.text) == std::string::npos ||
           std::find(spaces.begin(), spaces.end(), suspect->space) == spaces.end();
  });
  require(suspects);

  const auto [begin, end] = definitions_.equal_range(name.text);
  for (auto entry = begin; entry != end; ++entry) {
    const std::string& space = entry->second.file->space;
    if (!isOf(category, entry->second) || space.empty()) continue;
    const std::string full = space + "::" + name.text;
    return name.space.empty() ? "add \"use " + full + ";\"" : "write " + full;
  }
  for (const Definition& definition : visible(category, file))
    others.push_back(definition.name().text);
  return didYouMean(name.text, others);
}

void Library::require(const std::vector<const syntax::File*>& wanted) const {
  const std::size_t before = diagnostics_.errorCount();
  for (const syntax::File* file : wanted) {
    for (const Diagnostic& each : file->diagnostics.all()) {
      diagnostics_.error(each.position, each.message, each.fix);
    }
  }
  if (diagnostics_.errorCount() > before) throw Abandoned{};
}

}  // namespace weir::compiler
