#include <shoal/assets/pose_layout.hpp>
#include <shoal/container/detail/bytes.hpp>
#include <shoal/container/file.hpp>

#include <bit>
#include <cmath>

#include "assets/model_formats.hpp"

namespace shoal::detail {
namespace {

// Each of these visits fields in the order of the file. Writing and reading share them, so that they cannot disagree.

/// All that version 1 has, with which a file of version 2 begins.
void serialize_meshes(auto& archive, auto& model, auto& textures) {
    archive.list(model.mesh.vertices, [&](auto& vertex) {
        archive.floats(vertex.position, vertex.normal, vertex.color, vertex.alpha, vertex.uv);
    });
    archive.list(model.mesh.indices, [&](auto& index) { archive.number(index, UINT32_MAX); });
    archive.list(textures, [&](auto& texture) {
        archive.number(texture.width, Texture::max_side);
        archive.number(texture.height, Texture::max_side);
        archive.bytes(texture.pixels);
    });
    archive.list(model.parts, [&](auto& part) {
        archive.number(part.first_index, UINT32_MAX);
        archive.number(part.index_count, UINT32_MAX);
        archive.bytes(part.material.name);
        archive.floats(part.material.color, part.material.cutoff);
        archive.optional(part.material.texture);
        archive.number(part.material.wrap_u, Material::Wrap::clamp);
        archive.number(part.material.wrap_v, Material::Wrap::clamp);
        archive.number(part.material.smooth, true);
        archive.number(part.material.alpha, Material::Alpha::blend);
        archive.number(part.material.two_sided, true);
        archive.number(part.material.lit, true);
    });
    archive.list(model.clips, [&](auto& clip) {
        archive.bytes(clip.name);
        archive.floats(clip.start, clip.bounds.low, clip.bounds.high, clip.error);
        archive.list(clip.times, [&](auto& time) { archive.floats(time); });
    });
    archive.list(model.notes, [&](auto& note) { archive.bytes(note); });
    archive.list(model.vertex_frames.positions, [&](auto& texel) { archive.fixed(texel.x, texel.y, texel.z); });
    archive.list(model.vertex_frames.normals, [&](auto& texel) { archive.fixed(texel.x, texel.y, texel.z); });
}

void serialize_maps(auto& archive, auto& model, auto& images) {
    for (auto& part : model.parts) {
        auto& material = part.material;
        archive.floats(material.metallic, material.roughness, material.emissive, material.normal_scale,
                       material.occlusion_strength);
        for (auto* const map : material.maps()) {
            archive.optional(map->image);
            archive.number(map->wrap_u, Material::Wrap::clamp);
            archive.number(map->wrap_v, Material::Wrap::clamp);
            archive.number(map->smooth, true);
            archive.number(map->uv_set, 1);
            archive.floats(map->uv_transform);
        }
    }
    archive.list(images, [&](auto& image) { archive.bytes(image); });
    archive.list(model.map_vertices,
                 [&](auto& vertex) { archive.floats(vertex.tangent, vertex.uvs[0], vertex.uvs[1]); });
}

void serialize_skeleton(auto& archive, auto& skeleton) {
    archive.list(skeleton.bones, [&](auto& bone) {
        archive.bytes(bone.name);
        archive.number(bone.parent, UINT32_MAX);
        auto& turn = bone.rest.rotation;
        archive.optional(bone.offset);
        archive.floats(bone.rest.translation, turn.x, turn.y, turn.z, turn.w, bone.rest.scale);
    });
    archive.list(skeleton.sockets, [&](auto& socket) {
        archive.bytes(socket.name);
        archive.number(socket.bone, UINT32_MAX);
        archive.floats(socket.offset);
    });
    archive.list(skeleton.morph_weights, [&](auto& weight) { archive.floats(weight); });
}

void serialize_skin(auto& archive, auto& skin) {
    archive.list(skin.joints, [&](auto& joint) {
        archive.number(joint.bone, UINT32_MAX);
        archive.floats(joint.inverse_bind);
        archive.number(joint.is_mirrored, true);
    });
    archive.list(skin.vertices, [&](auto& vertex) {
        archive.floats(vertex.position, vertex.normal);
        archive.number(vertex.influence_count, UINT32_MAX);
        archive.number(vertex.morph_count, UINT32_MAX);
        archive.number(vertex.begins_flat_triangle, true);
    });
    archive.list(skin.influences, [&](auto& influence) {
        archive.number(influence.joint, UINT32_MAX);
        archive.floats(influence.weight);
    });
    archive.list(skin.morph_deltas, [&](auto& delta) {
        archive.number(delta.target, UINT32_MAX);
        archive.floats(delta.position, delta.normal);
    });
    archive.number(skin.changes_winding, true);
}

/// The file leaves out the padding of each row.
void serialize_poses(auto& archive, auto& model) {
    const Skeleton& skeleton = model.skeleton;
    const PoseLayout layout(skeleton);
    const std::vector<float> rest = layout.rest_row(skeleton);
    for (auto& clip : model.clips) {
        archive.list(clip.markers, [&](auto& marker) {
            archive.bytes(marker.name);
            archive.floats(marker.time);
        });
        for (std::size_t frame = 0; frame < clip.times.size(); ++frame) {
            archive.make_room(clip.rows, rest, model.skin.joints.size() * sizeof(mat4x3));
            const auto run = [&](std::size_t channel, std::size_t count) {
                for (auto& value : std::span(clip.rows).subspan(frame * layout.size + channel * layout.stride, count))
                    archive.floats(value);
            };
            for (std::size_t channel = 0; channel < PoseLayout::channels; ++channel)
                run(channel, skeleton.bones.size());
            run(PoseLayout::channels, skeleton.morph_weights.size());
        }
    }
}

void serialize(auto& archive, auto& model, auto& textures, auto& images, std::uint32_t version) {
    serialize_meshes(archive, model, textures);
    if (version < 2) return;
    serialize_maps(archive, model, images);
    serialize_skeleton(archive, model.skeleton);
    serialize_skin(archive, model.skin);
    serialize_poses(archive, model);
}

template <class T, class F>
void each_float(T& value, const F& visit) {
    if constexpr (std::is_floating_point_v<T>) {
        visit(value);
    } else {
        for (int i = 0; i < value.length(); ++i) each_float(value[i], visit);
    }
}

void require_finite(float value) {
    if (!std::isfinite(value)) ByteReader::malformed("a number is NaN or infinite");
}

struct ModelWriter {
    ByteWriter out;

