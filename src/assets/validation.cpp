#include <shoal/assets/model.hpp>

#include <shoal/assets/pose_layout.hpp>

#include <algorithm>

namespace shoal {

Status Mesh::validate() const {
    if (indices.empty() || indices.size() % 3 != 0) return Error{"its indices make no whole number of triangles"};
    if (std::ranges::max(indices) >= vertices.size()) return Error{"an index is beyond its vertices"};
    for (const Vertex& vertex : vertices) {
        if (!glm::all(glm::lessThan(glm::abs(vertex.position), vec3(1e18F))))
            return Error{"a vertex is NaN, or too far out"};
    }
    return {};
}

Status Texture::validate() const {
    const auto [shorter, longer] = std::minmax(width, height);
    if (shorter < 1 || longer > max_side) return Error{"a texture's sides are not from 1 to 8192 pixels"};
    if (pixels.size() != std::size_t{4} * shorter * longer) return Error{"a texture's size does not fit its pixels"};
    return {};
}

Status Skeleton::validate() const {
    if (bones.size() > max_bones) return Error{"it has too many bones"};
    for (std::size_t index = 0; index < bones.size(); ++index) {
        if (bones[index].parent != no_bone && bones[index].parent >= index)
            return Error{"a bone comes before its parent"};
    }
    for (const Socket& socket : sockets) {
        if (socket.bone != no_bone && socket.bone >= bones.size()) return Error{"a socket's bone is missing"};
    }
    return {};
}

Status MeshSkin::validate(const Skeleton& skeleton) const {
    if (joints.size() > max_joints) return Error{"it has too many joints"};
    for (const Joint& joint : joints) {
        if (joint.bone != Skeleton::no_bone && joint.bone >= skeleton.bones.size())
            return Error{"a joint's bone is missing"};
    }
    std::uint64_t influence_count = 0;
    std::uint64_t morph_count = 0;
    for (const Vertex& vertex : vertices) {
        if (vertex.influence_count == 0) return Error{"a vertex has no joint"};
        if (vertex.influence_count > max_influences || vertex.morph_count > skeleton.morph_weights.size())
            return Error{"a vertex has too many joints or morph targets"};
        influence_count += vertex.influence_count;
        morph_count += vertex.morph_count;
    }
    if (influence_count != influences.size() || morph_count != morph_deltas.size())
        return Error{"its skin's lists do not fit its vertices"};
    for (const Influence& influence : influences) {
        if (influence.joint >= joints.size() || !(influence.weight >= 0 && influence.weight <= 1))
            return Error{"a vertex's joint is missing, or its weight is not from 0 to 1"};
    }
    for (const MorphDelta& delta : morph_deltas) {
        if (delta.target >= skeleton.morph_weights.size()) return Error{"a morph target has no weight"};
    }
    return {};
}

namespace {

Status validate_parts(const Model& model) {
    for (const Texture& texture : model.all_textures()) {
        if (Status valid = texture.validate(); !valid) return valid;
    }
    for (const Model::Part& part : model.parts) {
        if (part.first_index % 3 != 0 || part.index_count % 3 != 0 ||
            std::size_t{part.first_index} + part.index_count > model.mesh.indices.size())
            return Error{"a part is no run of its triangles"};
        if (part.material.texture >= model.all_textures().size()) return Error{"a material's texture is missing"};
        for (const Material::Map* map : part.material.maps()) {
            if (model.has_maps() && map->image && (map->image >= model.all_images().size() || map->uv_set > 1))
                return Error{"a material's map lacks its image or its coordinates"};
        }
    }
    return {};
}

Status validate_clip(const Clip& clip) {
    if (clip.times.empty() || clip.times.front() != 0 || !std::ranges::is_sorted(clip.times))
        return Error{"a clip's times do not rise from 0"};
    if (!glm::all(glm::lessThanEqual(clip.bounds.low, clip.bounds.high))) return Error{"a clip's bounds are empty"};
    if (!(clip.start >= 0 && clip.start <= clip.duration())) return Error{"a clip starts outside its times"};
    for (const Clip::Marker& marker : clip.markers) {
        if (!(marker.time >= clip.start && marker.time <= clip.duration()))
            return Error{detail::concat({"the marker '", marker.name, "' lies outside its clip"})};
    }
    return {};
}

}  // namespace

Status Model::validate() const {
    for (const Status& valid : {mesh.validate(), validate_parts(*this), skeleton.validate(), skin.validate(skeleton)}) {
        if (!valid) return valid;
    }
    const Error misfit{"its frames do not fit its clips and vertices"};
    for (const Clip& clip : clips) {
        if (Status valid = validate_clip(clip); !valid) return valid;
        if (clip.rows.size() != clip.times.size() * PoseLayout(skeleton).size) return misfit;
    }
    const std::size_t texels = has_skin() ? 0 : baked_vertex_count();
    if (texels > detail::VertexFrames::max_texels || vertex_frames.positions.size() != texels ||
        vertex_frames.normals.size() != texels)
        return misfit;
    return {};
}

}  // namespace shoal
