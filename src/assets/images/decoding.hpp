#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/container/detail/refusal.hpp>

namespace shoal::detail {

/// Decodes a PNG or a JPEG to RGBA, whatever colour space it claims. Bad input is thrown as a Refusal.
Texture decode_image(std::string_view bytes, Budget& memory);

/// Decodes a PNG to RGBA. Bad input is thrown as a Refusal.
Texture decode_png(std::string_view bytes, Budget& memory);
/// Decodes a JPEG to RGBA. Bad input is thrown as a Refusal.
Texture decode_jpeg(std::string_view bytes, Budget& memory);
/// Allocates a zeroed RGBA texture, charged to `memory`. Refuses a side of 0 or over `Texture::max_side`.
Texture blank_texture(std::uint64_t width, std::uint64_t height, Budget& memory);

}  // namespace shoal::detail
