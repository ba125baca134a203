#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <span>
#include <string_view>

namespace shoal {

/// Writes a PNG file from rows of pixels: from the top, three bytes a pixel (red, green, blue). An old file is replaced
/// by a whole one or not at all. `load_texture` reads the file back.
Status save_png(std::string_view path, int width, int height, std::span<const std::uint8_t> rgb);

}  // namespace shoal
