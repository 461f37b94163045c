#include "flink/cluster/cluster.h"

#include <regex>
#include <thread>

#include "project/programs.h"
#include "support/sockets.h"

namespace weir::test {

using namespace std::chrono_literals;

Cluster& Cluster::get() {
  static Cluster cluster;
  return cluster;
}

Cluster::Cluster() : port_(reservePort()) {
  const Words configure{"configure", std::to_string(port_), std::to_string(reservePort())};
  const Result result = Process(command(configure), dir_.path(""), usersCache()).wait();
  if (result.status != 0) throw std::runtime_error(result.err);
  jobManager_.emplace_back(command({"jobmanager"}), dir_.path(""), usersCache());
  for (int i = 0; i < 2; ++i)
    taskManagers_.emplace_back(command({"taskmanager"}), dir_.path(""), usersCache());
  await("two TaskManagers", [this] { return ask("/overview", R"("taskmanagers":(\d+))") == "2"; });
}

Words Cluster::command(const Words& arguments) const {
  Words words{sourceFolder() / "tools/flink/cluster", dir_.path("")};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

Result Cluster::flink(const Words& arguments) const {
  Words words = command({"flink"});
  words.insert(words.end(), arguments.begin(), arguments.end());
  return Process(words, dir_.path(""), usersCache()).wait();
}

std::string Cluster::submit(const Words& arguments) const {
  Words words{"run", "-d"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const Result result = flink(words);
  std::smatch id;
  if (!std::regex_search(result.out, id, std::regex(R"(JobID (\w+))")))
    throw std::runtime_error(result.out + result.err);
  return id[1];
}

std::string Cluster::ask(const std::string& path, const std::string& pattern) const {
  const std::string answer = httpRequest(port_, "GET " + path);
  std::smatch match;
  return std::regex_search(answer, match, std::regex(pattern)) ? match[1].str() : "";
}

void Cluster::await(const std::string& what, const std::function<bool()>& done) const {
  // Flink tells of nothing by itself, so it must be asked, and not without pause.
  for (const auto limit = std::chrono::steady_clock::now() + 3min; !done();) {
    if (std::chrono::steady_clock::now() > limit || jobManager_.front().hasEnded()) {
      throw std::runtime_error("waited in vain for " + what + '\n' + dir_.read("jobmanager.log") +
                               dir_.read("taskmanagers.log"));
    }
    std::this_thread::sleep_for(200ms);
  }
}

long Cluster::count(const std::string& job, const std::string& name) const {
  return std::stol("0" + ask("/jobs/" + job + "/checkpoints", '"' + name + R"(":(\d+))"));
}

void Cluster::awaitCheckpoint(const std::string& job) const {
  const long before = count(job, "completed");
  await("a checkpoint", [&] { return count(job, "completed") >= before + 2; });
}

void Cluster::killTaskManager(const std::string& job) {
  const long before = count(job, "restored");
  taskManagers_.pop_front();
  taskManagers_.emplace_back(command({"taskmanager"}), dir_.path(""), usersCache());
  await("a restart", [&] { return count(job, "restored") > before; });
}

}  // namespace weir::test
