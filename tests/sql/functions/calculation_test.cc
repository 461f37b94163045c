#include <gmock/gmock.h>

#include <random>

#include "sql/functions/expressions.h"

namespace weir::sql::test::calculation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const ExpressionPtr a = columnOf(0, Type::Int);

/// The rows have one column, a, which counts from 0. Each result is shown after its row's index.
std::vector<std::string> runOver(int count, const std::vector<Calculation::Step>& steps,
                                 const ExpressionPtr& output) {
  std::vector<Value> rows(count), results(count);
  for (int i = 0; i < count; ++i) rows[i].setInteger(i);
  std::vector<std::uint32_t> kept(count);
  kept.resize(Calculation(inputsOf({Type::Int}), steps, {output})
                  .run(rows.data(), 1, count, results.data(), 1, kept.data()));
  std::vector<std::string> shown(kept.size());
  for (std::size_t i = 0; i < kept.size(); ++i)
    shown[i] = std::to_string(kept[i]) + ':' + textOf(results[i], output->type);
  return shown;
}

/// Gives a, and counts how often it does.
ExpressionPtr counted(int& calls) {
  const auto compute = [&calls](std::span<const Value* const> arguments, Value& result) {
    ++calls;
    result = *arguments[0];
  };
  return callOwn({"COUNTED", {Type::Int}, Type::Int, compute}, {a}, {});
}

TEST(Calculation, EvaluatesABranchOnlyForItsRows) {
  const ExpressionPtr quotient = call("/", {number("6"), a}), isZero = call("=", {a, number("0")});
  const ExpressionPtr isLarge = call(">", {quotient, number("3")});
  EXPECT_THAT(runOver(3, {}, call("IF", {isZero, number("-1"), quotient})),
              testing::ElementsAre("0:-1", "1:6", "2:3"));
  EXPECT_THAT(runOver(3, {}, call("OR", {isZero, isLarge})),
              testing::ElementsAre("0:TRUE", "1:TRUE", "2:FALSE"));
  EXPECT_THAT(runOver(2, {}, call("AND", {call("NOT", {isZero}), isLarge})),
              testing::ElementsAre("0:FALSE", "1:TRUE"));
  EXPECT_THAT(runOver(2, {}, call("COALESCE", {call("NULLIF", {a, number("1")}), quotient})),
              testing::ElementsAre("0:0", "1:6"));
  EXPECT_THAT(runOver(3, {{call("NOT", {isZero})}, {isLarge}}, quotient),
              testing::ElementsAre("1:6"));
}

TEST(Calculation, ComputesADefinitionOnceAndOnlyIfNeeded) {
  int calls = 0;
  const ExpressionPtr defined = columnOf(7, Type::Int);
  const std::vector<Calculation::Step> steps{{counted(calls), 7}, {call(">=", {a, number("100")})}};
  const ExpressionPtr early = call("IF", {call("<", {a, number("300")}), defined, number("0")});
  EXPECT_EQ(runOver(1000, steps, early).size(), 900);
  EXPECT_EQ(std::exchange(calls, 0), 200);
  EXPECT_EQ(runOver(1000, steps, call("+", {early, defined})).front(), "100:200");
  EXPECT_EQ(calls, 900);
}

