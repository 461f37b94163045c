// An operator of one's own, which acts on punctuation.

#include <cstdio>
#include <utility>

#include "weir/weir.h"

/// Sums the numbers between window markers.
class GroupSum : public weir::Operator<weir::Inputs<int>, weir::Outputs<int>> {
 public:
  GroupSum() : Operator({.inputs = {{.punctuation = weir::InputPunctuation::Expecting}}}) {}

  void process(const int& number, std::size_t /*port*/) override { sum_ += number; }

  void process(weir::Punctuation /*marker*/, std::size_t /*port*/) override {
    submit(std::exchange(sum_, 0));
  }

 private:
  int sum_ = 0;
};

int main() {
  weir::Job job;
  job.from({1, 2, 3, 4, 5})
      .punctuate([](int number) { return number % 2 == 0; })
      .through<GroupSum>("sum")
      .forEach([](int sum) { std::printf("%d\n", sum); });  // 3, 7, 5
  job.run();
}
