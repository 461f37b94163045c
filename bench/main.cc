#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "weir/core/error.h"
#include "workloads.h"

namespace {

constexpr const char* usage =
    "usage: weir-bench ysb|keys|hop|session [--events N] [--threads T]\n"
    "       weir-bench slide [--events N] [--threads T] [--window N]\n"
    "       weir-bench csv --input FILE --output FILE [--threads T]";

/// The `--name value` pairs of the command line.
class Flags {
 public:
  explicit Flags(const std::vector<std::string>& words) {
    if (words.size() % 2 != 0) throw weir::UsageError(words.back() + " needs a value");
    for (std::size_t i = 0; i < words.size(); i += 2) values_[words[i]] = words[i + 1];
  }

  std::string text(const std::string& name) {
    auto found = values_.extract(name);
    if (!found) throw weir::UsageError(name + " is missing");
    return found.mapped();
  }

  std::uint64_t number(const std::string& name, std::uint64_t value) {
    if (!values_.contains(name)) return value;
    const std::string digits = text(name);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size()) {
      throw weir::UsageError(name + " takes a whole number, not " + digits);
    }
    return value;
  }

  void checkAllUsed() const {
    if (!values_.empty()) throw weir::UsageError("unknown option " + values_.begin()->first);
  }

 private:
  std::map<std::string, std::string> values_;
};

struct Generated {
  std::function<bench::Checksum(std::uint64_t events, const weir::RunOptions& options)> run;
  std::uint64_t events;
};

void run(const std::string& workload, Flags flags) {
  const weir::RunOptions options{.threads = flags.number("--threads", 1)};
  if (workload == "csv") {
    const std::string input = flags.text("--input"), output = flags.text("--output");
    flags.checkAllUsed();
    return bench::csv(input, output, options);
  }
  const auto window =
      static_cast<std::int64_t>(workload == "slide" ? flags.number("--window", 1000) : 0);
  const auto slide = [window](std::uint64_t events, const weir::RunOptions& with) {
    return bench::slide(events, with, window);
  };
  const std::map<std::string, Generated> generated{{"ysb", {bench::ysb, 50'000'000}},
                                                   {"keys", {bench::keys, 20'000'000}},
                                                   {"hop", {bench::hop, 50'000'000}},
                                                   {"session", {bench::session, 20'000'000}},
                                                   {"slide", {slide, 50'000'000}}};
  const auto found = generated.find(workload);
  if (found == generated.end()) throw weir::UsageError("unknown workload " + workload);
  const std::uint64_t events = flags.number("--events", found->second.events);
  flags.checkAllUsed();
  const bench::Checksum checksum = found->second.run(events, options);
  std::printf("rows=%" PRIu64 " checksum=%016" PRIx64 "\n", checksum.rows, checksum.sum);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw weir::UsageError("name a workload");
    run(argv[1], Flags({argv + 2, argv + argc}));
    return 0;
  } catch (const weir::UsageError& error) {
    std::fprintf(stderr, "weir-bench: %s\n%s\n", error.what(), usage);
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weir-bench: %s\n", error.what());
    return 1;
  }
}
