#include <fstream>
#include <iostream>
#include <string>

#include "conformance/replay.h"

int main(int argc, char** argv) {
  const std::string family = argc == 3 ? argv[1] : "";
  if (family != "spl" && family != "flink") {
    std::cerr << "usage: weir-conformance spl|flink FILE\n";
    return 2;
  }
  std::ifstream file(argv[2]);
  int passed = 0, failed = 0, lineNumber = 0;
  simdjson::dom::parser parser;
  for (std::string line; std::getline(file, line);) {
    std::string name = "line " + std::to_string(++lineNumber);
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const conformance::Json testCase = parser.parse(line);
      name = conformance::optional<std::string_view>(testCase, "id", name);
      (family == "spl" ? conformance::replaySpl : conformance::replayFlink)(testCase);
      ++passed;
    } catch (const std::exception& error) {
      std::cout << "FAILED " << name << ": " << error.what() << '\n';
      ++failed;
    }
  }
  if (!file.eof() || passed + failed == 0) {
    std::cerr << "weir-conformance: cannot read any cases from " << argv[2] << '\n';
    return 1;
  }
  std::cout << passed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
}
