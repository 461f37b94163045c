#include "weir/spl/detail/context.h"

#include <unistd.h>

namespace weir::spl {

std::string Context::resolve(const std::string& path) const {
  if (path == "-" || path.starts_with('/') || settings_->dataDirectory.empty()) return path;
  for (const std::string& typed : settings_->shellPaths) {
    if (path == typed || path.starts_with(typed.ends_with('/') ? typed : typed + '/')) return path;
  }
  return settings_->dataDirectory + '/' + path;
}

std::string Context::resolveInput(const std::string& path) const {
  std::string resolved = resolve(path);
  if (resolved != path || path == "-" || path.starts_with('/') || settings_->dataDirectory.empty())
    return resolved;
  const std::string inData = settings_->dataDirectory + '/' + path;
  return access(path.c_str(), F_OK) != 0 && access(inData.c_str(), F_OK) == 0 ? inData : path;
}

}  // namespace weir::spl
