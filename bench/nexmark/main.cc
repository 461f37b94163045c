#include "../flags.h"
#include "../workloads.h"
#include "nexmark.h"

int main(int argc, char** argv) {
  constexpr const char* usage =
      "usage: weir-nexmark generate --output FOLDER [--events N]\n"
      "       weir-nexmark digest <RESULT";
  return bench::exitStatusOf("weir-nexmark", usage, [&] {
    const std::string command = argc > 1 ? argv[1] : "";
    if (command != "generate" && command != "digest") throw weir::UsageError("name a command");
    bench::Flags flags({argv + 2, argv + argc});
    if (command == "generate") {
      const auto events = flags.number<std::uint64_t>("--events", 1'000'000);
      const std::string folder = flags.text("--output");
      flags.checkAllUsed();
      bench::nexmark::generate(events, folder);
    } else {
      flags.checkAllUsed();
      const bench::nexmark::Digest digest = bench::nexmark::digestOf(stdin);
      bench::printChecksum(digest.rows, digest.checksum);
    }
  });
}
