#include "cli/loader.h"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <set>
#include <unordered_set>

#include "cli/folders.h"
#include "cli/foreign.h"
#include "cli/outline.h"
#include "compiler/operator_spec.h"
#include "io/text/ascii.h"
#include "weir/core/error.h"

namespace weir::cli {
namespace {

using Kind = Outline::Kind;

constexpr const char* mixedMode = "a composite in mixed-mode Perl";

std::string qualified(const std::string& space, std::string_view name) {
  return (space.empty() ? "" : space + "::") + std::string(name);
}

bool isToolkit(const fs::path& folder) {
  return isFile(folder / "info.xml") || isFile(folder / "toolkit.xml");
}

/// Relative, if it lies in the current directory.
std::string shown(const fs::path& path) {
  const fs::path relative = path.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? path : relative;
}

/// The folder above those that spell the namespace, as a.b/ or a/b/ do. Otherwise the file's own.
fs::path rootOf(const fs::path& folder, const std::string& space) {
  std::string spelled;
  for (fs::path at = folder; at.has_filename() && spelled.size() < space.size();) {
    spelled.insert(0, at.filename().string() + (spelled.empty() ? "" : "."));
    at = at.parent_path();
    if (spelled == space) return at;
  }
  return folder;
}

void addFoldersOf(const fs::path& root, const std::string& space, std::vector<fs::path>& folders) {
  constexpr std::size_t spaceBytesMax = 255;
  if (space.size() > spaceBytesMax) return;
  if (space.empty() || isFolder(root / space))
    folders.push_back(space.empty() ? root : root / space);
  for (std::size_t dot = 0; (dot = space.find('.', dot + 1)) != std::string::npos;) {
    const fs::path outer = root / space.substr(0, dot);
    if (isFolder(outer)) addFoldersOf(outer, space.substr(dot + 1), folders);
  }
}

bool isStandardOperator(std::string_view name) {
  const auto& all = compiler::standardOperators();
  return std::any_of(all.begin(), all.end(), [&](const auto& spec) { return spec.name == name; });
}

struct SourceFile {
  SourceFile(const std::string& shownPath, std::string text, const fs::path& root)
      : source{shownPath, std::move(text), root, fs::absolute(shownPath).lexically_normal()},
        outline(outlineOf(source.text)) {}
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  compiler::Source source;
  Outline outline;
  bool taken = false;
};

struct FoundModel {
  ForeignModel model;
  std::string space;
  fs::path root;
  bool taken = false;
};

class Loader {
 public:
  explicit Loader(const ApplicationName& name) : name_(name) {
    application_.options.main = name.main;
    const std::size_t colons = name.main.rfind("::");
    if (colons != std::string::npos) want(name.main.substr(0, colons));
    words_.insert(std::string_view(name.main).substr(colons == std::string::npos ? 0 : colons + 2));
    want("");
  }

  Application load() {
    isFolder(name_.path) ? takeFolder() : takeFile();
    application_.options.applicationFolder = roots_.front();
    for (const std::string& paths : name_.toolkitPaths) addToolkits(paths);
    if (const char* paths = std::getenv("STREAMS_SPLPATH")) addToolkits(paths);

    std::size_t searched = 0;
    do {
      for (; searched < spaces_.size(); ++searched) search(spaces_[searched]);
      // Of two files that declare a name, one that is a job of its own is the less likely.
    } while (takeNeeded(false) || takeNeededModels() || takeNeeded(true));

    refuseMixedMode();
    for (const fs::path& root : roots_) {
      if (std::string name = toolkitNameOf(root); !name.empty())
        application_.options.toolkits.emplace(std::move(name), root);
    }
    for (SourceFile& file : files_) {
      if (file.taken) application_.sources.push_back(std::move(file.source));
    }
    return std::move(application_);
  }

