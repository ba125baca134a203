#include <array>
#include <charconv>
#include <span>

#include "crowd/character.hpp"

namespace crowd {
namespace {

using namespace shoal;

// glTF's numbers for these types.
constexpr int gltf_byte = 5121;
constexpr int gltf_word = 5125;
constexpr int gltf_float = 5126;

std::string json_of(float number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

std::string json_of(vec3 v) { return '[' + json_of(v.x) + "," + json_of(v.y) + "," + json_of(v.z) + "]"; }

/// The members of a JSON list.
struct List {
    /// Returns its index.
    std::string add(const std::string& member) {
        members += (count > 0 ? "," : "") + member;
        return std::to_string(count++);
    }
    std::string json() const { return "[" + members + "]"; }

    std::string members;
    int count = 0;
};

/// The binary part of the file, with an accessor for each array in it.
struct Arrays {
    /// Adds `element_of(item)` of each item, and returns the accessor's index.
    template <class Items, class F>
    std::string add(const Items& items, int component, const char* type, const F& element_of,
                    const std::string& more = "") {
        const std::size_t start = bytes.size();
        for (const auto& item : items) {
            const auto element = element_of(item);
            bytes.append(reinterpret_cast<const char*>(&element), sizeof element);
        }
        const std::string view = views.add(R"({"buffer":0,"byteOffset":)" + std::to_string(start) +
                                           R"(,"byteLength":)" + std::to_string(bytes.size() - start) + "}");
        return accessors.add(R"({"bufferView":)" + view + R"(,"componentType":)" + std::to_string(component) +
                             R"(,"count":)" + std::to_string(items.size()) + R"(,"type":")" + type + '"' + more + "}");
    }

    std::string bytes;
    List views;
    List accessors;
};

std::string mesh_json(const Rigged& rigged, Arrays& arrays) {
    const std::vector<Vertex>& vertices = rigged.mesh.vertices;
    const Bounds box = rigged.mesh.bounds();
    List attributes;
    attributes.add(R"("POSITION":)" + arrays.add(
                                          vertices, gltf_float, "VEC3", [](const Vertex& v) { return v.position; },
                                          R"(,"min":)" + json_of(box.low) + R"(,"max":)" + json_of(box.high)));
    attributes.add(R"("NORMAL":)" + arrays.add(vertices, gltf_float, "VEC3", [](const Vertex& v) { return v.normal; }));
    attributes.add(R"("TEXCOORD_0":)" + arrays.add(vertices, gltf_float, "VEC2", [](const Vertex& v) { return v.uv; }));
    attributes.add(R"("JOINTS_0":)" + arrays.add(rigged.bindings, gltf_byte, "VEC4", [](const Rigged::Binding& b) {
        return std::array<std::uint8_t, 4>{b.bones[0], b.share > 0 ? b.bones[1] : std::uint8_t{0}};
    }));
    attributes.add(R"("WEIGHTS_0":)" + arrays.add(rigged.bindings, gltf_float, "VEC4", [](const Rigged::Binding& b) {
        return vec4(1 - b.share, b.share, 0, 0);
    }));
    return R"({"primitives":[{"attributes":{)" + attributes.members + R"(},"indices":)" +
           arrays.add(rigged.mesh.indices, gltf_word, "SCALAR", std::identity()) + "}]}";
}

/// One for each bone, and then that of the mesh.
List nodes_of(const Rigged& rigged) {
    List nodes;
    for (const Rigged::Bone& bone : rigged.bones) {
        List children;
        for (std::size_t i = 0; i < rigged.bones.size(); ++i) {
            if (rigged.bones[i].parent == nodes.count) children.add(std::to_string(i));
        }
        const vec3 from = bone.parent < 0 ? vec3(0) : rigged.bones[bone.parent].joint;
        nodes.add(R"({"name":")" + bone.name + R"(","translation":)" + json_of(bone.joint - from) +
                  (children.count > 0 ? R"(,"children":)" + children.json() : "") + "}");
    }
    nodes.add(R"({"mesh":0,"skin":0})");
    return nodes;
}

std::string skin_json(const Rigged& rigged, Arrays& arrays) {
    List joints;
    for (std::size_t i = 0; i < rigged.bones.size(); ++i) joints.add(std::to_string(i));
    const auto inverse_bind = [](const Rigged::Bone& bone) {
        mat4 matrix(1);
        matrix[3] = vec4(-bone.joint, 1);
        return matrix;
    };
    return R"({"joints":)" + joints.json() + R"(,"inverseBindMatrices":)" +
           arrays.add(rigged.bones, gltf_float, "MAT4", inverse_bind) + "}";
}

std::string animation_json(const Rigged::Motion& motion, Arrays& arrays) {
    std::vector<float> times;
    for (std::size_t key = 0; key < motion.places.size(); ++key)
        times.push_back(motion.seconds * (static_cast<float>(key) / static_cast<float>(motion.places.size() - 1)));
    const std::string input =
        arrays.add(times, gltf_float, "SCALAR", std::identity(), R"(,"min":[0],"max":[)" + json_of(times.back()) + "]");
    List samplers;
    List channels;
    const auto add_channel = [&](std::size_t node, const char* path, const std::string& output) {
        channels.add(R"({"sampler":)" + samplers.add(R"({"input":)" + input + R"(,"output":)" + output + "}") +
                     R"(,"target":{"node":)" + std::to_string(node) + R"(,"path":")" + path + R"("}})");
    };
    add_channel(0, "translation", arrays.add(motion.places, gltf_float, "VEC3", std::identity()));
    for (std::size_t bone = 0; bone < motion.turns.front().size(); ++bone) {
        add_channel(bone, "rotation", arrays.add(motion.turns, gltf_float, "VEC4", [&](std::span<const quat> turns) {
            return vec4(turns[bone].x, turns[bone].y, turns[bone].z, turns[bone].w);
        }));
    }
    return R"({"name":")" + motion.name + R"(","samplers":)" + samplers.json() + R"(,"channels":)" + channels.json() +
           "}";
}

std::string little_endian(std::size_t number) {
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift & 255);
    return bytes;
}

}  // namespace

std::string to_glb(const Rigged& rigged) {
    Arrays arrays;
    const std::string mesh = mesh_json(rigged, arrays);
    const std::string skin = skin_json(rigged, arrays);
    List animations;
    for (const Rigged::Motion& motion : rigged.motions) animations.add(animation_json(motion, arrays));

    std::string json = R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0,)" +
                       std::to_string(rigged.bones.size()) + R"(]}],"nodes":)" + nodes_of(rigged).json() +
                       R"(,"meshes":[)" + mesh + R"(],"skins":[)" + skin + R"(],"animations":)" + animations.json() +
                       R"(,"accessors":)" + arrays.accessors.json() + R"(,"bufferViews":)" + arrays.views.json() +
                       R"(,"buffers":[{"byteLength":)" + std::to_string(arrays.bytes.size()) + "}]}";
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string chunks =
        little_endian(json.size()) + "JSON" + json + little_endian(arrays.bytes.size()) + "BIN" + '\0' + arrays.bytes;
    return "glTF" + little_endian(2) + little_endian(12 + chunks.size()) + chunks;
}

}  // namespace crowd
