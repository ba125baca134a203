#include <shoal/assets/model.hpp>

#include <shoal/assets/pose_layout.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/math/rotation.hpp>

#include <algorithm>

#include "assets/animation/skinning.hpp"

namespace shoal {
namespace {

constexpr const char* changed_since_baking = "this model's vertices or clips have changed since it was baked";

const Clip& clip_of(const Model& model, std::size_t clip) {
    SHOAL_REQUIRE(clip < model.clips.size(), "this model has ", model.clips.size(), " clips, so none with the index ",
                  clip);
    return model.clips[clip];
}

SkeletonPose pose_between(const Model& model, const Clip& clip, const Clip::Between& at) {
    const DefaultFloatMode float_mode;
    const PoseLayout layout(model.skeleton);
    SHOAL_REQUIRE(at.next < clip.times.size() && clip.rows.size() == clip.times.size() * layout.size,
                  changed_since_baking);
    SkeletonPose pose;
    layout.pose_between(model.skeleton, clip.rows.data() + at.frame * layout.size,
                        clip.rows.data() + at.next * layout.size, at.share, pose);
    return pose;
}

/// Skins `vertices`, and returns what `skin_vertices` does.
std::vector<bool> skin_into(const Model& model, const SkeletonPose& pose, std::span<Vertex> vertices) {
    const MeshSkin& skin = model.skin;
    SHOAL_REQUIRE(skin.vertices.size() == vertices.size(), changed_since_baking);
    std::vector<mat4x3> palette(skin.joints.size());
    skin.make_palette(pose, palette);
    return detail::skin_vertices(skin, {skin.vertices, skin.influences, skin.morph_deltas}, palette, pose.morph_weights,
                                 vertices);
}

/// A vertex of a model that has `vertex_frames`, by its index among those of all frames.
BakedVertex stored_vertex(const Model& model, const Clip& clip, std::size_t index) {
    SHOAL_REQUIRE(model.vertex_frames.positions.size() > index, changed_since_baking);
    return {glm::mix(clip.bounds.low, clip.bounds.high, vec3(model.vertex_frames.positions[index]) / 65535.0F),
            model.vertex_frames.normals[index]};
}

Mesh blend_vertex_frames(const Model& model, std::size_t clip, float seconds) {
    const auto [frame, next, share] = clip_of(model, clip).locate(seconds);
    std::size_t first_frame = 0;
    for (std::size_t earlier = 0; earlier < clip; ++earlier) first_frame += model.clips[earlier].times.size();
    Mesh posed = model.mesh;
    const std::size_t count = posed.vertices.size();
    for (std::size_t i = 0; i < count; ++i) {
        const BakedVertex from = stored_vertex(model, model.clips[clip], (first_frame + frame) * count + i);
        const BakedVertex to = stored_vertex(model, model.clips[clip], (first_frame + next) * count + i);
        posed.vertices[i].position = glm::mix(from.position, to.position, share);
        posed.vertices[i].normal =
            math::normalize_or(glm::mix(vec3(from.normal), vec3(to.normal), share), vec3(from.normal) / 127.0F);
    }
    return posed;
}

/// Skins one frame. Where the surface has shrunk to nothing, the normals are taken from a moment nearby.
void skin_frame(const Model& model, const Clip& clip, std::size_t frame, std::span<BakedVertex> out) {
    std::vector<Vertex> vertices(out.size());
    skin_into(model, pose_between(model, clip, {frame, frame}), vertices);
    std::vector<Vertex> nearby = vertices;
    if (std::ranges::count(vertices, vec3(0), &Vertex::normal) > 0) {
        const bool is_last = frame + 1 == clip.times.size() || clip.times[frame + 1] == clip.times[frame];
        const Clip::Between moment = !is_last    ? Clip::Between{frame, frame + 1, 0.05F}
                                     : frame > 0 ? Clip::Between{frame - 1, frame, 0.95F}
                                                 : Clip::Between();
        skin_into(model, pose_between(model, clip, moment), nearby);
    }
    for (std::size_t i = 0; i < out.size(); ++i) {
        const vec3 normal = detail::or_upwards(vertices[i].normal == vec3(0) ? nearby[i].normal : vertices[i].normal);
        out[i] = {vertices[i].position, {glm::round(normal * 127.0F), 0}};
    }
}

}  // namespace

Clip::Between Clip::locate(float seconds) const {
    const float time = seconds > 0 ? seconds : 0;
    // A binary search without branches, which would mispredict at nearly every other step.
    std::size_t frame = 0;
    for (std::size_t left = times.size(); left > 1; left -= left / 2)
        frame += times[frame + left / 2] <= time ? left / 2 : 0;
    if (frame + 1 == times.size()) return {frame, frame, 0};
    return {frame, frame + 1, (time - times[frame]) / (times[frame + 1] - times[frame])};
}

Result<std::size_t> Model::find_clip(std::string_view name) const {
    if (const auto exact = std::ranges::find(clips, name, &Clip::name); exact != clips.end())
        return static_cast<std::size_t>(exact - clips.begin());
    std::vector<std::string_view> names;
    for (const Clip& clip : clips) {
        if (normalize_name(clip.name) == normalize_name(name)) return names.size();
        names.push_back(clip.name);
    }
    return unknown_name("clip", name, names);
}

SkeletonPose Model::skeleton_pose(std::size_t clip, float seconds) const {
    const DefaultFloatMode float_mode;
    return pose_between(*this, clip_of(*this, clip), clip_of(*this, clip).locate(seconds));
}

SkeletonPose Model::frame_pose(std::size_t clip, std::size_t frame) const {
    return pose_between(*this, clip_of(*this, clip), {frame, frame});
}

Mesh Model::pose(const SkeletonPose& bones) const {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(
        bones.bones.size() == skeleton.bones.size() && bones.morph_weights.size() == skeleton.morph_weights.size(),
        "the pose is of another model");
    Mesh posed = mesh;
    if (!has_skin()) return posed;
    const std::vector<bool> is_rewound = skin_into(*this, bones, posed.vertices);
    for (Vertex& vertex : posed.vertices) vertex.normal = detail::or_upwards(vertex.normal);
    for (std::size_t i = 0; !is_rewound.empty() && i + 2 < posed.indices.size(); i += 3) {
        if (is_rewound[posed.indices[i + 2]]) std::swap(posed.indices[i + 1], posed.indices[i + 2]);
    }
    return posed;
}

Mesh Model::pose(std::size_t clip, float seconds) const {
    const DefaultFloatMode float_mode;
    return has_skin() ? pose(skeleton_pose(clip, seconds)) : blend_vertex_frames(*this, clip, seconds);
}

std::size_t Model::frame_count() const {
    std::size_t count = 0;
    for (const Clip& clip : clips) count += clip.times.size();
    return count;
}

void Model::unpack_frames(std::span<BakedVertex> out) const {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(out.size() >= baked_vertex_count(), "cannot unpack ", baked_vertex_count(), " baked vertices into ",
                  out.size());
    const std::size_t count = mesh.vertices.size();
    std::size_t first = 0;
    for (const Clip& clip : clips) {
        for (std::size_t frame = 0; frame < clip.times.size(); ++frame, first += count) {
            if (has_skin()) {
                skin_frame(*this, clip, frame, out.subspan(first, count));
            } else {
                for (std::size_t i = first; i < first + count; ++i) out[i] = stored_vertex(*this, clip, i);
            }
        }
    }
}

std::size_t Model::memory_bytes() const {
    const auto bytes = [](const auto&... lists) { return ((lists.capacity() * sizeof lists[0]) + ...); };
    std::size_t sum = bytes(mesh.vertices, mesh.indices, parts, clips, map_vertices, skeleton.bones, skeleton.sockets,
                            skeleton.morph_weights, skin.joints, skin.vertices, skin.influences, skin.morph_deltas,
                            vertex_frames.positions, vertex_frames.normals);
    for (const Texture& texture : textures) sum += bytes(texture.pixels);
    for (const std::string& image : images) sum += bytes(image);
    for (const Clip& clip : clips) sum += bytes(clip.times, clip.rows);
    return sum;
}

}  // namespace shoal
