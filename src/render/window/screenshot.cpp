#include <shoal/assets/png.hpp>
#include <shoal/render/window.hpp>

namespace shoal {

Status Image::save_png(std::string_view path) const {
    if (pixels.empty()) {
        return Error{detail::concat({"cannot write '", path, "': the image is empty. Draw a frame before capture()"})};
    }
    return shoal::save_png(path, width, height, pixels);
}

}  // namespace shoal
