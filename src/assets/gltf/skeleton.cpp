#include "assets/gltf/skeleton.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <set>

namespace shoal::detail {
namespace {

constexpr float max_seconds = 1e9F;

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

/// These roots and their descendants, depth first. No node has two parents by now, so none comes twice.
std::vector<std::uint32_t> depth_first_order(const tinygltf::Model& document, std::span<const int> roots) {
    std::vector<std::uint32_t> found;
    for (std::vector<int> waiting(roots.rbegin(), roots.rend()); !waiting.empty();) {
        found.push_back(waiting.back());
        waiting.pop_back();
        const std::vector<int>& children = document.nodes[found.back()].children;
        waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    return found;
}

void link_nodes(const tinygltf::Model& document, Rig& rig) {
    for (std::uint32_t parent = 0; parent < rig.nodes.size(); ++parent) {
        for (const int child : document.nodes[parent].children) {
            if (const auto other = std::exchange(rig.nodes[child].parent, parent))
                refuse({"nodes[", child, "] is a child of both nodes[", *other, "] and nodes[", parent, "]"});
        }
    }
    std::vector<int> roots;
    for (std::size_t index = 0; index < rig.nodes.size(); ++index) {
        if (!rig.nodes[index].parent) roots.push_back(static_cast<int>(index));
    }
    rig.order = depth_first_order(document, roots);
    std::vector<bool> reached(rig.nodes.size());
    for (const std::uint32_t index : rig.order) reached[index] = true;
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
        joints.push_back({static_cast<std::uint32_t>(node), inverse_binds[joints.size()]});
    return joints;
}

/// Reads one animation channel. Returns nothing for the weights of a node that has no morph targets.
std::optional<KeyframeTrack> read_track(const tinygltf::Animation& animation, const tinygltf::AnimationChannel& channel,
                                        const Rig& rig, GltfAccessors& accessors) {
    constexpr std::string_view targets[] = {"translation", "rotation", "scale", "weights"};
    constexpr std::string_view interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    const auto* const target = std::ranges::find(targets, channel.target_path);
    if (target == std::end(targets)) refuse({unknown_name("path", channel.target_path, targets).message});
    if (std::cmp_greater_equal(channel.sampler, animation.samplers.size()))
        refuse({"its sampler is ", channel.sampler, ", but the animation has ", animation.samplers.size()});
    const tinygltf::AnimationSampler& sampler = animation.samplers[channel.sampler];
    const auto* const interpolation = std::ranges::find(interpolations, sampler.interpolation);
    if (interpolation == std::end(interpolations))
        refuse({unknown_name("interpolation", sampler.interpolation, interpolations).message});

    KeyframeTrack track{static_cast<std::uint32_t>(channel.target_node),
                        static_cast<KeyframeTrack::Target>(target - targets),
                        static_cast<KeyframeTrack::Interpolation>(interpolation - interpolations),
                        accessors.floats<float>(sampler.input, "times")};
    if (!std::ranges::is_sorted(track.times) || std::max(-track.times.front(), track.times.back()) > max_seconds)
        refuse({"its times must rise, and be within ", max_seconds, " seconds of 0"});
    const Rig::Node& node = rig.nodes[track.node];
    const bool is_morph = track.target == KeyframeTrack::Target::weights;
    if (is_morph && node.weights.empty()) return std::nullopt;
    if (!is_morph && node.matrix) refuse({"it moves nodes[", track.node, "], which has a matrix"});

    const std::size_t width = is_morph ? node.weights.size() : track.target == KeyframeTrack::Target::rotation ? 4 : 3;
    track.values = accessors.read<float>(sampler.output, is_morph ? 1 : width, *target);
    const std::size_t needed =
        track.times.size() * width * (track.interpolation == KeyframeTrack::Interpolation::cubic ? 3 : 1);
    if (track.values.size() != needed)
        refuse({"its ", track.times.size(), " keys need ", needed, " numbers, not ", track.values.size()});
    return track;
}

/// Shifts an animation that has negative times to start at 0. glTF allows none, but Blender has written them.
void start_at_zero_or_later(Animation& animation) {
    float earliest = 0;
    for (const KeyframeTrack& track : animation.tracks) earliest = std::min(earliest, track.times.front());
    for (KeyframeTrack& track : animation.tracks) {
        for (float& time : track.times) time -= earliest;
    }
}

}  // namespace

Rig read_skeleton(const tinygltf::Model& document, GltfAccessors& accessors, Budget& memory) {
    Rig rig;
    memory.spend(document.nodes.size(), 2 * sizeof(Rig::Node) + sizeof(mat4));
    for (const tinygltf::Node& source : document.nodes) {
        Rig::Node node;
        // Some exporters write the identity on a node that they animate.
        mat4 matrix(1);
        copy_numbers(source.matrix, &matrix[0].x);
        if (matrix != mat4(1)) node.matrix = matrix;
        copy_numbers(source.translation, &node.translation.x);
        copy_numbers(source.rotation, &node.rotation.x);
        copy_numbers(source.scale, &node.scale.x);
        node.weights = insist(unless_refused({"nodes[", rig.nodes.size(), "]: "},
                                             [&] { return morph_weights(document, source, memory); }));
        rig.nodes.push_back(std::move(node));
    }
    link_nodes(document, rig);
    for (const tinygltf::Skin& skin : document.skins) {
        memory.spend(skin.joints.size(), sizeof(Rig::Joint) + sizeof(mat4));
        rig.skins.push_back(
            insist(unless_refused({"skins[", rig.skins.size(), "]: "}, [&] { return read_joints(skin, accessors); })));
    }
    return rig;
}

std::vector<Animation> read_animations(const tinygltf::Model& document, const Rig& rig, GltfAccessors& accessors) {
    std::vector<Animation> animations;
    std::set<std::string> taken;
    for (const tinygltf::Animation& source : document.animations) {
        Animation animation{source.name.empty() ? concat({"clip ", animations.size()}) : source.name};
        while (!taken.insert(normalize_name(animation.name)).second) animation.name += concat({" ", animations.size()});
        for (const tinygltf::AnimationChannel& channel : source.channels) {
            std::optional<KeyframeTrack> track = insist(unless_refused(
                {"animations[", animations.size(), "], the channel for nodes[", channel.target_node, "]: "},
                [&] { return read_track(source, channel, rig, accessors); }));
            if (track) animation.tracks.push_back(*std::move(track));
        }
        start_at_zero_or_later(animation);
        animations.push_back(std::move(animation));
    }
    return animations;
}

std::vector<std::uint32_t> scene_nodes(const tinygltf::Model& document, const Rig& rig) {
    if (document.scenes.empty()) return rig.order;
    const int scene = std::max(document.defaultScene, 0);
    std::set<int> listed;
    for (const int root : document.scenes[scene].nodes) {
        if (rig.nodes[root].parent) refuse({"scenes[", scene, "] lists nodes[", root, "], which has a parent"});
        if (!listed.insert(root).second) refuse({"scenes[", scene, "] lists nodes[", root, "] twice"});
    }
    return depth_first_order(document, document.scenes[scene].nodes);
}

}  // namespace shoal::detail
