#include "assets/gltf/nodes.hpp"

#include <algorithm>
#include <set>

namespace shoal::detail {
namespace {

/// About what a node takes, here and in what is made of it.
constexpr std::size_t bytes_per_node = 2 * sizeof(Rig::Node);

/// Copies a JSON array into floats. The schema has checked that it has as many numbers as the target holds, or none.
void copy_numbers(const std::vector<double>& numbers, float* first) {
    std::ranges::transform(numbers, first, [](double number) { return static_cast<float>(number); });
}

std::vector<float> morph_weights(const tinygltf::Model& document, const tinygltf::Node& node, Budget& memory) {
    if (node.mesh < 0) return {};
    const tinygltf::Mesh& mesh = document.meshes[node.mesh];
    std::size_t targets = 0;
    for (const tinygltf::Primitive& primitive : mesh.primitives) targets = std::max(targets, primitive.targets.size());
    memory.spend(targets + mesh.primitives.size(), sizeof(float));
    const std::vector<double>& given = node.weights.empty() ? mesh.weights : node.weights;
    if (!given.empty() && given.size() != targets)
        refuse({"it has ", given.size(), " weights for ", targets, " morph targets"});
    std::vector<float> weights(targets);
    copy_numbers(given, weights.data());
    return weights;
}

Rig::Node read_node(const tinygltf::Model& document, std::uint32_t index, Budget& memory) {
    const tinygltf::Node& source = document.nodes[index];
    Rig::Node node{index, source.name};
    node.children.assign(source.children.begin(), source.children.end());
    // Some exporters write the identity on a node that they animate.
    mat4 matrix(1);
    copy_numbers(source.matrix, &matrix[0].x);
    if (matrix != mat4(1)) node.matrix = mat4x3(matrix);
    std::array<float, 4> rotation{0, 0, 0, 1};
    copy_numbers(source.rotation, rotation.data());
    node.transform.rotation = unit_rotation(rotation);
    copy_numbers(source.translation, &node.transform.translation.x);
    copy_numbers(source.scale, &node.transform.scale.x);
    if (source.mesh >= 0) node.mesh = source.mesh;
    if (source.skin >= 0 && !document.skins[source.skin].joints.empty()) node.skin = source.skin;
    node.weights = morph_weights(document, source, memory);
    return node;
}

/// Moves a node's mesh to a child for each instance that EXT_mesh_gpu_instancing lists.
void add_instances(const nlohmann::json& attributes, std::uint32_t parent, Rig& rig, GltfAccessors& accessors,
                   Budget& memory) {
    const auto read = [&]<class T>(const char* name, T /*element*/) {
        return attributes.contains(name) ? accessors.floats<T>(attributes.at(name), name) : std::vector<T>();
    };
    const std::vector<vec3> translations = read("TRANSLATION", vec3());
    const std::vector<vec4> rotations = read("ROTATION", vec4());
    const std::vector<vec3> scales = read("SCALE", vec3());
    const std::size_t count = std::max({translations.size(), rotations.size(), scales.size()});
    for (const std::size_t size : {translations.size(), rotations.size(), scales.size()}) {
        if (size != 0 && size != count)
            refuse({"its instances have ", size, " of one attribute and ", count, " of another"});
    }
    if (count == 0) return;
    memory.spend(count, bytes_per_node);
    const std::optional<std::uint32_t> mesh = std::exchange(rig.nodes[parent].mesh, std::nullopt);
    for (std::size_t i = 0; i < count; ++i) {
        const BoneTransform transform{translations.empty() ? vec3(0) : translations[i],
                                      rotations.empty() ? no_rotation : unit_rotation({&rotations[i].x, 4}),
                                      scales.empty() ? vec3(1) : scales[i]};
        rig.nodes[parent].children.push_back(static_cast<std::uint32_t>(rig.nodes.size()));
        rig.nodes.push_back({.source = parent, .transform = transform, .mesh = mesh});
    }
}

void link_nodes(Rig& rig) {
    for (std::uint32_t parent = 0; parent < rig.nodes.size(); ++parent) {
        for (const std::uint32_t child : rig.nodes[parent].children) {
            if (const auto other = std::exchange(rig.nodes[child].parent, parent))
                refuse({"nodes[", child, "] is a child of both nodes[", *other, "] and nodes[", parent, "]"});
        }
    }
    for (std::uint32_t index = 0; index < rig.nodes.size(); ++index) {
        if (!rig.nodes[index].parent) rig.roots.push_back(index);
    }
    std::vector<bool> reached(rig.nodes.size());
    for (const std::uint32_t index : rig.subtrees(rig.roots)) reached[index] = true;
    if (const auto lost = std::find(reached.begin(), reached.end(), false); lost != reached.end())
        refuse({"the ancestors of nodes[", lost - reached.begin(), "] go round in a circle"});
}

std::vector<Rig::Joint> read_joints(const tinygltf::Skin& skin, GltfAccessors& accessors) {
    const std::vector<mat4> inverse_binds =
        skin.inverseBindMatrices < 0 ? std::vector(skin.joints.size(), mat4(1))
                                     : accessors.floats<mat4>(skin.inverseBindMatrices, "inverseBindMatrices");
    if (inverse_binds.size() < skin.joints.size())
        refuse({"it has ", inverse_binds.size(), " matrices for ", skin.joints.size(), " joints"});
    std::vector<Rig::Joint> joints;
    for (const int node : skin.joints)
        joints.push_back({static_cast<std::uint32_t>(node), mat4x3(inverse_binds[joints.size()])});
    return joints;
}

}  // namespace

Rig read_rig(GltfFile& file, GltfAccessors& accessors, Budget& memory) {
    const tinygltf::Model& document = file.document();
    Rig rig;
    memory.spend(document.nodes.size(), bytes_per_node);
    rig.nodes.resize(document.nodes.size());
    for (std::uint32_t index = 0; index < document.nodes.size(); ++index) {
        insist(unless_refused({"nodes[", index, "]: "}, [&] {
            rig.nodes[index] = read_node(document, index, memory);
            const nlohmann::json& instancing = extension_of(file.json("nodes", index), "EXT_mesh_gpu_instancing");
            if (rig.nodes[index].skin && !instancing.empty()) file.note("the instances of a skinned mesh are left out");
            if (rig.nodes[index].mesh && !rig.nodes[index].skin)
                add_instances(member_of(instancing, "attributes"), index, rig, accessors, memory);
        }));
    }
    link_nodes(rig);
    for (const tinygltf::Skin& skin : document.skins) {
        memory.spend(skin.joints.size(), sizeof(Rig::Joint) + sizeof(mat4));
        rig.skins.push_back(
            insist(unless_refused({"skins[", rig.skins.size(), "]: "}, [&] { return read_joints(skin, accessors); })));
    }
    return rig;
}

std::vector<std::uint32_t> scene_roots(const tinygltf::Model& document, const Rig& rig) {
    if (document.scenes.empty()) return rig.roots;
    const int scene = std::max(document.defaultScene, 0);
    const std::vector<int>& roots = document.scenes[scene].nodes;
    std::set<int> listed;
    for (const int root : roots) {
        if (rig.nodes[root].parent) refuse({"scenes[", scene, "] lists nodes[", root, "], which has a parent"});
        if (!listed.insert(root).second) refuse({"scenes[", scene, "] lists nodes[", root, "] twice"});
    }
    return {roots.begin(), roots.end()};
}

}  // namespace shoal::detail
