// Not stb_image: that of Debian 12 writes out of bounds on a damaged JPEG, and inflates a PNG to any size.

#include "assets/images/decoding.hpp"

#include <spng.h>

#include <algorithm>
#include <memory>

namespace shoal::detail {
namespace {

/// For what a PNG has beside its pixels.
constexpr std::size_t max_chunk_bytes = 16 << 20;

Texture decode_png(std::string_view bytes, Budget& memory) {
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> decoder(spng_ctx_new(0), spng_ctx_free);
    const auto check = [](int error) {
        if (error != 0) refuse({"it is damaged or cut short (", spng_strerror(error), ")"});
    };
    check(spng_set_chunk_limits(decoder.get(), max_chunk_bytes, max_chunk_bytes));
    check(spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size()));
    spng_ihdr header{};
    check(spng_get_ihdr(decoder.get(), &header));
    Texture texture = blank_texture(header.width, header.height, memory);
    check(spng_decode_image(decoder.get(), texture.pixels.data(), texture.pixels.size(), SPNG_FMT_RGBA8,
                            SPNG_DECODE_TRNS));
    return texture;
}

}  // namespace

Texture blank_texture(std::uint64_t width, std::uint64_t height, Budget& memory) {
    if (std::min(width, height) == 0 || std::max(width, height) > Texture::max_side)
        refuse({"it is ", width, " by ", height, " pixels, and a side must be from 1 to ", Texture::max_side});
    memory.spend(4 * width * height);
    return {static_cast<int>(width), static_cast<int>(height), std::vector<std::uint8_t>(4 * width * height)};
}

Texture decode_image(std::string_view bytes, Budget& memory) {
    if (bytes.starts_with("\x89PNG")) return decode_png(bytes, memory);
    if (bytes.starts_with("\xFF\xD8\xFF")) return decode_jpeg(bytes, memory);
    refuse({"it is neither a PNG nor a JPEG"});
}

}  // namespace shoal::detail
