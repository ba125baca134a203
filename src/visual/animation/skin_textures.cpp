#include <shoal/visual/skin_textures.hpp>

#include <shoal/math/affine.hpp>
#include <shoal/math/rotation.hpp>

#include <bit>

namespace shoal {
namespace {

glm::uvec4 bits_of(vec3 value, std::uint32_t w) { return {glm::floatBitsToUint(value), w}; }

/// Packs influences four to a texel. The rounding goes to the heaviest, so that the weights add up exactly: a vertex
/// would otherwise be pulled towards the origin.
std::vector<glm::uvec4> pack_influences(std::span<const MeshSkin::Influence> influences) {
    std::vector<glm::uvec4> texels((influences.size() + 3) / 4, glm::uvec4(0));
    std::uint32_t left = UINT16_MAX;
    for (std::size_t i = influences.size(); i-- > 0;) {
        const std::uint32_t weight =
            i == 0 ? left : std::min(left, static_cast<std::uint32_t>(std::lround(influences[i].weight * UINT16_MAX)));
        left -= weight;
        texels[i / 4][static_cast<int>(i % 4)] = influences[i].joint | weight << 16;
    }
    return texels;
}

std::vector<glm::uvec4> pack_vertices(const MeshSkin& skin) {
    std::vector<glm::uvec4> texels(SkinTextures::texels_per_vertex * skin.vertices.size());
    const auto size = [&] { return static_cast<std::uint32_t>(texels.size()); };
    std::span<const MeshSkin::Influence> influences = skin.influences;
    std::span<const MeshSkin::MorphDelta> deltas = skin.morph_deltas;
    std::size_t at = 0;
    for (const MeshSkin::Vertex& vertex : skin.vertices) {
        // A morph target's normals add to this one, so it keeps its length, which files give as 1.
        const glm::i8vec4 normal(glm::round(glm::clamp(vertex.normal, -1.0F, 1.0F) * 127.0F),
                                 skin.joints[influences[0].joint].is_mirrored ? -127 : 127);
        const std::vector<glm::uvec4> packed = pack_influences(influences.first(vertex.influence_count));
        glm::uvec4 lists(size());
        texels.insert(texels.end(), packed.begin() + 1, packed.end());
        lists.y = lists.z = size();
        for (const MeshSkin::MorphDelta& delta : deltas.first(vertex.morph_count))
            texels.insert(texels.end(), {bits_of(delta.position, delta.target), bits_of(delta.normal, 0)});
        lists.w = size();

        texels[at++] =
            bits_of(vertex.position, std::bit_cast<std::uint32_t>(std::array{normal.x, normal.y, normal.z, normal.w}));
        texels[at++] = packed[0];
        texels[at++] = lists;
        influences = influences.subspan(vertex.influence_count);
        deltas = deltas.subspan(vertex.morph_count);
    }
    return texels;
}

}  // namespace

SkinTextures::SkinTextures(const Model& model) {
    if (!model.has_skin()) return;
    vertices = pack_vertices(model.skin);
    has_lists = vertices.size() > texels_per_vertex * model.skin.vertices.size();
    texels_per_pose = 3 * model.skin.joints.size() + (model.skeleton.morph_weights.size() + 3) / 4;
    // A frame of vertices cannot say that its triangles have changed their winding.
    const std::size_t work = model.frame_count() * (model.skin.influences.size() + model.skin.morph_deltas.size());
    plays_bones = model.baked_vertex_count() * sizeof(BakedVertex) > max_vertex_frame_bytes ||
                  work > 16 * max_vertex_frame_bytes || model.skin.changes_winding;

    poses.resize(texels_per_pose * (1 + (plays_bones ? model.frame_count() : 0)));
    vec4* next = poses.data();
    write_pose(model.skin, model.skeleton.rest_pose(), next);
    for (std::size_t clip = 0; plays_bones && clip < model.clips.size(); ++clip) {
        for (std::size_t frame = 0; frame < model.clips[clip].times.size(); ++frame)
            write_pose(model.skin, model.frame_pose(clip, frame), next += texels_per_pose);
    }
}

void SkinTextures::write_pose(const MeshSkin& skin, const SkeletonPose& pose, vec4* texels) const {
    const vec4* const end = texels + texels_per_pose;
    for (const MeshSkin::Joint& joint : skin.joints) {
        const mat4x3 matrix = joint.matrix_in(pose);
        for (int row = 0; row < 3; ++row) *texels++ = {matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]};
    }
    const std::vector<float>& weights = pose.morph_weights;
    const auto weight = [&](std::size_t target) { return target < weights.size() ? weights[target] : 0; };
    for (std::size_t i = 0; texels != end; i += 4) *texels++ = {weight(i), weight(i + 1), weight(i + 2), weight(i + 3)};
}

}  // namespace shoal
