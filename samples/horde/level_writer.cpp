#include "level_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace horde {
namespace {

using namespace shoal;

std::string joined(const std::vector<std::string>& parts) {
    std::string text;
    for (const std::string& part : parts) text.append(text.empty() ? "" : ",").append(part);
    return text;
}

std::string json_list(const std::vector<std::string>& parts) { return "[" + joined(parts) + "]"; }
std::string json_object(const std::vector<std::string>& members) { return "{" + joined(members) + "}"; }
std::string json_member(std::string_view key, const std::string& value) { return json_text(key) + ":" + value; }
std::string json_member(std::string_view key, std::size_t value) { return json_member(key, std::to_string(value)); }

/// glTF's colours are linear. Four decimals hide that `pow` may round otherwise on another platform.
vec3 linear_of(vec3 srgb) {
    vec3 linear;
    for (int i = 0; i < 3; ++i) {
        const double exact = srgb[i] < 0.04045F ? srgb[i] / 12.92 : std::pow((srgb[i] + 0.055) / 1.055, 2.4);
        linear[i] = static_cast<float>(std::round(exact * 10'000) / 10'000);
    }
    return linear;
}

std::string little_endian(std::size_t number) {
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift & 0xFFU);
    return bytes;
}

}  // namespace

std::string json_of(float number) {
    char digits[32];
    return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
}

std::string json_of(vec3 numbers) { return json_list({json_of(numbers.x), json_of(numbers.y), json_of(numbers.z)}); }

std::string json_text(std::string_view text) { return '"' + std::string(text) + '"'; }

template <class T>
std::size_t LevelWriter::add_array(const std::vector<T>& elements, std::string_view type, std::string_view more) {
    constexpr std::size_t gltf_word = 5125;
    constexpr std::size_t gltf_float = 5126;
    const std::size_t bytes = elements.size() * sizeof(T);
    std::vector<std::string> accessor{json_member("bufferView", views_.size()),
                                      json_member("componentType", std::is_integral_v<T> ? gltf_word : gltf_float),
                                      json_member("count", elements.size()), json_member("type", json_text(type))};
    if (!more.empty()) accessor.emplace_back(more);
    accessors_.push_back(json_object(accessor));
    views_.push_back(json_object(
        {json_member("buffer", 0), json_member("byteOffset", binary_.size()), json_member("byteLength", bytes)}));
    binary_.append(reinterpret_cast<const char*>(elements.data()), bytes);
    return accessors_.size() - 1;
}

void LevelWriter::add_shape(const std::string& name, const Mesh& mesh) {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec3> colors;
    for (const Vertex& vertex : mesh.vertices) {
        positions.push_back(vertex.position);
        normals.push_back(vertex.normal);
        colors.push_back(linear_of(vertex.color));
    }
    const Bounds box = mesh.bounds();
    const std::string range = joined({json_member("min", json_of(box.low)), json_member("max", json_of(box.high))});
    std::vector<std::string> attributes{json_member("POSITION", add_array(positions, "VEC3", range)),
                                        json_member("NORMAL", add_array(normals, "VEC3"))};
    if (std::ranges::any_of(colors, [](vec3 color) { return color != vec3(1); }))
        attributes.push_back(json_member("COLOR_0", add_array(colors, "VEC3")));
    shapes_[name] = joined({json_member("attributes", json_object(attributes)),
                            json_member("indices", add_array(mesh.indices, "SCALAR"))});
}

std::size_t LevelWriter::mesh(const std::string& shape, vec3 color) {
    const std::string name = color == vec3(1) ? shape : shape + " " + json_of(color);
    const auto [known, is_new] = mesh_indices_.try_emplace(name, meshes_.size());
    if (!is_new) return known->second;
    const vec3 linear = linear_of(color);
    const std::string base = json_list({json_of(linear.r), json_of(linear.g), json_of(linear.b), "1"});
    const std::string surface = json_object({json_member("baseColorFactor", base), json_member("metallicFactor", 0)});
    const std::string primitive = json_object({shapes_.at(shape), json_member("material", materials_.size())});
    materials_.push_back(json_object({json_member("pbrMetallicRoughness", surface)}));
    meshes_.push_back(
        json_object({json_member("name", json_text(name)), json_member("primitives", json_list({primitive}))}));
    return known->second;
}

