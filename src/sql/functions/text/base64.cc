#include "sql/functions/text/base64.h"

#include <nettle/base64.h>

#include <cstdint>

namespace weir::sql {

void appendBase64(std::string_view bytes, std::string& text) {
  const std::size_t start = text.size();
  text.resize(start + BASE64_ENCODE_RAW_LENGTH(bytes.size()));
  base64_encode_raw(text.data() + start, bytes.size(),
                    reinterpret_cast<const std::uint8_t*>(bytes.data()));
}

bool readBase64(std::string_view text, std::string& bytes) {
  base64_decode_ctx decoder{};
  base64_decode_init(&decoder);
  std::size_t size = BASE64_DECODE_LENGTH(text.size());
  bytes.resize(size);
  const bool valid =
      base64_decode_update(&decoder, &size, reinterpret_cast<std::uint8_t*>(bytes.data()),
                           text.size(), text.data()) != 0;
  bytes.resize(valid ? size : 0);
  return valid && decoder.bits < 6;
}

}  // namespace weir::sql