 private:
  void takeFile() {
    const fs::path path = name_.path;
    if (path.extension() == ".splmm" && isFile(path)) {
      throw UsageError(name_.path + " is mixed-mode Perl, which Weir does not run");
    }
    for (const char* ending : {".csv", ".tsv", ".json", ".jsonl", ".gz", ".zst"}) {
      if (path.extension() != ending) continue;
      throw UsageError(name_.path + " is data, not a job: \"weir new\" writes a job for it");
    }
    const std::string name = path == "-" ? "standard input" : name_.path;
    SourceFile& file = files_.emplace_back(name, readSource(path), "");
    fs::path root = fs::current_path();
    if (isFile(path) && !name.starts_with("/dev/")) {
      const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
      seen_.insert(folder / path.filename());
      root = rootOf(folder, file.outline.space);
    }
    roots_.push_back(root);
    file.source.toolkitFolder = root;
    application_.options.mainSource = name;
    take(file);
  }

  void takeFolder() {
    constexpr std::size_t foldersMax = 2000;
    const fs::path root = roots_.emplace_back(fs::canonical(name_.path));
    std::deque<fs::path> folders{root};
    for (std::size_t i = 0; i < std::min(folders.size(), foldersMax); ++i) {
      const Listing listing = list(folders[i]);
      for (const fs::path& path : listing.files) {
        if (path.extension() == ".splmm") consider(path, root);
        if (path.extension() != ".spl") continue;
        seen_.insert(path);
        take(files_.emplace_back(shown(path), readSource(path), root));
      }
      for (const fs::path& folder : listing.folders) {
        if (!isToolkit(folder) && !fs::is_symlink(folder)) folders.push_back(folder);
      }
    }
    if (folders.size() > foldersMax) omit(root, "has too many folders to search them all");
    if (files_.empty() && mixedModeJob_.empty()) {
      throw UsageError("there is no .spl file in " + root.string() +
                       ": name a file, or an application's folder");
    }
  }

  static std::string readSource(const fs::path& path) {
    try {
      return readText(path);
    } catch (const Error& error) {
      throw UsageError(error.what());
    }
  }

  void addToolkits(std::string_view paths) {
    for (; !paths.empty(); consume(paths, ":")) {
      const fs::path path = consumeWhile(paths, [](char c) { return c != ':'; });
      if (!isFolder(path)) {
        if (!path.empty()) omit(path, "is on the toolkit path, but is no folder");
        continue;
      }
      const fs::path root = roots_.emplace_back(fs::canonical(path));
      if (isToolkit(root)) continue;
      for (const fs::path& folder : list(root).folders) roots_.push_back(folder);
    }
  }

  void search(const std::string& space) {
    for (const fs::path& root : roots_) {
      std::vector<fs::path> folders;
      addFoldersOf(root, space, folders);
      for (const fs::path& folder : folders) {
        const Listing listing = list(folder);
        for (const fs::path& path : listing.files) consider(path, root);
        // In a toolkit that lacks its info.xml, such a folder is a namespace.
        if (space.empty() && root != roots_.front() && root.has_extension() && !isToolkit(root))
          continue;
        for (ForeignModel& model : foreignModelsIn(listing)) {
          if (model.names.empty() && isFile(model.path))
            omit(model.path, "has no prototype that can be read");
          models_.push_back({std::move(model), space, root});
        }
      }
    }
  }

  /// Reads a file that may have nothing to do with the job, and so must not fail or slow it.
  void consider(const fs::path& path, const fs::path& root) {
    constexpr std::uintmax_t fileBytesMax = std::uintmax_t{2} << 20, bytesMax = 8 * fileBytesMax;
    const bool mixed = path.native().ends_with(".splmm");
    if ((!mixed && !path.native().ends_with(".spl")) || !seen_.insert(path).second) return;
    try {
      const std::uintmax_t size = fs::file_size(path);
      if (size > fileBytesMax || bytesConsidered_ + size > bytesMax) {
        return omit(path, "was not read, to keep the search short");
      }
      bytesConsidered_ += size;
      mixed ? noteMixedMode(path) : void(files_.emplace_back(shown(path), readText(path), root));
    } catch (const std::runtime_error& error) {
      application_.omissions.emplace_back(error.what());
    }
  }

  void noteMixedMode(const fs::path& path) {
    const std::string text = readText(path);
    const Outline outline = outlineOf(text);
    for (const auto& [name, kind] : outline.declarations) {
      if (kind == Kind::Type || kind == Kind::Function) continue;
      const std::string full = qualified(outline.space, name);
      application_.options.unsupported.emplace(full, mixedMode);
      if (name_.main.empty() ? kind == Kind::CompositeWithoutPorts : name_.main == full) {
        mixedModeJob_ = full + " in " + shown(path);
      }
    }
  }

