// Reads and writes PNG with libspng. stb_image is no choice for reading: that of Debian 12 inflates a PNG to any size,
// and writes out of bounds on a damaged JPEG.

#include <shoal/assets/png.hpp>

#include <shoal/core/output_file.hpp>

#include <spng.h>

#include <memory>

#include "assets/images/decoding.hpp"

namespace shoal {
namespace {

using PngContext = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

/// The most memory for the chunks that a PNG has beside its pixels.
constexpr std::size_t max_chunk_bytes = 16 << 20;

/// Returns libspng's error code, which is 0 for success.
int encode_png(OutputFile& file, int width, int height, std::span<const std::uint8_t> rgb) {
    const PngContext encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    if (!encoder) return SPNG_EMEM;
    const auto append = [](spng_ctx* /*context*/, void* output, void* bytes, std::size_t size) {
        static_cast<OutputFile*>(output)->write({static_cast<const char*>(bytes), size});
        return 0;
    };
    spng_ihdr header{.width = static_cast<std::uint32_t>(width),
                     .height = static_cast<std::uint32_t>(height),
                     .bit_depth = 8,
                     .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    if (const int error = spng_set_png_stream(encoder.get(), append, &file); error != 0) return error;
    if (const int error = spng_set_ihdr(encoder.get(), &header); error != 0) return error;
    return spng_encode_image(encoder.get(), rgb.data(), rgb.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
}

}  // namespace

Texture detail::decode_png(std::string_view bytes, Budget& memory) {
    const PngContext decoder(spng_ctx_new(0), spng_ctx_free);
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

Status save_png(std::string_view path, int width, int height, std::span<const std::uint8_t> rgb) {
    if (width <= 0 || height <= 0 || rgb.size() != std::size_t{3} * width * height)
        return Error{detail::concat({"cannot write '", path, "': the image's size does not fit its pixels"})};
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();
    if (const int error = encode_png(*file, width, height, rgb); error != 0)
        return Error{detail::concat({"cannot write '", path, "': ", spng_strerror(error)})};
    return std::move(*file).commit();
}

}  // namespace shoal
