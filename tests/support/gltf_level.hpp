#pragma once

#include <shoal/assets/mesh.hpp>

#include <string>

namespace support {

/// A small glTF level around nodes that a test writes. Mesh 0 is "Box", a cube, and mesh 1 is "Floor", a square of 20.
/// Accessor 4 has three translations for instances, 2 apart along x.
struct GltfLevel {
    /// The items of the list "nodes".
    std::string nodes;
    /// Further members of the document, each with a comma after it.
    std::string more = {};
    float floor_height = 0;
    float box_side = 1;
    std::string box_name = "Box";

    /// The bytes of the one buffer.
    std::string buffer() const {
        std::string bytes;
        const auto add = [&](const auto& value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
        const shoal::Mesh cube = shoal::Mesh::cube(shoal::vec3(1));
        const shoal::Mesh square = shoal::Mesh::plane(shoal::vec3(1));
        for (const shoal::Vertex& vertex : cube.vertices) add(vertex.position * box_side);
        for (const std::uint32_t index : cube.indices) add(index);
        for (const shoal::Vertex& vertex : square.vertices)
            add(vertex.position * 20.0F + shoal::vec3(0, floor_height, 0));
        for (const std::uint32_t index : square.indices) add(index);
        for (const float x : {0.0F, 2.0F, 4.0F}) add(shoal::vec3(x, 0, 0));
        return bytes;
    }

    /// The text of the file. Its buffer is the file `uri`, or by default lies in the text.
    std::string text(const std::string& uri = {}) const {
        return R"({"asset": {"version": "2.0"}, )" + more + R"("nodes": [)" + nodes + R"(],
            "meshes": [{"name": ")" +
               box_name + R"(", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]},
                       {"name": "Floor", "primitives": [{"attributes": {"POSITION": 2}, "indices": 3}]}],
            "accessors": [{"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 24, "type": "VEC3"},
                          {"bufferView": 0, "byteOffset": 288, "componentType": 5125, "count": 36, "type": "SCALAR"},
                          {"bufferView": 0, "byteOffset": 432, "componentType": 5126, "count": 4, "type": "VEC3"},
                          {"bufferView": 0, "byteOffset": 480, "componentType": 5125, "count": 6, "type": "SCALAR"},
                          {"bufferView": 0, "byteOffset": 504, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 540}],
            "buffers": [{"byteLength": 540, "uri": ")" +
               (uri.empty() ? data_uri() : uri) + R"("}]})";
    }

    /// The members that give a node three instances, and that give a document a light of each type and two cameras.
    static constexpr const char* instanced =
        R"("extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 4}}})";
    static constexpr const char* lights_and_cameras = R"(
        "extensions": {"KHR_lights_punctual": {"lights": [
            {"type": "point", "color": [1, 0.2140411, 0], "intensity": 40, "range": 9},
            {"type": "spot", "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}},
            {"type": "directional", "intensity": 1000}]}},
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25, "zfar": 80}},
                    {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 3, "znear": 0.5, "zfar": 50}}],)";

private:
    std::string data_uri() const {
        constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::string uri = "data:application/octet-stream;base64,";
        std::uint32_t bits = 0;
        int count = 0;
        for (const char byte : buffer()) {
            bits = bits << 8 | static_cast<unsigned char>(byte);
            for (count += 8; count >= 6;) uri += digits[bits >> (count -= 6) & 63];
        }
        return uri;
    }
};

}  // namespace support
