#pragma once

#include <shoal/container/detail/refusal.hpp>

#include <tiny_gltf.h>
#include <nlohmann/json.hpp>

#include <deque>
#include <set>

#include "assets/gltf/external_files.hpp"

namespace shoal::detail {

/// A member of a JSON object, or an empty object if there is none.
const nlohmann::json& member_of(const nlohmann::json& object, const char* name);

/// The object that an extension has added to another, or an empty one.
inline const nlohmann::json& extension_of(const nlohmann::json& object, const char* name) {
    return member_of(member_of(object, "extensions"), name);
}

/// A member that is a list of numbers, as a GLM vector. The schema has checked its length.
template <class Vector>
Vector numbers_of(const nlohmann::json& object, const char* name, Vector usual) {
    for (int i = 0; i < usual.length() && object.contains(name); ++i) usual[i] = object.at(name).at(i);
    return usual;
}

/// A parsed .gltf or .glb file, whose indices are all within their lists. Buffers and images are read as they are asked
/// for. Bad input is thrown as a Refusal.
class GltfFile {
public:
    /// The attribute under which `document` holds a primitive's indices, since tinygltf refuses sparse ones.
    static constexpr const char* indices_attribute = "indices";

    /// `bytes` and `read_external` must outlive the GltfFile.
    GltfFile(std::string_view bytes, ExternalFileReader read_external, std::uint64_t max_bytes);

    /// The document as tinygltf has parsed it, without its buffers and images. An animation channel that targets no
    /// node is left out.
    const tinygltf::Model& document() const { return document_; }

    /// An item of one of the document's lists, with those of its properties that the schema has checked. Materials,
    /// cameras, extras and extensions are only here.
    const nlohmann::json& json(const char* list, std::size_t index) const { return root_.at(list).at(index); }
    /// A whole list, which is empty if the document has none.
    const nlohmann::json& list(const char* name) const { return member_of(root_, name); }
    /// The lights of KHR_lights_punctual, and one of them.
    const nlohmann::json& lights() const { return member_of(extension_of(root_, "KHR_lights_punctual"), "lights"); }
    const nlohmann::json& light(std::size_t index) const;

    /// Records, once, a way in which what is made of the file may not look as its maker meant. Only the first
    /// 100 are kept.
    void note(std::string_view sentence);
    const std::vector<std::string>& notes() const { return notes_; }

    /// The bytes of a buffer view, decompressed.
    std::string_view view(int index);
    /// The bytes of an image, still encoded as PNG or JPEG.
    std::string_view image(int index);
    /// An image's name for messages, such as "images[0] ('fur.png')".
    std::string image_name(int index) const { return images_[index].name(); }

private:
    /// Where the bytes of a buffer or an image come from, and the bytes once they are read.
    struct Source {
        /// The place in the document, for messages, such as "buffers[0]".
        std::string place;
        std::optional<std::string> uri;
        /// For a buffer: its declared byteLength.
        std::size_t length = 0;
        /// For an image: the buffer view that holds it, or -1.
        int view = -1;
        std::optional<std::string_view> bytes = {};

        std::string name() const;
    };

    std::string_view buffer(int index);
    std::string_view fetch(const Source& source);

    ExternalFileReader read_external_;
    Budget size_;
    tinygltf::Model document_;
    nlohmann::json root_;
    std::vector<std::string> notes_;
    /// The BIN chunk, if the file is a .glb that has one.
    std::optional<std::string_view> binary_chunk_;
    std::vector<Source> buffers_;
    std::vector<Source> images_;
    /// Owns the bytes of external files and data URIs. A deque, so that views of them stay valid.
    std::deque<std::string> fetched_;
    /// The buffer views that have been decompressed.
    std::map<int, std::string> decompressed_;
};

}  // namespace shoal::detail
