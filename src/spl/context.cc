#include "weir/spl/detail/context.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "weir/operators/detail/distribute.h"

namespace weir::spl {

bool Context::getsUnkeyedTuples() const {
  return std::ranges::all_of(channels_, [](const Channel& channel) {
    return std::cmp_equal(channel.index, channelOf(0, static_cast<std::size_t>(channel.width)));
  });
}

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

std::string Context::listenAddress(const std::string& sender) const {
  if (!settings_->listenAddress.empty() || !sender.empty()) return settings_->listenAddress;
  if (settings_->tell) {
    settings_->tell(name_ +
                    " listens on loopback alone; for other machines, give --listen 0.0.0.0");
  }
  return "127.0.0.1";
}

std::string Context::describeValues(std::initializer_list<const char*> names) const {
  std::string text;
  for (const char* name : names) {
    const auto given = settings_->submissionValues.find(name);
    if (given != settings_->submissionValues.end())
      text += " with " + given->first + '=' + given->second;
  }
  return text;
}

}  // namespace weir::spl