  /// A neighbour's is no concern of a job that has a main composite in SPL.
  void refuseMixedMode() {
    for (const std::string& name : declared_) application_.options.unsupported.erase(name);
    const auto isJob = [](const SourceFile& file) { return file.taken && file.outline.isJob(); };
    const bool found = name_.main.empty() ? !application_.options.mainSource.empty() ||
                                                std::any_of(files_.begin(), files_.end(), isJob)
                                          : declared_.contains(name_.main);
    if (!found && !mixedModeJob_.empty()) {
      throw UsageError(mixedModeJob_ + " is " + mixedMode + ", which Weir does not run");
    }
  }

  bool takeNeeded(bool jobs) {
    bool any = false;
    for (SourceFile& file : files_) {
      if (file.taken || file.outline.isJob() != jobs || !isNeeded(file.outline)) continue;
      take(file);
      any = true;
      if (jobs) break;
    }
    return any;
  }

  bool takeNeededModels() {
    bool any = false;
    const auto isMentioned = [&](const std::string& name) { return words_.contains(name); };
    for (auto& [model, space, root, taken] : models_) {
      if (taken || std::none_of(model.names.begin(), model.names.end(), isMentioned)) continue;
      any = taken = true;
      if (!model.unsupported.empty()) {
        for (const std::string& name : model.names)
          application_.options.unsupported.emplace(qualified(space, name), model.unsupported);
      }
      if (model.path.empty()) continue;
      application_.options.models.push_back(
          {{shown(model.path), readSource(model.path), root, model.path},
           space,
           model.isOperator ? model.names[0] : ""});
      mention(outlineOf(model.types));
    }
    return any;
  }

  bool isNeeded(const Outline& outline) const {
    if (std::find(spaces_.begin(), spaces_.end(), outline.space) == spaces_.end()) return false;
    const auto isWanted = [&](const Outline::Declaration& declaration) {
      const auto [name, kind] = declaration;
      if (!words_.contains(name)) return false;
      // A job that is called Sort is not what its neighbour means by that.
      if (kind == Kind::CompositeWithoutPorts && isStandardOperator(name)) return false;
      const bool mayOverload = kind == Kind::Function && !outline.isJob();
      return mayOverload || !declared_.contains(qualified(outline.space, name));
    };
    return std::any_of(outline.declarations.begin(), outline.declarations.end(), isWanted);
  }

  void take(SourceFile& file) {
    const Outline& outline = file.outline;
    file.taken = true;
    for (const auto& declaration : outline.declarations) {
      declared_.insert(qualified(outline.space, declaration.name));
    }
    want(outline.space);
    mention(outline);
  }

  void mention(const Outline& outline) {
    words_.insert(outline.words.begin(), outline.words.end());
    for (const std::string& space : outline.spacesMentioned) want(space);
  }

  void want(const std::string& space) {
    if (std::find(spaces_.begin(), spaces_.end(), space) == spaces_.end()) spaces_.push_back(space);
  }

  Listing list(const fs::path& folder) {
    Listing listing = listFolder(folder);
    if (listing.partial) omit(folder, "has too many entries to search them all");
    return listing;
  }

  void omit(const fs::path& path, const std::string& why) {
    application_.omissions.push_back(path.string() + " " + why);
  }

  const ApplicationName& name_;
  Application application_;
  /// The application's folder, and then the toolkits'.
  std::vector<fs::path> roots_;
  std::deque<SourceFile> files_;
  std::deque<FoundModel> models_;
  std::set<std::string> seen_;
  std::uintmax_t bytesConsidered_ = 0;
  /// What the files that are taken mention and declare.
  std::deque<std::string> spaces_;
  std::unordered_set<std::string_view> words_;
  std::set<std::string> declared_;
  std::string mixedModeJob_;
};

}  // namespace

Application load(const ApplicationName& name) { return Loader(name).load(); }

}  // namespace weir::cli
