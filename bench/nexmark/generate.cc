// The answers depend on the order of the random draws. So each is a statement of its own, or an
// operand of `<<`, and the tables of padding and channels are drawn when they are first needed.

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "../workloads.h"
#include "nexmark.h"

namespace bench::nexmark {
namespace {

using Number = std::uint64_t;

/// 2023-11-14 23:50:00 in milliseconds, so the date changes after 600,000 events.
constexpr Number startTime = 1'700'005'800'000;
/// Of persons and of auctions.
constexpr Number firstId = 1000;

struct Time {
  Number milliseconds;
};

/// No field is empty or needs quotes.
class CsvFile {
 public:
  explicit CsvFile(const std::filesystem::path& path) : path_(path), file_(path) {}

  CsvFile& operator<<(std::string_view text) {
    row_.append(text) += ',';
    return *this;
  }
  CsvFile& operator<<(Number number) { return *this << std::to_string(number); }
  CsvFile& operator<<(Time time) {
    if (const auto second = static_cast<std::time_t>(time.milliseconds / 1000); second != second_) {
      second_ = second;
      std::tm parts{};
      std::strftime(stamp_.data(), stamp_.size(), "%F %T.", gmtime_r(&second, &parts));
    }
    row_ += stamp_.data();
    return *this << std::to_string(1000 + time.milliseconds % 1000).substr(1);
  }

  void endRow() {
    row_.back() = '\n';
    file_ << row_;
    row_.clear();
  }

  void close() {
    file_.close();
    if (!file_) throw std::runtime_error("cannot write " + path_.string());
  }

 private:
  std::filesystem::path path_;
  std::ofstream file_;
  std::string row_;
  std::time_t second_ = -1;
  std::array<char, 32> stamp_{};
};

/// 10^(6 k / 2^12) and then 10^(6 k / 2^24), for k below 2^12. Square roots and products round
/// alike everywhere, which `pow` does not.
std::vector<double> powersOfTen() {
  std::vector<double> powers(8192, 1.0);
  double root = 1e6;
  for (const Number half : {0U, 4096U}) {
    for (Number bit = 2048; bit > 0; bit /= 2) {
      root = std::sqrt(root);
      for (Number k = 0; k < 4096; ++k) {
        if ((k & bit) != 0) powers[half + k] *= root;
      }
    }
  }
  return powers;
}

/// The hot person or auction changes after 100 new ones.
Number hot(Number newest) { return newest - newest % 100; }

class Site {
 public:
  void person(CsvFile& out, Number id, Number now) {
    constexpr std::array given{"Alice", "Bruno", "Chen", "Dara",   "Emeka", "Freya",
                               "Goran", "Hana",  "Ivan", "Jamila", "Kofi"};
    constexpr std::array family{"Larsen", "Moreau", "Novak",  "Okafor", "Petrov",
                                "Quinn",  "Rossi",  "Suzuki", "Torres"};
    constexpr std::array cities{"Tucson", "Flagstaff", "San Diego", "Sacramento", "Pocatello",
                                "Eugene", "Salem",     "Spokane",   "Tacoma",     "Laramie"};
    constexpr std::array states{"AZ", "CA", "ID", "OR", "WA", "WY"};
    std::string name(oneOf(given));
    name.append(" ").append(oneOf(family));
    std::string email = word(6, '.') + '@';
    email += word(4, '-') + ".com";
    std::string card(19, ' ');
    for (std::size_t i = 0; i < card.size(); ++i) {
      if (i % 5 != 4) card[i] = static_cast<char>('0' + below(10));
    }
    const std::string_view city = oneOf(cities);
    out << firstId + id << name << email << card << city << oneOf(states) << Time{now}
        << padding(10 + name.size() + email.size() + card.size() + city.size(), 200);
    out.endRow();
  }

  void auction(CsvFile& out, Number id, Number newestPerson, Number now) {
    const std::string item = word(19, ' '), description = word(99, ' ');
    const Number opening = price(), reserve = opening + price();
    // On average, that is when 100 more auctions have opened.
    const Number expires = now + 1 + below(3332);
    const Number seller = below(4) > 0 ? hot(newestPerson) : around(newestPerson, 1000);
    out << firstId + id << item << description << opening << reserve << Time{now} << Time{expires}
        << firstId + seller << 10 + below(5) << padding(48 + item.size() + description.size(), 500);
    out.endRow();
  }

