#include "store/manifest.h"

#include <xxhash.h>

namespace weir::detail {
namespace {

constexpr std::string_view magic = "WEIRCKPT";
constexpr std::uint64_t formatVersion = 2;
constexpr std::size_t numberBytes = 8;

void put(std::string& bytes, std::uint64_t number) {
  for (std::size_t i = 0; i < numberBytes; ++i) bytes += static_cast<char>(number >> (8 * i));
}

void put(std::string& bytes, std::string_view text) {
  put(bytes, text.size());
  bytes += text;
}

class Reader {
 public:
  Reader(std::string_view bytes, const std::string& path) : rest_(bytes), path_(path) {}

  std::uint64_t number() {
    const std::string_view bytes = take(numberBytes);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < numberBytes; ++i) {
      value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    return value;
  }

  std::string text() { return std::string(take(number())); }

  void expectEnd() const {
    if (!rest_.empty()) throw Damage(path_ + " is damaged: it goes on after its last operator");
  }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw Damage(path_ + " is damaged: it ends within a value");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
  const std::string& path_;
};

/// What lies between the magic and the checksum. Every version has those two, so that a flipped
/// bit in the version cannot pass for a newer format.
std::string_view checkedContent(std::string_view bytes, const std::string& path) {
  if (bytes.size() < magic.size() + numberBytes || !bytes.starts_with(magic)) {
    throw Damage(path + " is damaged: it does not start as a checkpoint does");
  }
  const std::string_view summed = bytes.substr(0, bytes.size() - numberBytes);
  if (Reader(bytes.substr(summed.size()), path).number() !=
      XXH3_64bits(summed.data(), summed.size())) {
    throw Damage(path + " is damaged: its checksum does not match");
  }
  return summed.substr(magic.size());
}

Manifest::Part readPart(Reader& reader) {
  const std::uint64_t checkpoint = reader.number();
  if (checkpoint == 0) return {.bytes = reader.text()};
  return {
      .blob = {checkpoint, reader.number(), reader.number(), {reader.number(), reader.number()}}};
}

}  // namespace

Blob::Hash hashOfBlob(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

std::vector<Blob> Manifest::blobs() const {
  std::vector<Blob> all;
  for (const Operator& op : operators) {
    for (const Part& part : op.parts) {
      if (part.isBlob()) all.push_back(part.blob);
    }
  }
  return all;
}

std::string encode(const Manifest& manifest) {
  std::string bytes(magic);
  put(bytes, formatVersion);
  put(bytes, manifest.number);
  put(bytes, manifest.finished ? 1U : 0U);
  put(bytes, manifest.operators.size());
  for (const Manifest::Operator& op : manifest.operators) {
    put(bytes, op.name);
    put(bytes, op.description);
    put(bytes, op.cut);
    put(bytes, op.parts.size());
    for (const Manifest::Part& part : op.parts) {
      const Blob& blob = part.blob;
      put(bytes, blob.checkpoint);
      if (part.isBlob()) {
        for (const auto n : {blob.index, blob.size, blob.hash[0], blob.hash[1]}) put(bytes, n);
      } else {
        put(bytes, part.bytes);
      }
    }
  }
  put(bytes, XXH3_64bits(bytes.data(), bytes.size()));
  return bytes;
}

Manifest decodeManifest(std::string_view bytes, const std::string& path) {
  Reader reader(checkedContent(bytes, path), path);
  // The versions differ only in what the parts may hold.
  if (const std::uint64_t version = reader.number(); version == 0 || version > formatVersion) {
    throw StateError(path + " has format version " + std::to_string(version) +
                     ", but this Weir reads only versions 1 to " + std::to_string(formatVersion) +
                     ": use the newer Weir that wrote it");
  }
  Manifest manifest{.number = reader.number(), .finished = reader.number() != 0};
  for (std::uint64_t operators = reader.number(); operators > 0; --operators) {
    Manifest::Operator op{reader.text(), reader.text(), static_cast<std::int64_t>(reader.number())};
    for (std::uint64_t parts = reader.number(); parts > 0; --parts) {
      op.parts.push_back(readPart(reader));
    }
    manifest.operators.push_back(std::move(op));
  }
  reader.expectEnd();
  return manifest;
}

}  // namespace weir::detail