    void list(const auto& items, const auto& visit) {
        out.number(items.size());
        for (const auto& item : items) visit(item);
    }
    void number(auto value, auto /*most*/) { out.number(static_cast<std::uint64_t>(value)); }
    void optional(std::optional<std::uint32_t> index) { out.number(index ? *index + std::uint64_t{1} : 0); }
    void optional(const std::optional<mat4x3>& matrix) {
        out.number(matrix ? 1 : 0);
        if (matrix) floats(*matrix);
    }
    void bytes(const auto& all) { out.text({reinterpret_cast<const char*>(all.data()), all.size()}); }
    void fixed(auto... values) { (out.fixed(static_cast<std::uint64_t>(values), sizeof values), ...); }
    void make_room(const auto& /*rows*/, const auto& /*row*/, std::size_t /*further_bytes*/) {}
    void floats(const auto&... values) {
        const auto write = [&](float value) {
            require_finite(value);
            fixed(std::bit_cast<std::uint32_t>(value));
        };
        (each_float(values, write), ...);
    }
};

struct ModelReader {
    ByteReader in;
    Budget memory;

    template <class T>
    void list(std::vector<T>& items, const auto& visit) {
        const std::size_t count = in.count();
        memory.spend(count, sizeof(T));
        items.resize(count);
        for (T& item : items) visit(item);
    }
    template <class T>
    void number(T& value, auto most) {
        value = static_cast<T>(in.number(static_cast<std::uint64_t>(most)));
    }
    void optional(std::optional<std::uint32_t>& index) {
        if (const std::uint64_t stored = in.number(UINT32_MAX); stored > 0) index = stored - 1;
    }
    void optional(std::optional<mat4x3>& matrix) {
        if (in.number(1) == 1) floats(matrix.emplace(1));
    }
    void bytes(auto& all) {
        const std::string_view text = in.text();
        memory.spend(text.size());
        all.assign(text.begin(), text.end());
    }
    template <class... Ts>
    void fixed(Ts&... values) {
        ((values = static_cast<Ts>(in.fixed(sizeof values))), ...);
    }
    /// Appends a row to be read into. `further_bytes` is the memory that drawing will need for it.
    void make_room(PoseRows& rows, const std::vector<float>& row, std::size_t further_bytes) {
        memory.spend(row.size() * sizeof(float) + further_bytes);
        rows.insert(rows.end(), row.begin(), row.end());
    }
    void floats(auto&... values) {
        const auto read = [&](float& value) {
            require_finite(value = std::bit_cast<float>(static_cast<std::uint32_t>(in.fixed(4))));
        };
        (each_float(values, read), ...);
    }
};

void require_valid(const Model& model) {
    if (const Status valid = model.validate(); !valid) ByteReader::malformed(valid.error().message);
}

}  // namespace

std::string encode_model(const Model& model) {
    require_valid(model);
    ModelWriter writer;
    const std::span<const Texture> textures = model.all_textures();
    const std::span<const std::string> images = model.all_images();
    serialize(writer, model, textures, images, container::model_format.version);
    return std::move(writer.out.bytes);
}

Model decode_model(std::string_view contents, std::uint32_t version, std::uint64_t max_bytes) {
    ModelReader reader{ByteReader(contents), Budget(max_bytes, "bytes in memory")};
    Model model;
    serialize(reader, model, model.textures, model.images, version);
    reader.in.finish();
    require_valid(model);
    return model;
}

}  // namespace shoal::detail
