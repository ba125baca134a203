#include <shoal/assets/hdr_image.hpp>

#include <algorithm>
#include <cstring>
#include <memory>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_NO_SIMD
#include <stb_image.h>

namespace shoal {
namespace {

/// Feeds stb_image, which takes the zeros that it reads past the end of a file for pixels, or loops on them for ever.
struct RadianceInput {
    static int read(void* self, char* out, int size) {
        auto& input = *static_cast<RadianceInput*>(self);
        if (input.rest.empty()) {
            input.is_cut_short = true;
            std::memset(out, '\n', size);
            return size;
        }
        const std::size_t count = input.rest.copy(out, size);
        input.rest.remove_prefix(count);
        return static_cast<int>(count);
    }

    static void skip(void* /*self*/, int /*count*/) {}
    static int has_ended(void* self) { return static_cast<RadianceInput*>(self)->is_cut_short ? 1 : 0; }

    static constexpr stbi_io_callbacks callbacks{read, skip, has_ended};

    std::string_view rest;
    bool is_cut_short = false;
};

Status check_hdr_size(int width, int height) {
    if (std::min(width, height) >= 1 && std::max(width, height) <= HdrImage::max_side &&
        std::size_t{1} * width * height <= HdrImage::max_pixels)
        return {};
    return Error{detail::concat({"it is ", width, " by ", height, " pixels, and may be up to 8192 by 4096"})};
}

}  // namespace

Status HdrImage::validate() const {
    if (Status fits = check_hdr_size(width, height); !fits) return fits;
    if (pixels.size() != std::size_t{1} * width * height) return Error{"its size does not fit its pixels"};
    const auto is_light = [](vec3 pixel) { return pixel.r >= 0 && pixel.g >= 0 && pixel.b >= 0; };
    return std::ranges::all_of(pixels, is_light) ? Status() : Error{"a pixel is negative or NaN"};
}

Result<HdrImage> parse_hdr_image(std::string_view bytes) {
    HdrImage image;
    RadianceInput header{bytes};
    if (stbi_info_from_callbacks(&RadianceInput::callbacks, &header, &image.width, &image.height, nullptr) == 0)
        return Error{"it is no Radiance image (.hdr) of RGBE pixels in rows from the top"};
    if (Status fits = check_hdr_size(image.width, image.height); !fits) return fits.error();
    const std::size_t count = std::size_t{1} * image.width * image.height;
    const Error cut_short{"it is cut short"};
    // Runs pack 127 pixels into 8 bytes at best, so a tiny file cannot ask for much memory.
    if (count / 16 > bytes.size()) return cut_short;

    RadianceInput input{bytes};
    const std::unique_ptr<float, void (*)(void*)> numbers(
        stbi_loadf_from_callbacks(&RadianceInput::callbacks, &input, &image.width, &image.height, nullptr, 3),
        stbi_image_free);
    if (input.is_cut_short) return cut_short;
    if (!numbers || std::size_t{1} * image.width * image.height != count) return Error{"its pixels are damaged"};
    image.pixels.resize(count);
    std::memcpy(static_cast<void*>(image.pixels.data()), numbers.get(), count * sizeof(vec3));
    return image;
}

}  // namespace shoal
