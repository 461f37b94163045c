// Mutates the project's own SPL programs, by tokens and by bytes. The compiler must refuse each
// with a message or accept it. `./dev fuzz` runs this for longer, and has some of its C++ compiled
// too.

#include <gtest/gtest.h>

#include <chrono>
#include <iostream>
#include <random>

#include "compiler/generated_code.h"
#include "compiler/syntax/lexer.h"
#include "compiler/topology.h"

namespace weir::test {
namespace {

using compiler::syntax::Token;

struct Word {
  Token::Kind kind;
  std::string text;
};
using Words = std::vector<Word>;

std::vector<Words> corpus() {
  std::set<std::filesystem::path> paths;
  for (const char* folder : {"tests", "examples"}) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(sourceFolder() / folder)) {
      if (entry.path().extension() == ".spl") paths.insert(entry.path());
    }
  }
  std::vector<Words> programs;
  for (const auto& path : paths) {
    const compiler::Source source{path, contentOf(path)};
    compiler::Diagnostics ignored;
    Words& words = programs.emplace_back();
    for (const Token& token : compiler::syntax::lex(source, ignored))
      words.push_back({token.kind, std::string(token.text)});
  }
  return programs;
}

Words::const_iterator place(const Words& words, std::size_t index) {
  return words.begin() + static_cast<std::ptrdiff_t>(std::min(index, words.size()));
}

std::string mutant(const std::vector<Words>& programs, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto below = [&](std::size_t count) { return static_cast<std::size_t>(random() % count); };
  const Words& original = programs[below(programs.size())];
  Words words = original;
  for (std::size_t edits = 1 + below(2) * below(4); edits > 0 && !words.empty(); --edits) {
    const Words& donor = below(3) == 0 ? programs[below(programs.size())] : original;
    const std::size_t at = below(words.size()), length = 1 + below(2) * below(12);
    std::size_t from = below(donor.size());
    const std::size_t how = below(8);
    if (how == 0) {
      words.erase(place(words, at), place(words, at + length));
    } else if (how == 1) {
      words.insert(place(words, at), place(donor, from), place(donor, from + length));
    } else {
      // A word of the same kind gets past the parser more often.
      for (int tries = 0; tries < 50 && donor[from].kind != words[at].kind; ++tries)
        from = below(donor.size());
      words[at] = donor[from];
    }
  }
  std::string text;
  for (const Word& word : words)
    text += word.text + (word.text == ";" ? "\n" : word.text == ">" ? "" : " ");
  if (!text.empty() && below(10) == 0) text[below(text.size())] = static_cast<char>(random());
  if (!text.empty() && below(30) == 0) text.resize(below(text.size()));
  return text;
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::stoull(value);
}

TEST(Fuzz, EveryProgramIsAcceptedOrRefusedWithAMessage) {
  const std::vector<Words> programs = corpus();
  const std::uint64_t first = setting("WEIR_FIRST_SEED", 1), seconds = setting("WEIR_SECONDS", 0);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  std::uint64_t seed = first, accepted = 0;
  for (; seconds == 0 ? seed < first + 2000 : std::chrono::steady_clock::now() < end; ++seed) {
    // A crash leaves the last of these on the screen.
    if (seconds > 0 && seed % 1000 == 0)
      std::cerr << "./dev fuzz compiler " << seconds << ' ' << seed << '\r';
    const std::string text = mutant(programs, seed);
    SCOPED_TRACE("seed " + std::to_string(seed));
    const compiler::Compilation compilation(
        {{"job.spl", text, "/job"}},
        {.values = {{"names", {"a", {"a"}}}}, .applicationFolder = "/job"});
    const std::string messages = compilation.diagnostics().render();
    if (!compilation.program()) {
      ASSERT_NE(messages.find("error: "), std::string::npos) << text;
      continue;
    }
    EXPECT_NO_THROW(compiler::emit(*compilation.program())) << text;
    EXPECT_NO_THROW(compiler::topologyOf(*compilation.program())) << text;
    // A trigger's header is not beside the mutant.
    if (++accepted % 500 == 0 && seconds > 0 && text.find("triggerHeader") == std::string::npos) {
      EXPECT_EQ(cppErrorsOf(*compilation.program()), "") << text;
    }
  }
  EXPECT_GT(accepted, 0U);
  if (seconds > 0)
    std::cerr << '\n' << seed - first << " programs, of which " << accepted << " were accepted\n";
}

}  // namespace
}  // namespace weir::test
