#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/container/detail/refusal.hpp>

namespace shoal::detail {

/// A PNG or a JPEG, whatever colour space it claims. A fault is thrown as a Refusal.
Texture decode_image(std::string_view bytes, Budget& memory);

// Its parts.
Texture decode_jpeg(std::string_view bytes, Budget& memory);
Texture blank_texture(std::uint64_t width, std::uint64_t height, Budget& memory);

}  // namespace shoal::detail
