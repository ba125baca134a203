#pragma once

#include <shoal/core/result.hpp>
#include <shoal/math/vector.hpp>

#include <string_view>
#include <vector>

namespace shoal {

/// A high dynamic range picture of all directions, as an equirectangular panorama: rows from straight up to straight
/// down, with -z in the middle and +x to the right of that. Its pixels are linear, and may be over 1.
struct HdrImage {
    static constexpr int max_side = 8192;
    static constexpr std::size_t max_pixels = std::size_t{1} << 25;

    int width = 0;
    int height = 0;
    std::vector<vec3> pixels = {};

    /// Checks the size, and that no pixel is negative or NaN.
    Status validate() const;
};

/// Reads a Radiance file (.hdr).
Result<HdrImage> load_hdr_image(std::string_view path);

/// Like `load_hdr_image`, but from the bytes of a file.
Result<HdrImage> parse_hdr_image(std::string_view bytes);

}  // namespace shoal
