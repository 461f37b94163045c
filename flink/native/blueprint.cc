#include "native/blueprint.h"

#include <algorithm>

#include "runtime/topology.h"
#include "weir/io/detail/files.h"

namespace weir::flink {

std::string Builder::resolve(const std::string& path) const {
  // SPL has taken a URI for a relative path.
  const std::string own = path.starts_with(folder + '/') ? path.substr(folder.size() + 1) : path;
  if (const std::size_t scheme = own.find("://"); scheme < own.find('/')) return own;
  return path == "-" || path.starts_with('/') ? path : folder + '/' + path;
}

std::vector<std::string> Builder::findFiles(const std::string& pattern) const {
  const std::string resolved = resolve(pattern);
  if (resolved.starts_with('/')) {
    const std::vector<std::string> files = weir::findFiles(resolved);
    if (std::ranges::none_of(files, [](const auto& file) { return fileIdentity(file).empty(); }))
      return files;
  }
  throw UsageError(
      "cannot read " + resolved +
      " on Flink: name regular files, on a file system that every machine has mounted");
}

Blueprint::Blueprint(const Builder& builder, const std::string& pattern,
                     const std::vector<std::string>& files) {
  graph_ = builder.build([&](const std::string& own) {
    patterns_.insert(own);
    return own == pattern ? files : std::vector{own};
  });
  // The choice refers to this call's arguments.
  graph_->chooseFilesBy({});
  order_ = detail::arrange(nodes());
}

std::string Blueprint::patternOf(const detail::Node& node) const {
  const std::vector<FileUse>& files = node.model().files;
  return node.isSource() && files.size() == 1 && patterns_.contains(files[0].path) ? files[0].path
                                                                                   : "";
}

std::optional<detail::FileEnd::Plain> plainFileOf(const detail::Node& node) {
  const auto* file = node.op().connector().fileSink;
  return file != nullptr ? file->plain() : std::nullopt;
}

}  // namespace weir::flink
