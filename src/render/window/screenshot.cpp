#include <shoal/core/output_file.hpp>
#include <shoal/render/window.hpp>

#include <stb_image_write.h>

namespace shoal {

Status Image::save_png(std::string_view path) const {
    if (pixels.empty()) {
        return Error{detail::concat({"cannot write '", path, "': the image is empty. Draw a frame before capture()"})};
    }
    if (width <= 0 || height <= 0 || pixels.size() != std::size_t{3} * width * height) {
        return Error{detail::concat({"cannot write '", path, "': the image's size does not fit its pixels"})};
    }
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();
    const auto append = [](void* output, void* bytes, int size) {
        static_cast<OutputFile*>(output)->write({static_cast<const char*>(bytes), static_cast<std::size_t>(size)});
    };
    if (stbi_write_png_to_func(append, &*file, width, height, 3, pixels.data(), 3 * width) == 0) {
        return Error{detail::concat({"cannot write '", path, "': no memory to encode it"})};
    }
    return std::move(*file).commit();
}

}  // namespace shoal