std::size_t LevelWriter::add(Node node) {
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
}

std::string LevelWriter::node_json(const Node& node, const std::vector<std::string>& children) {
    const auto [place, size, turn] = node.transform;
    std::vector<std::string> members;
    if (!node.name.empty()) members.push_back(json_member("name", json_text(node.name)));
    if (!children.empty()) members.push_back(json_member("children", json_list(children)));
    if (node.mesh) members.push_back(json_member("mesh", *node.mesh));
    if (place != vec3(0)) members.push_back(json_member("translation", json_of(place)));
    if (turn != no_rotation)
        members.push_back(
            json_member("rotation", json_list({json_of(turn.x), json_of(turn.y), json_of(turn.z), json_of(turn.w)})));
    if (size != vec3(1)) members.push_back(json_member("scale", json_of(size)));

    std::vector<std::string> extensions;
    if (node.light) {
        extensions.push_back(json_member("KHR_lights_punctual", json_object({json_member("light", lights_.size())})));
        lights_.push_back(json_object({json_member("type", json_text("point")),
                                       json_member("color", json_of(linear_of(node.light->color))),
                                       json_member("intensity", json_of(node.light->intensity)),
                                       json_member("range", json_of(node.light->range))}));
    }
    if (!node.instances.empty()) {
        std::vector<vec3> places;
        std::vector<vec3> sizes;
        std::vector<vec4> rotations;
        for (const auto& [at, scale, rotation] : node.instances) {
            places.push_back(at);
            sizes.push_back(scale);
            rotations.emplace_back(rotation.x, rotation.y, rotation.z, rotation.w);
        }
        const std::string attributes = json_object({json_member("TRANSLATION", add_array(places, "VEC3")),
                                                    json_member("ROTATION", add_array(rotations, "VEC4")),
                                                    json_member("SCALE", add_array(sizes, "VEC3"))});
        extensions.push_back(
            json_member("EXT_mesh_gpu_instancing", json_object({json_member("attributes", attributes)})));
    }
    if (!extensions.empty()) members.push_back(json_member("extensions", json_object(extensions)));

    std::vector<std::string> extras;
    for (const auto& [key, value] : node.extras) extras.push_back(json_member(key, value));
    if (!extras.empty()) members.push_back(json_member("extras", json_object(extras)));
    return json_object(members);
}

std::string LevelWriter::to_glb() && {
    std::vector<std::string> roots;
    std::vector<std::vector<std::string>> children(nodes_.size());
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        const std::optional<std::size_t> parent = nodes_[index].parent;
        (parent ? children[*parent] : roots).push_back(std::to_string(index));
    }
    std::vector<std::string> nodes;
    for (const Node& node : nodes_) nodes.push_back(node_json(node, children[nodes.size()]));

    const std::string lights = json_object({json_member("lights", json_list(lights_))});
    std::string json = json_object(
        {R"("asset":{"version":"2.0","generator":"Horde"})",
         R"("extensionsUsed":["EXT_mesh_gpu_instancing","KHR_lights_punctual"])",
         json_member("extensions", json_object({json_member("KHR_lights_punctual", lights)})), json_member("scene", 0),
         json_member("scenes", json_list({json_object({json_member("nodes", json_list(roots))})})),
         json_member("nodes", json_list(nodes)), json_member("meshes", json_list(meshes_)),
         json_member("materials", json_list(materials_)), json_member("accessors", json_list(accessors_)),
         json_member("bufferViews", json_list(views_)),
         json_member("buffers", json_list({json_object({json_member("byteLength", binary_.size())})}))});
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string chunks =
        little_endian(json.size()) + "JSON" + json + little_endian(binary_.size()) + "BIN" + '\0' + binary_;
    return "glTF" + little_endian(2) + little_endian(12 + chunks.size()) + chunks;
}

}  // namespace horde
