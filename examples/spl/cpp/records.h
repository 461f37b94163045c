#pragma once

#include <map>
#include <string>

#include "weir/runtime/operator.h"

struct Price {
  std::string symbol;
  double price = 0;
};
WEIR_FIELDS(Price, symbol, price);

/// Passes on each price that beats its symbol's record by a margin.
class Records : public weir::Operator<weir::Inputs<Price>, weir::Outputs<Price>> {
 public:
  explicit Records(double margin) : margin_(margin) { declareState(records_); }

  void process(const Price& quote, std::size_t /*port*/) override {
    double& record = records_[quote.symbol];
    if (quote.price < record + margin_) return;
    record = quote.price;
    submit(quote);
  }

 private:
  double margin_;
  std::map<std::string, double> records_;
};
