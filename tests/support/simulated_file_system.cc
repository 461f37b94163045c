#include "support/simulated_file_system.h"

#include "support/simulated_machine.h"

namespace weir::test {

using Guard = std::lock_guard<std::recursive_mutex>;

class SimulatedFileSystem::OpenFile final : public File {
 public:
  OpenFile(Machine& machine, std::string path, Node node, bool writable)
      : machine_(machine), path_(std::move(path)), node_(std::move(node)), writable_(writable) {}

  std::size_t read(std::uint64_t offset, std::span<char> into) override {
    const Guard guard(machine_.mutex);
    checkOpen(!writable_);
    machine_.call(path_);
    return offset > node_->bytes.size() ? 0 : node_->bytes.copy(into.data(), into.size(), offset);
  }

  void write(std::uint64_t offset, std::string_view bytes) override {
    const Guard guard(machine_.mutex);
    checkOpen(writable_);
    const int cause = machine_.nextCall(true);
    if (cause != 0) bytes = bytes.substr(0, machine_.random() % (bytes.size() + 1));
    node_->write(offset, bytes);
    machine_.bytesWritten += std::ssize(bytes);
    machine_.changed();
    if (cause != 0) fail(path_, cause);
  }

  void sync() override {
    const Guard guard(machine_.mutex);
    checkOpen(true);
    ++machine_.syncs;
    if (const int cause = machine_.nextCall(true)) {
      if (!machine_.killed()) node_->failSync(machine_.random);
      machine_.changed();
      fail(path_, cause);
    }
    if (!machine_.ignoresFileSyncs) node_->sync();
  }

 private:
  void checkOpen(bool inTheRightMode) const {
    if (machine_.killed()) fail(path_, EIO);
    if (process_ != machine_.process || !inTheRightMode) fail(path_, EBADF);
  }

  Machine& machine_;
  std::string path_;
  Node node_;
  bool writable_;
  std::int64_t process_ = machine_.process;
};

class SimulatedFileSystem::Lock final : public DirectoryLock {
 public:
  Lock(Machine& machine, Node node) : machine_(machine), node_(std::move(node)) {
    node_->locked = true;
  }
  ~Lock() override {
    const Guard guard(machine_.mutex);
    if (process_ == machine_.process) node_->locked = false;
  }

