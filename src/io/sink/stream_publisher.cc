// Standard output, a pipe or a device: nothing shows what it has already been given.

#include <algorithm>
#include <utility>

#include "io/sink/publisher.h"
#include "io/transport/written_file.h"

namespace weir::detail {
namespace {

// The rows stay out of the checkpoint. With them, every resume would repeat the last cut's rows,
// even after a clean stop.
class StreamPublisher final : public Publisher {
 public:
  StreamPublisher(std::string path, Compression compression)
      : path_(std::move(path)), compression_(compression) {}

  void save(Staged staged, Checkpoint& checkpoint) override {
    pending_ = std::move(staged);
    checkpoint << ++saves_;
  }

  void publish() override {
    for (const FilePiece& piece : pending_.pieces) {
      if (!sink_) sink_ = openOutput(path_, Opening::Empty, compression_);
      sink_->write(piece.bytes);
    }
    pending_ = {};
  }

  // What is pending still counts if it belongs to this cut, whose notice then never came.
  void restore(Checkpoint& checkpoint) override {
    const auto restored = checkpoint.take<std::uint64_t>();
    if (restored != saves_) pending_ = {};
    saves_ = std::max(saves_, restored);
  }

  void restoreInitialState() override { pending_ = {}; }
  bool canRollBack() const override { return false; }

  void close() override {
    if (sink_) sink_->close();
  }

 private:
  std::string path_;
  Compression compression_;
  std::unique_ptr<ByteSink> sink_;
  Staged pending_;
  std::uint64_t saves_ = 0;
};

}  // namespace

std::unique_ptr<Publisher> publishToStream(const std::string& path, Compression compression) {
  return std::make_unique<StreamPublisher>(path, compression);
}

}  // namespace weir::detail
