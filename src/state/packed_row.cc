#include "weir/state/packed_row.h"

namespace weir {

detail::RowBytes::RowBytes(std::string_view bytes) {
  if (bytes.size() <= near_.size()) {
    size_ = static_cast<std::uint8_t>(bytes.copy(near_.data(), bytes.size()));
    return;
  }
  char* const own = new char[bytes.size()];
  const std::string_view view(own, bytes.copy(own, bytes.size()));
  std::memcpy(near_.data(), &view, sizeof(std::string_view));
  size_ = isFar;
}

RowCodec::RowCodec(RowTypes types) : types_(types) {
  for (const detail::RowType& type : types) {
    spares_.emplace_back(type.create(), type.destroy);
    spares_.emplace_back(type.create(), type.destroy);
  }
}

std::string_view RowCodec::pack(std::size_t type, const void* tuple) {
  detail::Bare::start(writer_, {});
  types_[type].write(writer_, tuple);
  return writer_.bytes();
}

void RowCodec::unpack(std::size_t type, std::string_view bytes, void* tuple) {
  detail::Bare::start(reader_, bytes);
  types_[type].read(reader_, tuple);
}

}  // namespace weir
