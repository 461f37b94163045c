#include <cinttypes>
#include <cstdio>
#include <functional>
#include <map>
#include <string>

#include "flags.h"
#include "workloads.h"

namespace {

using bench::Flags;

constexpr const char* usage =
    "usage: weir-bench ysb|keys|hop|session|timers|sorted [--events N]\n"
    "       weir-bench slide [--events N] [--window N]\n"
    "       weir-bench csv --input FILE --output FILE\n"
    "each with [--threads T] [--batch-size N] [--state DIR] [--period SECONDS]";

struct Generated {
  std::function<void(weir::Job& job, std::uint64_t events)> build;
  std::uint64_t events;
};

void build(weir::Job& job, const std::string& workload, Flags& flags) {
  if (workload == "csv") return bench::csv(job, flags.text("--input"), flags.text("--output"));
  const auto slide = [&flags](weir::Job& to, std::uint64_t events) {
    bench::slide(to, events, flags.number<std::int64_t>("--window", 1000));
  };
  const auto timers = [&workload](weir::Job& to, std::uint64_t events) {
    bench::timers(to, events, workload == "timers");
  };
  const std::map<std::string, Generated> generated{
      {"ysb", {bench::ysb, 50'000'000}}, {"keys", {bench::keys, 20'000'000}},
      {"hop", {bench::hop, 50'000'000}}, {"session", {bench::session, 20'000'000}},
      {"slide", {slide, 50'000'000}},    {"timers", {timers, 20'000'000}},
      {"sorted", {timers, 20'000'000}}};
  const auto found = generated.find(workload);
  if (found == generated.end()) throw weir::UsageError("unknown workload " + workload);
  found->second.build(job, flags.number("--events", found->second.events));
}

void run(const std::string& workload, Flags flags) {
  const double period = flags.number("--period", 1.0);
  if (!(period > 0 && period < 1e9))
    throw weir::UsageError("--period takes a positive number of seconds");
  const weir::RunOptions options{
      .threads = flags.number<std::size_t>("--threads", 1),
      .batchSize = flags.number<std::size_t>("--batch-size", 0),
      .stateDirectory = flags.has("--state") ? flags.text("--state") : "",
      .period = std::chrono::ceil<weir::Duration>(std::chrono::duration<double>(period))};
  weir::Job job;
  build(job, workload, flags);
  flags.checkAllUsed();
  const weir::Report report = job.run(options);
  if (!options.stateDirectory.empty()) {
    std::fprintf(stderr, "%" PRId64 " cuts; %s\n", report.cuts, report.summary().c_str());
  }
  if (workload == "csv") return;
  bench::printChecksum(report);
}

}  // namespace

int main(int argc, char** argv) {
  return bench::exitStatusOf("weir-bench", usage, [&] {
    if (argc < 2) throw weir::UsageError("name a workload");
    run(argv[1], Flags({argv + 2, argv + argc}));
  });
}