  void bid(CsvFile& out, Number newestAuction, Number newestPerson, Number now) {
    if (channels_.empty()) drawChannels();
    const Number item = below(2) > 0 ? hot(newestAuction) : around(newestAuction, 101);
    // The hot bidder is not the hot seller.
    const Number bidder = below(4) > 0 ? hot(newestPerson) + 1 : around(newestPerson, 1000);
    const Channel& channel = channels_[below(2) > 0 ? below(4) : 4 + below(10'000)];
    out << firstId + item << firstId + bidder << price() << channel.name << channel.url << Time{now}
        << padding(32, 100);
    out.endRow();
  }

 private:
  struct Channel {
    std::string name, url = "https://www.example.com/";
  };

  /// `limit` is at most 2^32.
  Number below(Number limit) { return (mix(state_ += golden) >> 32) * limit >> 32; }
  char letter() { return static_cast<char>('a' + below(26)); }
  std::string_view oneOf(const auto& choices) { return choices[below(choices.size())]; }

  /// Of 3 to `longest` letters. Within it, one in 13 is `gap`.
  std::string word(Number longest, char gap) {
    std::string text(3 + below(longest - 2), gap);
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (i == 0 || i + 1 == text.size() || below(13) > 0) text[i] = letter();
    }
    return text;
  }

  /// Brings a record of `used` bytes to `average`, give or take a fifth of the difference.
  std::string_view padding(Number used, Number average) {
    while (letters_.size() < 1 << 20) letters_ += letter();
    const Number mean = average - used, spread = (mean + 2) / 5;
    const Number size = mean - spread + below(2 * spread + 1);
    return std::string_view(letters_).substr(below(letters_.size() - size), size);
  }

  /// Log-uniform from 100 to 100,000,000.
  Number price() {
    const Number k = below(1 << 24);
    return static_cast<Number>(std::llround(100 * powers_[k >> 12] * powers_[4096 + (k & 4095)]));
  }

  /// One of the `recent` ids that end at `newest`, or of the next ten, which do not exist yet.
  Number around(Number newest, Number recent) {
    const Number oldest = newest + 1 - std::min(newest + 1, recent);
    return oldest + below(newest + 11 - oldest);
  }

  /// Four hot ones, then 10,000 others.
  void drawChannels() {
    channels_ = {{"Apple"}, {"Google"}, {"Facebook"}, {"Baidu"}};
    for (int i = 0; i < 10'000; ++i) channels_.push_back({"channel-" + std::to_string(i)});
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      std::string& url = channels_[i].url;
      for (int depth = 0; depth < 3; ++depth) url += word(4, '_') + '/';
      url += "item.htm?query=1";
      if (i >= 4 && below(10) > 0) url += "&channel_id=" + std::to_string(below(1U << 31));
    }
  }

  Number state_ = 0;
  std::vector<double> powers_ = powersOfTen();
  std::string letters_;
  std::vector<Channel> channels_;
};

}  // namespace

void generate(std::uint64_t events, const std::string& folder) {
  const std::filesystem::path place(folder);
  std::filesystem::create_directories(place);
  CsvFile persons(place / "person.csv"), auctions(place / "auction.csv"), bids(place / "bid.csv"),
      labels(place / "side_input.csv");
  Site site;
  // Each round of 50 has a person, 3 auctions and 46 bids.
  for (Number i = 0; i < events; ++i) {
    const Number round = i / 50, turn = i % 50;
    if (turn == 0) {
      site.person(persons, round, startTime + i);
    } else if (turn <= 3) {
      site.auction(auctions, 3 * round + turn - 1, round, startTime + i);
    } else {
      site.bid(bids, 3 * round + 2, round, startTime + i);
    }
  }
  for (Number key = 0; key < 10'000; ++key) (labels << key << key << Time{startTime}).endRow();
  for (CsvFile* file : {&persons, &auctions, &bids, &labels}) file->close();
}

}  // namespace bench::nexmark
