#include "assets/images/decoding.hpp"

#include <algorithm>

namespace shoal::detail {

Texture blank_texture(std::uint64_t width, std::uint64_t height, Budget& memory) {
    if (std::min(width, height) == 0 || std::max(width, height) > Texture::max_side)
        refuse({"it is ", width, " by ", height, " pixels, and a side must be from 1 to ", Texture::max_side});
    memory.spend(4 * width * height);
    return {static_cast<int>(width), static_cast<int>(height),
            std::vector<std::uint8_t>(static_cast<std::size_t>(4 * width * height))};
}

Texture decode_image(std::string_view bytes, Budget& memory) {
    if (bytes.starts_with("\x89PNG")) return decode_png(bytes, memory);
    if (bytes.starts_with("\xFF\xD8\xFF")) return decode_jpeg(bytes, memory);
    if (bytes.starts_with("\xABKTX 20"))
        refuse({"it is a KTX2 (Basis) texture, which Shoal does not read. Export a PNG or a JPEG"});
    refuse({"it is neither a PNG nor a JPEG"});
}

}  // namespace shoal::detail