 private:
  Machine& machine_;
  Node node_;
  std::int64_t process_ = machine_.process;
};

SimulatedFileSystem::SimulatedFileSystem(std::uint64_t seed)
    : machine_(std::make_unique<Machine>()) {
  machine_->random.seed(seed);
}

SimulatedFileSystem::~SimulatedFileSystem() = default;

std::int64_t SimulatedFileSystem::calls() const {
  const Guard guard(machine_->mutex);
  return machine_->calls;
}

std::int64_t SimulatedFileSystem::syncs() const {
  const Guard guard(machine_->mutex);
  return machine_->syncs;
}

std::int64_t SimulatedFileSystem::bytesWritten() const {
  const Guard guard(machine_->mutex);
  return machine_->bytesWritten;
}

void SimulatedFileSystem::failAt(std::int64_t n, Fault fault, std::int64_t count) {
  const Guard guard(machine_->mutex);
  machine_->failFrom = machine_->calls + n;
  machine_->failCount = count;
  machine_->fault = fault;
}

void SimulatedFileSystem::failRandomly(double probability) {
  const Guard guard(machine_->mutex);
  machine_->failureRate = probability;
}

void SimulatedFileSystem::killAt(std::int64_t n) {
  const Guard guard(machine_->mutex);
  if (!machine_->killed()) machine_->killAt = machine_->calls + n;
}

bool SimulatedFileSystem::killed() const {
  const Guard guard(machine_->mutex);
  return machine_->killed();
}

void SimulatedFileSystem::restart(Crash crash) {
  const Guard guard(machine_->mutex);
  ++machine_->process;
  machine_->killAt = machine_->failCount = 0;
  machine_->failureRate = 0;
  machine_->restart(*machine_->root, crash);
}

void SimulatedFileSystem::ignoreSyncs(bool ofFiles, bool ofDirectories) {
  const Guard guard(machine_->mutex);
  machine_->ignoresFileSyncs = ofFiles;
  machine_->ignoresDirectorySyncs = ofDirectories;
}

void SimulatedFileSystem::observe(std::function<void()> observer) {
  const Guard guard(machine_->mutex);
  machine_->observer = std::move(observer);
}

std::optional<std::string> SimulatedFileSystem::peek(const std::string& path) const {
  const Guard guard(machine_->mutex);
  const Node node = machine_->find(namesIn(path));
  return node && !node->isDirectory ? std::optional(node->bytes) : std::nullopt;
}

std::vector<std::string> SimulatedFileSystem::peekNames(const std::string& directory) const {
  const Guard guard(machine_->mutex);
  std::vector<std::string> names;
  if (const Node node = machine_->find(namesIn(directory))) {
    for (const auto& [name, child] : node->entries) names.push_back(name);
  }
  return names;
}

void SimulatedFileSystem::put(const std::string& path, const std::optional<std::string>& content) {
  const Guard guard(machine_->mutex);
  const std::vector<std::string> names = namesIn(path);
  Node directory = machine_->root;
  for (const std::string& name : names) {
    Node node;
    if (&name != &names.back()) {
      node = directory->entries.contains(name) ? directory->entries[name] : newDirectory();
    } else if (content) {
      node = std::make_shared<Inode>(Inode{.bytes = *content, .durableBytes = *content});
    }
    directory->change({{name, node}});
    directory->sync();
    directory = node;
  }
}

FileStatus SimulatedFileSystem::status(const std::string& path) {
  const Guard guard(machine_->mutex);
  machine_->call(path);
  const Node node = machine_->find(namesIn(path));
  if (!node) return {};
  using enum FileStatus::Kind;
  return {node->isDirectory ? Directory : Regular, node->bytes.size(), node->permissions};
}

std::string SimulatedFileSystem::followLinks(const std::string& path) {
  const Guard guard(machine_->mutex);
  machine_->call(path);
  return path;
}

std::vector<std::string> SimulatedFileSystem::list(const std::string& directory) {
  const Guard guard(machine_->mutex);
  machine_->call(directory);
  machine_->expect(directory, true);
  return peekNames(directory);
}

std::unique_ptr<File> SimulatedFileSystem::openToRead(const std::string& path) {
  const Guard guard(machine_->mutex);
  machine_->call(path);
  return std::make_unique<OpenFile>(*machine_, path, machine_->expect(path, false), false);
}

std::unique_ptr<File> SimulatedFileSystem::openToWrite(const std::string& path) {
  const Guard guard(machine_->mutex);
  machine_->call(path);
  return std::make_unique<OpenFile>(*machine_, path, machine_->expect(path, false), true);
}

std::unique_ptr<File> SimulatedFileSystem::create(const std::string& path,
                                                  std::optional<unsigned> permissions) {
  const Guard guard(machine_->mutex);
  machine_->call(path, true);
  const auto [directory, name] = machine_->locate(path);
  if (directory->entries.contains(name)) fail(path, EEXIST);
  const auto node = std::make_shared<Inode>(Inode{.permissions = permissions.value_or(0644)});
  directory->change({{name, node}});
  machine_->changed();
  return std::make_unique<OpenFile>(*machine_, path, node, true);
}

void SimulatedFileSystem::rename(const std::string& from, const std::string& to) {
  const Guard guard(machine_->mutex);
  machine_->call(from);
  const auto [directory, oldName] = machine_->locate(from);
  const auto [other, newName] = machine_->locate(to);
  if (other != directory) fail(to, EXDEV);
  directory->change({{newName, machine_->expect(from, false)}, {oldName, nullptr}});
  machine_->changed();
}

void SimulatedFileSystem::remove(const std::string& path) {
  const Guard guard(machine_->mutex);
  machine_->call(path);
  if (!machine_->find(namesIn(path))) return;
  machine_->expect(path, false);
  const auto [directory, name] = machine_->locate(path);
  directory->change({{name, nullptr}});
  machine_->changed();
}

void SimulatedFileSystem::createDirectory(const std::string& path) {
  const Guard guard(machine_->mutex);
  machine_->call(path, true);
  if (machine_->find(namesIn(path))) return;
  const auto [directory, name] = machine_->locate(path);
  directory->change({{name, newDirectory()}});
  machine_->changed();
}

void SimulatedFileSystem::syncDirectory(const std::string& path) {
  const Guard guard(machine_->mutex);
  ++machine_->syncs;
  machine_->call(path);
  const Node directory = machine_->expect(path, true);
  if (!machine_->ignoresDirectorySyncs) directory->sync();
}

std::unique_ptr<DirectoryLock> SimulatedFileSystem::tryLock(const std::string& directory) {
  const Guard guard(machine_->mutex);
  machine_->call(directory);
  const Node node = machine_->expect(directory, true);
  return node->locked ? nullptr : std::make_unique<Lock>(*machine_, node);
}

}  // namespace weir::test
