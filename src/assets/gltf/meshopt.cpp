#include <meshoptimizer.h>

#include "assets/gltf/compression.hpp"

namespace shoal::detail {

std::string decode_meshopt(const nlohmann::json& extension, std::string_view buffer, Budget& memory) {
    const std::uint64_t offset = extension.value("byteOffset", 0U);
    const std::uint64_t length = extension.at("byteLength");
    const std::size_t stride = extension.at("byteStride");
    const std::size_t count = extension.at("count");
    const std::string mode = extension.at("mode");
    const std::string filter = extension.value("filter", "NONE");
    if (offset + length > buffer.size())
        refuse({"it ends at byte ", offset + length, " of a buffer of ", buffer.size()});

    // The library asserts these rules of the specification, and does not check them.
    const bool has_indices = (mode == "TRIANGLES" && count % 3 == 0) || mode == "INDICES";
    const bool fits_filter = filter == "NONE" || filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
                             (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8));
    if (has_indices ? filter != "NONE" || (stride != 2 && stride != 4)
                    : mode != "ATTRIBUTES" || !fits_filter || stride % 4 != 0 || stride == 0 || stride > 256) {
        refuse({"the mode ", mode.substr(0, 20), " and the filter ", filter.substr(0, 20), " do not go with ", count,
                " elements of ", stride, " bytes"});
    }

    memory.spend(count, stride);
    std::string bytes(count * stride, '\0');
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(buffer.data()) + offset,
               static_cast<std::size_t>(length)) != 0)
        refuse({"its compressed data is damaged"});
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

}  // namespace shoal::detail
