#include "assets/animation/skin_builder.hpp"

#include <shoal/math/affine.hpp>
#include <shoal/math/rotation.hpp>

#include <algorithm>
#include <unordered_set>

#include "assets/animation/pose_error.hpp"
#include "assets/animation/skinning.hpp"

namespace shoal::detail {
namespace {

vec4 transform_tangent(const mat4x3& matrix, vec4 tangent) {
    return {math::normalize_or(mat3(matrix) * vec3(tangent), vec3(0)), math::mirrors(matrix) ? -tangent.w : tangent.w};
}

/// Gives a flat-shaded primitive, and each of its morph targets, the normals of its triangles. Skinning on the GPU
/// cannot see a vertex's neighbours. `sign` is -1 if the triangles are wound for a mirror.
void add_flat_normals(Submesh& submesh, float sign, Budget& memory) {
    const std::vector<vec3>& positions = submesh.base.positions;
    const auto normals_with = [&](const std::vector<vec3>& offsets) {
        memory.spend(positions.size(), sizeof(vec3));
        const auto at = [&](std::size_t i) { return offsets.empty() ? positions[i] : positions[i] + offsets[i]; };
        std::vector<vec3> normals;
        for (std::size_t i = 0; i < positions.size(); i += 3)
            normals.insert(normals.end(), 3, sign * flat_normal(at(i), at(i + 1), at(i + 2)));
        return normals;
    };
    submesh.base.normals = normals_with({});
    for (Submesh::VertexArrays& target : submesh.targets) {
        if (target.positions.empty()) continue;
        target.normals = normals_with(target.positions);
        for (std::size_t i = 0; i < positions.size(); ++i) target.normals[i] -= submesh.base.normals[i];
    }
}

/// Sorts nodes that come after their parents by their depth. A bone's matrix must wait for its parent's, so in this
/// order the processor can work on several limbs at once.
std::vector<std::uint32_t> breadth_first(const Rig& rig, std::vector<std::uint32_t> nodes) {
    // Each node's depth, and its place among its equals.
    std::unordered_map<std::uint32_t, std::pair<std::size_t, std::size_t>> keys;
    for (const std::uint32_t node : nodes) {
        const auto parent = keys.find(rig.nodes[node].parent.value_or(node));
        keys.try_emplace(node, parent == keys.end() ? 0 : parent->second.first + 1, keys.size());
    }
    std::ranges::sort(nodes, {}, [&](std::uint32_t node) { return keys[node]; });
    return nodes;
}

}  // namespace

SkinBuilder::SkinBuilder(Model& model, const Rig& rig, const ModelNodes& nodes, std::span<const Animation> animations,
                         Budget& memory)
    : skeleton_(model.skeleton), skin_(model.skin), rig_(rig), memory_(memory) {
    std::unordered_set<std::uint32_t> skins;
    std::unordered_set<std::uint32_t> movable;
    for (const std::uint32_t index : nodes.meshes) {
        const std::optional<std::uint32_t> skin = rig.nodes[index].skin;
        if (!skin || !skins.insert(*skin).second) continue;
        for (const Rig::Joint& joint : rig.skins[*skin]) movable.insert(joint.node);
    }
    for (const Animation& animation : animations) {
        for (const KeyframeTrack& track : animation.tracks) {
            if (track.target != KeyframeTrack::Target::weights) movable.insert(track.node);
        }
    }
    if (movable.size() > Skeleton::max_bones) refuse({"it has more than ", Skeleton::max_bones, " bones"});

    memory.spend(nodes.hierarchy.size(), sizeof(Placement) + sizeof(Skeleton::Bone));
    for (const std::uint32_t index : breadth_first(rig, nodes.hierarchy)) place(index, movable.contains(index), nodes);
    rest_ = skeleton_.rest_pose();
    can_move_ = !movable.empty() || !animations.empty();
    if (!can_move_) skeleton_.morph_weights.clear();
}

void SkinBuilder::place(std::uint32_t index, bool is_bone, const ModelNodes& nodes) {
    const Rig::Node& node = rig_.nodes[index];
    const auto parent = node.parent ? placements_.find(*node.parent) : placements_.end();
    Placement placement = parent == placements_.end() ? Placement{.offset = nodes.to_model} : parent->second;
    if (!is_bone) {
        if (!nodes.is_bare_mesh) placement.offset = math::compose(placement.offset, node.local());
        if (!node.name.empty()) skeleton_.sockets.push_back({node.name, placement.bone, placement.offset});
    } else {
        if (node.matrix) placement.offset = math::compose(placement.offset, *node.matrix);
        const auto offset = placement.offset == mat4x3(1) ? std::nullopt : std::optional(placement.offset);
        skeleton_.bones.push_back({node.name, placement.bone, offset, node.matrix ? BoneTransform() : node.transform});
        placement.bone = static_cast<std::uint32_t>(skeleton_.bones.size() - 1);
        placement.offset = mat4x3(1);
    }

    // An instance shares the weights of its parent, unless that is not in the model.
    if (node.source == index || parent == placements_.end()) {
        std::vector<float>& weights = skeleton_.morph_weights;
        const std::vector<float>& own = rig_.nodes[node.source].weights;
        memory_.spend(own.size(), sizeof(float));
        placement.first_weight = static_cast<std::uint32_t>(weights.size());
        weights.insert(weights.end(), own.begin(), own.end());
    }
    placements_[index] = placement;
}

mat4x3 SkinBuilder::at_rest(std::uint32_t bone, const mat4x3& offset) const {
    return bone == Skeleton::no_bone ? offset : math::compose(rest_.bones[bone], offset);
}

bool SkinBuilder::mirrors(std::uint32_t node, bool is_skinned) const {
    if (const std::optional<std::uint32_t> skin = rig_.nodes[node].skin; skin && is_skinned) {
        const Rig::Joint& first = rig_.skins[*skin].front();
        return math::mirrors(at_rest(placements_.at(first.node).bone, first.inverse_bind));
    }
    const Placement& placement = placements_.at(node);
    return math::mirrors(at_rest(placement.bone, mat4x3(1))) != math::mirrors(placement.offset);
}

std::uint32_t SkinBuilder::target_of(const KeyframeTrack& track) const {
    const Placement& placement = placements_.at(track.node);
    return track.target == KeyframeTrack::Target::weights ? placement.first_weight : placement.bone;
}

std::uint32_t SkinBuilder::add_joint(std::uint32_t bone, const mat4x3& inverse_bind, std::optional<bool> is_mirrored) {
    if (skin_.joints.size() == MeshSkin::max_joints) refuse({"it has more than ", MeshSkin::max_joints, " joints"});
    if (can_move_) memory_.spend(sizeof(MeshSkin::Joint));
    palette_.push_back(at_rest(bone, inverse_bind));
    skin_.joints.push_back({bone, inverse_bind, is_mirrored.value_or(math::mirrors(palette_.back()))});
    return static_cast<std::uint32_t>(palette_.size() - 1);
}

std::uint32_t SkinBuilder::first_joint_of(std::uint32_t skin) {
    const auto [known, is_new] = skin_joints_.try_emplace(skin, palette_.size());
    std::optional<bool> is_mirrored;
    for (const Rig::Joint& joint : is_new ? rig_.skins[skin] : std::span<const Rig::Joint>())
        is_mirrored =
            skin_.joints[add_joint(placements_.at(joint.node).bone, joint.inverse_bind, is_mirrored)].is_mirrored;
    return known->second;
}

/// The joint of a primitive that follows one node. All such primitives on a bone share a joint, and are moved into the
/// bone's space for that, unless they have morph targets.
std::uint32_t SkinBuilder::rigid_joint(std::uint32_t node, Submesh& submesh) {
    const Placement& placement = placements_.at(node);
    if (!submesh.targets.empty()) return add_joint(placement.bone, placement.offset, mirrors(node, false));
    for (vec3& position : submesh.base.positions) position = placement.offset * vec4(position, 1);
    for (vec3& normal : submesh.base.normals) normal = transform_normal(mat3(placement.offset), normal);
    for (vec4& tangent : submesh.tangents) tangent = transform_tangent(placement.offset, tangent);
    if (!rigid_joints_.contains(placement.bone)) rigid_joints_[placement.bone] = add_joint(placement.bone, mat4x3(1));
    return rigid_joints_[placement.bone];
}

void SkinBuilder::add_vertices(const Submesh& submesh, std::uint32_t first_joint, std::uint32_t first_weight) {
    const std::size_t count = submesh.base.positions.size();
    const std::size_t width = submesh.influences.size() / count;
    memory_.spend(count,
                  submesh.targets.size() + (can_move_ ? sizeof(MeshSkin::Vertex) + sizeof(MeshSkin::Influence) : 0));
    for (std::size_t i = 0; i < count; ++i) {
        MeshSkin::Vertex vertex{submesh.base.positions[i], submesh.base.normals[i], width == 0 ? 1U : 0U};
        if (width == 0) skin_.influences.push_back({first_joint, 1});
        for (const MeshSkin::Influence& each : std::span(submesh.influences).subspan(i * width, width)) {
            if (each.weight == 0) break;
            skin_.influences.push_back({first_joint + each.joint, each.weight});
            ++vertex.influence_count;
        }
        for (std::uint32_t target = 0; target < submesh.targets.size(); ++target) {
            const auto& [positions, normals] = submesh.targets[target];
            const MeshSkin::MorphDelta delta{first_weight + target, positions.empty() ? vec3(0) : positions[i],
                                             normals.empty() ? vec3(0) : normals[i]};
            if (delta.position == vec3(0) && delta.normal == vec3(0)) continue;
            memory_.spend(sizeof delta);
            skin_.morph_deltas.push_back(delta);
            ++vertex.morph_count;
        }
        skin_.vertices.push_back(vertex);
    }
}

void SkinBuilder::add(std::uint32_t node, Submesh submesh, std::span<Vertex> vertices,
                      std::span<MapVertex> map_vertices) {
    const std::optional<std::uint32_t> skin = submesh.influences.empty() ? std::nullopt : rig_.nodes[node].skin;
    const std::uint32_t joint = skin ? first_joint_of(*skin) : rigid_joint(node, submesh);
    const bool is_flat = submesh.base.normals.empty();
    if (is_flat) add_flat_normals(submesh, skin_.joints[joint].is_mirrored ? -1 : 1, memory_);

    const std::size_t first = skin_.vertices.size();
    const std::size_t first_influence = skin_.influences.size();
    const std::size_t first_delta = skin_.morph_deltas.size();
    add_vertices(submesh, joint, placements_.at(node).first_weight);
    for (std::size_t i = first; is_flat && i < skin_.vertices.size(); i += 3)
        skin_.vertices[i].begins_flat_triangle = true;

    const SkinRun run{std::span(skin_.vertices).subspan(first), std::span(skin_.influences).subspan(first_influence),
                      std::span(skin_.morph_deltas).subspan(first_delta)};
    skin_vertices(skin_, run, palette_, rest_.morph_weights, vertices);
    const MeshSkin::Influence* heaviest = run.influences.data();
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        require_near(vertices[i].position);
        require_near(run.vertices[i].position);
        vertices[i].normal = or_upwards(vertices[i].normal);
        if (!submesh.tangents.empty())
            map_vertices[i].tangent = transform_tangent(palette_[heaviest->joint], submesh.tangents[i]);
        heaviest += run.vertices[i].influence_count;
    }
    if (can_move_) return;
    skin_ = {};
    palette_.clear();
    rigid_joints_.clear();
}

}  // namespace shoal::detail
