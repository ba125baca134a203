#pragma once

#include <shoal/container/detail/refusal.hpp>

#include <tiny_gltf.h>

#include <deque>
#include <set>

#include "assets/outside_files.hpp"

namespace shoal::detail {

/// A .gltf or .glb file, whose indices are all within their lists. Buffers and images are read as they are asked for. A
/// fault is thrown as a Refusal.
class GltfFile {
public:
    /// `document` has a primitive's indices as this attribute, since tinygltf refuses sparse ones.
    static constexpr const char* indices_attribute = "indices";

    /// `bytes` and `outside` must outlive it.
    GltfFile(std::string_view bytes, OutsideFiles outside, std::uint64_t max_bytes);

    /// Without its buffers and images. A channel that is for no node is left out.
    const tinygltf::Model& document() const { return document_; }

    /// Those that it uses, but does not require.
    const std::set<std::string>& unread_extensions() const { return unread_extensions_; }

    std::string_view view(int index);
    /// Still encoded.
    std::string_view image(int index);
    /// Such as "images[0] ('fur.png')".
    std::string image_name(int index) const { return images_[index].name(); }

private:
    struct Source {
        /// Such as "buffers[0]".
        std::string place;
        std::optional<std::string> uri;
        /// Of a buffer.
        std::size_t length = 0;
        /// Of an image.
        int view = -1;
        std::optional<std::string_view> bytes = {};

        std::string name() const;
    };

    std::string_view buffer(int index);
    std::string_view fetch(const Source& source);

    OutsideFiles outside_;
    Budget size_;
    tinygltf::Model document_;
    std::set<std::string> unread_extensions_;
    /// That of a .glb.
    std::optional<std::string_view> binary_chunk_;
    std::vector<Source> buffers_;
    std::vector<Source> images_;
    std::deque<std::string> fetched_;
};

}  // namespace shoal::detail
