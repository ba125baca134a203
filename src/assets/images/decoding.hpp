#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/container/detail/refusal.hpp>

namespace shoal::detail {

/// Decodes a PNG or a JPEG to RGBA, whatever colour space it claims. Bad input is thrown as a Refusal.
Texture decode_image(std::string_view bytes, Budget& memory);

// The decoder of each format, and the allocation that both share, which refuses a size beyond the limits.
Texture decode_png(std::string_view bytes, Budget& memory);
Texture decode_jpeg(std::string_view bytes, Budget& memory);
Texture blank_texture(std::uint64_t width, std::uint64_t height, Budget& memory);

}  // namespace shoal::detail
