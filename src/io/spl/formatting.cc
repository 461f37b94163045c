// The workings of `Format`.

#include "io/spl/record_encoder.h"
#include "weir/io/spl_writers.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {
namespace {

class RecordFormatting final : public Formatting {
 public:
  RecordFormatting(OperatorContext& op, const Schema& schema, const SplWriteOptions& options)
      : owner_(op), encoder_(schema, options), timed_(options.records.hasDelayField) {}

  void start() override { encoder_.setTime(owner_.now()); }
  const std::string& format(const void* tuple) override { return encode(tuple); }
  const std::string& format(Punctuation punctuation) override { return encode(punctuation); }

 private:
  template <class Item>
  const std::string& encode(Item item) {
    if (timed_) encoder_.setTime(owner_.now());
    record_.clear();
    encoder_.append(item, record_);
    return record_;
  }

  OperatorContext& owner_;
  RecordEncoder encoder_;
  bool timed_;
  std::string record_;
};

}  // namespace

OperatorModel formattingModel() {
  return {.inputs = {{}},
          .outputs = {{.punctuation = OutputPunctuation::Preserving}},
          .regionRole = RegionRole::Member};
}

std::unique_ptr<Formatting> formatRecords(OperatorContext& op, const Schema& schema,
                                          const SplWriteOptions& options) {
  return std::make_unique<RecordFormatting>(op, schema, options);
}

}  // namespace weir::detail