TEST(Calculation, TakesLinearTimeOverSharedSubtrees) {
  int calls = 0;
  ExpressionPtr doubled = counted(calls);
  for (int depth = 0; depth < 100; ++depth) doubled = call("GREATEST", {doubled, doubled});
  doubled = substitute(doubled, [](const Expression&) { return call("-", {a}); });
  EXPECT_EQ(runOver(5, {}, doubled).back(), "4:-4");
  EXPECT_EQ(outcomeOf(doubled, {Type::Int}, {Value::ofInteger(2)}), "-2");
  EXPECT_EQ(calls, 6);
  EXPECT_FALSE(contains(*doubled, &Expression::isVolatile));
  EXPECT_LT(canonicalText(*doubled, [](ColumnId) { return "a"; }).size(), 20'000);
}

TEST(Calculation, RefusesWhatNestsWithoutBound) {
  std::vector<Calculation::Step> steps;
  steps.reserve(5000);
  for (ColumnId column = 0; column < 5000; ++column)
    steps.push_back({call("-", {columnOf(column, Type::Int)}), column + 1});
  EXPECT_THROW(runOver(1, steps, columnOf(5000, Type::Int)), Mistake);

  const auto doubled = [](std::string_view constructor) {
    ExpressionPtr nested = a;
    for (int depth = 0; depth < 60; ++depth) nested = call(constructor, {nested, nested});
    return nested;
  };
  EXPECT_THROW(doubled("ROW"), Mistake);
  EXPECT_THAT(outcomeOf(doubled("ARRAY"), {Type::Int}, {Value::ofInteger(1)}), HasSubstr("64 MiB"));
}

TEST(Calculation, NamesTheExpressionAndTheFirstRowThatFails) {
  const Source source{"job.sql", "SELECT\n  a * 5000000,"};
  const ExpressionPtr product = callFunction("*", {a, number("5000000")}, {{&source, 9, 11}});
  // The division is evaluated first, but fails on a later row.
  const ExpressionPtr both =
      call("+", {call("/", {number("0"), call("-", {a, number("500")})}), product});
  EXPECT_THAT([&] { runOver(600, {}, both); },
              ThrowsMessage<DataError>("overflow: the result does not fit INT\n  in a * 5000000 at "
                                       "job.sql:2\n  for the row a = 430"));
}

TEST(Calculation, LetsAHostsFunctionFailOrEvaluate) {
  const auto compute = [](std::span<const Value* const> arguments, Value& result) {
    if (arguments[0]->integer() == 3) throw std::runtime_error("three is refused");
    result.setText(runOver(2, {}, call("*", {call("+", {a, number("4")}), number("2")})).back());
  };
  const ExpressionPtr own = callOwn({"OWN", {Type::BigInt}, Type::string(), compute}, {a}, {});
  EXPECT_EQ(runOver(3, {}, call("||", {cast(a, Type::string(), {}), own})).back(), "2:21:10");
  EXPECT_THAT([&] { runOver(4, {}, own); },
              ThrowsMessage<DataError>(HasSubstr("three is refused")));
}

/// Builds expressions over two INT columns from those that it has built before.
class RandomExpressions {
 public:
  explicit RandomExpressions(unsigned seed) : random_(seed) {
    for (int i = 0; i < 30; ++i) {
      const std::vector<ExpressionPtr> newTruths{
          call("<", {whole(), whole()}),  call("AND", {truth(), truth(), truth()}),
          call("OR", {truth(), truth()}), call("NOT", {truth()}),
          call("IS NULL", {whole()}),     call("IN", {whole(), number("1"), whole()}),
          call("=", {word(), word()})};
      truths_.push_back(pick(newTruths));
      wholes_.push_back(pick({call("CASE", {truth(), whole(), truth(), whole(), whole()}),
                              call("COALESCE", {whole(), whole()}),
                              call("%", {call("+", {whole(), whole()}), number("5")}),
                              call("LENGTH", {word()})}));
      words_.push_back(pick(
          {call("IF", {truth(), word(), word()}), call("REPEAT", {text("a long part"), whole()})}));
    }
  }

  ExpressionPtr truth() { return pick(truths_); }
  ExpressionPtr whole() { return pick(wholes_); }
  ExpressionPtr word() { return pick(words_); }
  Value cell() {
    return random_() % 4 == 0 ? Value() : Value::ofInteger(static_cast<int>(random_() % 3));
  }

 private:
  ExpressionPtr pick(const Expressions& among) { return among[random_() % among.size()]; }

  std::mt19937 random_;
  Expressions wholes_{a, columnOf(1, Type::Int), number("1")};
  Expressions truths_{call(">", {a, number("0")})};
  Expressions words_{text("")};
};

TEST(Calculation, GivesTheSameForABatchAsForEachRow) {
  constexpr std::size_t count = 300, width = 3;
  std::vector<Value> rows(count * width), results(count * width), single(width);
  std::vector<std::uint32_t> kept(count);
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomExpressions random(seed);
    for (Value& cell : rows) cell = random.cell();
    std::vector<Calculation::Step> steps;
    if (seed % 2 == 0) steps.push_back({random.truth()});
    const Calculation calculation(inputsOf({Type::Int, Type::Int}), steps,
                                  {random.truth(), random.whole(), random.word()});
    const std::size_t passed =
        calculation.run(rows.data(), width, count, results.data(), width, kept.data());
    std::size_t next = 0;
    for (std::size_t row = 0; row < count; ++row) {
      if (!calculation.runOne(&rows[row * width], 1, &rows[row * width + 1], single.data()))
        continue;
      ASSERT_EQ(kept[next], row) << "seed " << seed;
      for (std::size_t i = 0; i < width; ++i)
        ASSERT_TRUE(std::is_eq(compare(results[next * width + i], single[i]))) << "seed " << seed;
      ++next;
    }
    EXPECT_EQ(passed, next);
  }
}

}  // namespace
}  // namespace weir::sql::test::calculation
