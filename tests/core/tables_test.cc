#include <gtest/gtest.h>

#include <map>
#include <random>

#include "weir/core/detail/key_numbers.h"
#include "weir/core/detail/ordered_table.h"

namespace weir::detail {
namespace {

/// The one key whose tag is that of an empty slot.
constexpr std::uint64_t lookAlike = 0xB7E151628AED2A6B;

/// Calls `check` with lists of words and of texts, from tiny to more than a `WordCache` takes.
void withKeys(const auto& check) {
  std::vector<std::uint64_t> words{0, lookAlike};
  std::vector<std::string> texts{"", std::string(1, '\0')};
  for (const std::size_t count : {4U, 20U, 2000U, 20'000U}) {
    while (words.size() < count) {
      words.push_back(words.size() % 2 == 0 ? words.size() << 20 : words.size() - 2);
      texts.push_back(std::to_string(words.size() * words.size() * words.size()));
    }
    check(words);
    check(texts);
  }
}

template <Probing P, class Key>
void compareWithMap(const std::vector<Key>& keys) {
  std::mt19937 random(1);
  KeyIndex<Key, int, P> table;
  std::map<Key, int> model;
  for (int step = 0; step < 30'000; ++step) {
    const Key& key = keys[random() % keys.size()];
    if (random() % 3 == 0) {
      ASSERT_EQ(table.erase(key), model.erase(key) == 1);
    } else {
      ASSERT_EQ(table.at(key) += step, model[key] += step);
    }
    ASSERT_EQ(table.size(), model.size());
  }
  std::size_t confirmed = 0;
  for (const Key& key : keys) {
    ASSERT_EQ(table.lookUp(key) != nullptr, model.contains(key));
    if constexpr (P == Probing::Grouped) {
      const auto hint = table.hint(key, hashKey(key));
      if (!hint.confirms(hint.likeliest(), key)) continue;
      ASSERT_EQ(&hint.likeliest().value, table.lookUp(key));
      ++confirmed;
    }
  }
  if (P == Probing::Grouped) {
    EXPECT_GE(confirmed, model.size() / 2);
  }
}

TEST(KeyIndex, BehavesAsAMapAndNoHintMisleads) {
  withKeys([](const auto& keys) {
    compareWithMap<Probing::Sparse>(keys);
    compareWithMap<Probing::Grouped>(keys);
  });
}

TEST(KeyNumbers, AreGivenInOrderOfArrival) {
  withKeys([]<class Key>(const std::vector<Key>& keys) {
    std::mt19937 random(2);
    KeyNumbers<Key> numbers;
    std::map<Key, std::uint32_t> model;
    for (int round = 0; round < 200; ++round) {
      std::vector<Key> batch;
      std::vector<std::uint32_t> expected, actual(100);
      while (batch.size() < actual.size()) {
        batch.push_back(keys[random() % keys.size()]);
        expected.push_back(model.emplace(batch.back(), model.size() + 1).first->second);
      }
      numbers.numberEach(std::span<const Key>(batch), std::identity(), actual.data());
      ASSERT_EQ(actual, expected);
    }
  });
}

using Table = OrderedTable<std::uint64_t, int>;

std::uint64_t keyOf(std::uint64_t i) { return lookAlike + (i - 3) * 7919; }

/// Key `i` of `count` must have been born at `i`, and counted twice.
void expectDrainedInOrder(Table& table, std::uint64_t count) {
  std::uint64_t next = 0, right = 0;
  table.drain([&](std::uint64_t key, int value, std::uint64_t birth) {
    right += key == keyOf(next) && value == 2 && birth == next;
    ++next;
  });
  EXPECT_EQ(next, count);
  EXPECT_EQ(right, count);
}

TEST(OrderedTable, DrainsInOrderOfBirthAcrossGrowthAndReuse) {
  Table table;
  for (const std::uint64_t count : {150'000U, 10U, 1U}) {
    for (std::uint64_t i = 0; i < 2 * count; ++i) {
      const std::uint64_t key = keyOf(i % count), hash = hashKey(key);
      ++table.at(key, hash, i);
    }
    expectDrainedInOrder(table, count);
  }
}

TEST(OrderedTable, SortsKeysThatCameOutOfOrder) {
  Table table;
  for (std::uint64_t i = 100; i-- > 0;) table.at(keyOf(i), hashKey(keyOf(i)), i) = 2;
  table.sort();
  expectDrainedInOrder(table, 100);
}

TEST(OrderedTable, ANumberedOneKeepsItsKeysAsItWidens) {
  Table table;
  for (const std::uint32_t count : {300U, 10U}) {
    for (std::uint32_t i = 0; i < 2 * count; ++i) {
      table.makeRoom(i % count + 2);
      ++table.addNumbered(i % count + 1, keyOf(i % count), i);
    }
    expectDrainedInOrder(table, count);
  }
}

}  // namespace
}  // namespace weir::detail
