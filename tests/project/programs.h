#pragma once

// Runs the built programs, and finds the source tree. CTest says where both are.

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace weir::test {

inline std::filesystem::path folderNamedBy(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr) throw std::runtime_error(std::string(variable) + " is not set: use ctest");
  return value;
}

inline std::filesystem::path sourceFolder() { return folderNamedBy("WEIR_SOURCE"); }

inline std::filesystem::path dataFolder() { return sourceFolder() / "../shared/data"; }

inline std::string contentOf(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

struct Outcome {
  int status = 0;
  /// Standard output, then standard error.
  std::string text;
};

inline Outcome runProgram(const std::string& name, const std::vector<std::string>& arguments,
                          const std::string& standardInput = "/dev/null") {
  const auto quoted = [](const std::string& word) {
    std::string text = " '";
    for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
    return text + "'";
  };
  std::string command = "cat" + quoted(standardInput) + " |";
  command += quoted(folderNamedBy("WEIR_BIN") / name);
  for (const std::string& argument : arguments) command += quoted(argument);
  FILE* pipe = popen((command + " 2>&1").c_str(), "r");
  Outcome outcome;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) outcome.text += static_cast<char>(c);
  const int status = pclose(pipe);
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return outcome;
}

}  // namespace weir::test
