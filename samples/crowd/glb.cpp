#include <nlohmann/json.hpp>

#include <array>
#include <span>
#include <utility>

#include "crowd/character.hpp"

namespace crowd {
namespace {

using namespace shoal;

/// JSON whose real numbers are floats, so that they are written with a float's few digits.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

// glTF's codes for the component types of an accessor.
constexpr int gltf_byte = 5121;
constexpr int gltf_word = 5125;
constexpr int gltf_float = 5126;

Json json_of(vec3 v) { return {v.x, v.y, v.z}; }

/// Appends a value to a JSON list, and returns its index.
std::size_t append(Json& list, Json value) {
    list.push_back(std::move(value));
    return list.size() - 1;
}

/// The binary chunk of a .glb file, with a buffer view and an accessor for each array in it.
struct BinaryChunk {
    /// Adds `element_of(item)` of each item, and returns the accessor's index.
    template <class Items, class F>
    std::size_t add(const Items& items, int component, const char* type, const F& element_of) {
        const std::size_t start = bytes.size();
        for (const auto& item : items) {
            const auto element = element_of(item);
            bytes.append(reinterpret_cast<const char*>(&element), sizeof element);
        }
        const std::size_t view =
            append(views, {{"buffer", 0}, {"byteOffset", start}, {"byteLength", bytes.size() - start}});
        return append(accessors,
                      {{"bufferView", view}, {"componentType", component}, {"count", items.size()}, {"type", type}});
    }

    /// Gives the last accessor the bounds that glTF requires of positions and of keyframe times.
    void set_range(Json min, Json max) {
        accessors.back()["min"] = std::move(min);
        accessors.back()["max"] = std::move(max);
    }

    std::string bytes;
    Json views = Json::array();
    Json accessors = Json::array();
};

Json mesh_json(const Rigged& rigged, BinaryChunk& chunk) {
    const std::vector<Vertex>& vertices = rigged.mesh.vertices;
    const Bounds box = rigged.mesh.bounds();
    Json attributes;
    attributes["POSITION"] = chunk.add(vertices, gltf_float, "VEC3", [](const Vertex& v) { return v.position; });
    chunk.set_range(json_of(box.low), json_of(box.high));
    attributes["NORMAL"] = chunk.add(vertices, gltf_float, "VEC3", [](const Vertex& v) { return v.normal; });
    attributes["TEXCOORD_0"] = chunk.add(vertices, gltf_float, "VEC2", [](const Vertex& v) { return v.uv; });
    attributes["JOINTS_0"] = chunk.add(rigged.bindings, gltf_byte, "VEC4", [](const Rigged::Binding& b) {
        return std::array<std::uint8_t, 4>{b.bones[0], b.share > 0 ? b.bones[1] : std::uint8_t{0}};
    });
    attributes["WEIGHTS_0"] = chunk.add(rigged.bindings, gltf_float, "VEC4",
                                        [](const Rigged::Binding& b) { return vec4(1 - b.share, b.share, 0, 0); });
    const Json primitive = {{"attributes", attributes},
                            {"indices", chunk.add(rigged.mesh.indices, gltf_word, "SCALAR", std::identity())}};
    return {{"primitives", Json::array({primitive})}};
}

/// The glTF nodes: one for each bone, and then one for the mesh.
Json nodes_json(const Rigged& rigged) {
    Json nodes = Json::array();
    for (const Rigged::Bone& bone : rigged.bones) {
        const vec3 from = bone.parent < 0 ? vec3(0) : rigged.bones[bone.parent].joint;
        Json node = {{"name", bone.name}, {"translation", json_of(bone.joint - from)}};
        for (std::size_t i = 0; i < rigged.bones.size(); ++i) {
            if (std::cmp_equal(rigged.bones[i].parent, nodes.size())) node["children"].push_back(i);
        }
        nodes.push_back(std::move(node));
    }
    append(nodes, {{"mesh", 0}, {"skin", 0}});
    return nodes;
}

Json skin_json(const Rigged& rigged, BinaryChunk& chunk) {
    Json joints = Json::array();
    for (std::size_t i = 0; i < rigged.bones.size(); ++i) joints.push_back(i);
    const auto inverse_bind = [](const Rigged::Bone& bone) {
        mat4 matrix(1);
        matrix[3] = vec4(-bone.joint, 1);
        return matrix;
    };
    return {{"joints", joints}, {"inverseBindMatrices", chunk.add(rigged.bones, gltf_float, "MAT4", inverse_bind)}};
}

Json animation_json(const Rigged::Motion& motion, BinaryChunk& chunk) {
    std::vector<float> times;
    for (std::size_t key = 0; key < motion.places.size(); ++key)
        times.push_back(motion.seconds * (static_cast<float>(key) / static_cast<float>(motion.places.size() - 1)));
    const std::size_t input = chunk.add(times, gltf_float, "SCALAR", std::identity());
    chunk.set_range(Json::array({0}), Json::array({times.back()}));
    Json samplers = Json::array();
    Json channels = Json::array();
    const auto add_channel = [&](std::size_t node, const char* path, std::size_t output) {
        const std::size_t sampler = append(samplers, {{"input", input}, {"output", output}});
        append(channels, {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
    };
    add_channel(0, "translation", chunk.add(motion.places, gltf_float, "VEC3", std::identity()));
    for (std::size_t bone = 0; bone < motion.turns.front().size(); ++bone) {
        add_channel(bone, "rotation", chunk.add(motion.turns, gltf_float, "VEC4", [&](std::span<const quat> turns) {
            return vec4(turns[bone].x, turns[bone].y, turns[bone].z, turns[bone].w);
        }));
    }
    return {{"name", motion.name}, {"samplers", samplers}, {"channels", channels}};
}

std::string little_endian(std::size_t number) {
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift & 255);
    return bytes;
}

}  // namespace

std::string to_glb(const Rigged& rigged) {
    BinaryChunk binary;
    Json gltf;
    gltf["asset"]["version"] = "2.0";
    gltf["scene"] = 0;
    gltf["scenes"][0]["nodes"] = {0, rigged.bones.size()};
    gltf["nodes"] = nodes_json(rigged);
    gltf["meshes"][0] = mesh_json(rigged, binary);
    gltf["skins"][0] = skin_json(rigged, binary);
    gltf["animations"] = Json::array();
    for (const Rigged::Motion& motion : rigged.motions) append(gltf["animations"], animation_json(motion, binary));
    gltf["accessors"] = binary.accessors;
    gltf["bufferViews"] = binary.views;
    gltf["buffers"][0]["byteLength"] = binary.bytes.size();

    std::string json = gltf.dump();
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string chunks =
        little_endian(json.size()) + "JSON" + json + little_endian(binary.bytes.size()) + "BIN" + '\0' + binary.bytes;
    return "glTF" + little_endian(2) + little_endian(12 + chunks.size()) + chunks;
}

}  // namespace crowd
