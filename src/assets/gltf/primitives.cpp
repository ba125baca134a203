#include "assets/gltf/primitives.hpp"

#include <algorithm>
#include <numeric>

namespace shoal::detail {
namespace {

using Attributes = std::map<std::string, int>;

class PrimitiveReader {
public:
    PrimitiveReader(const tinygltf::Primitive& source, GltfAccessors& accessors, Budget& memory)
        : source_(source), accessors_(accessors), memory_(memory) {}

    GltfPrimitive read(const NodePlacement& placement, const GltfMaterial& material) {
        count_ = accessors_.count_of(source_.attributes.at("POSITION"));
        GltfPrimitive out{{.node = placement.node, .skin = placement.skin}};
        out.mesh.indices = read_triangles(placement.mirrors);
        // With no normals each triangle is flat, and so shares no vertex.
        const bool is_flat = !source_.attributes.contains("NORMAL");
        if (is_flat) {
            source_vertices_ = out.mesh.indices;
            std::iota(out.mesh.indices.begin(), out.mesh.indices.end(), 0);
        }

        out.submesh.base = read_vertex_arrays(source_.attributes, is_flat);
        memory_.spend(source_.targets.size(), sizeof(Rig::VertexArrays));
        for (const Attributes& target : source_.targets)
            out.submesh.targets.push_back(read_vertex_arrays(target, is_flat));
        memory_.spend(out.submesh.base.positions.size(), sizeof(Vertex));
        out.mesh.vertices.resize(out.submesh.base.positions.size());
        read_colors_and_uvs(out.mesh.vertices, material);
        if (placement.skin) out.submesh.influences = read_influences(placement.joints);
        return out;
    }

private:
    std::vector<std::uint32_t> read_triangles(bool mirrors) {
        std::vector<std::uint32_t> listed;
        if (const auto found = source_.attributes.find(GltfFile::indices_attribute);
            found != source_.attributes.end()) {
            listed = accessors_.read<std::uint32_t>(found->second, 1, "indices");
            if (const std::uint32_t most = std::ranges::max(listed); most >= count_)
                refuse({"it has the index ", most, ", but only ", count_, " vertices"});
        } else {
            memory_.spend(count_, sizeof(std::uint32_t));
            listed.resize(count_);
            std::iota(listed.begin(), listed.end(), 0);
        }
        const bool is_list = source_.mode == TINYGLTF_MODE_TRIANGLES;
        if (listed.size() < 3 || (is_list && listed.size() % 3 != 0))
            refuse({"its ", listed.size(), " corners make no whole number of triangles"});

        std::vector<std::uint32_t> corners;
        for (std::size_t i = 0; i + 2 < listed.size(); i += is_list ? 3 : 1) {
            memory_.spend(3, sizeof(std::uint32_t));
            const bool is_reversed = mirrors != (source_.mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1);
            corners.insert(corners.end(), {listed[source_.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i],
                                           listed[i + (is_reversed ? 2 : 1)], listed[i + (is_reversed ? 1 : 2)]});
        }
        return corners;
    }

    /// Checks that an attribute has `width` values for each of the file's vertices, and returns them for each of the
    /// model's.
    template <class T>
    std::vector<T> for_vertices(std::vector<T> values, std::string_view name, std::size_t width = 1) {
        if (values.size() != count_ * width)
            refuse({"its ", name, " has ", values.size() / width, " elements for ", count_, " vertices"});
        if (source_vertices_.empty()) return values;
        memory_.spend(source_vertices_.size(), width * sizeof(T));
        std::vector<T> spread;
        for (const std::uint32_t origin : source_vertices_)
            std::ranges::copy(std::span(values).subspan(origin * width, width), std::back_inserter(spread));
        return spread;
    }

    /// Reads a vertex attribute, or returns an empty array if there is none of that name.
    template <class T>
    std::vector<T> attribute(const Attributes& attributes, const std::string& name) {
        const auto found = attributes.find(name);
        return found == attributes.end() ? std::vector<T>()
                                         : for_vertices(accessors_.floats<T>(found->second, name), name);
    }

    Rig::VertexArrays read_vertex_arrays(const Attributes& attributes, bool is_flat) {
        return {attribute<vec3>(attributes, "POSITION"),
                is_flat ? std::vector<vec3>() : attribute<vec3>(attributes, "NORMAL")};
    }

    void read_colors_and_uvs(std::span<Vertex> vertices, const GltfMaterial& material) {
        const Attributes& attributes = source_.attributes;
        if (const auto found = attributes.find("COLOR_0"); found != attributes.end()) {
            const std::size_t width = accessors_.width_of(found->second) == 3 ? 3 : 4;
            const std::vector<float> colors =
                for_vertices(accessors_.read<float>(found->second, width, "COLOR_0"), "COLOR_0", width);
            for (std::size_t i = 0; i < vertices.size(); ++i) {
                const float* const color = &colors[i * width];
                vertices[i].color = to_srgb({color[0], color[1], color[2]});
                vertices[i].alpha = width == 4 ? glm::clamp(color[3], 0.0F, 1.0F) : 1;
            }
        }
        const std::string name = concat({"TEXCOORD_", material.uv_set});
        const std::vector<vec2> uvs = attribute<vec2>(attributes, name);
        for (std::size_t i = 0; i < uvs.size(); ++i) {
            vertices[i].uv = material.uv_transform * vec3(uvs[i], 1);
            if (!std::isfinite(vertices[i].uv.x + vertices[i].uv.y))
                refuse({"its ", name, " is out of a float's range once it is transformed"});
        }
    }

    std::vector<Rig::Influence> read_influences(std::size_t joint_count) {
        const Attributes& attributes = source_.attributes;
        std::size_t sets = 0;
        while (attributes.contains(concat({"JOINTS_", sets})) && attributes.contains(concat({"WEIGHTS_", sets})))
            ++sets;
        if (sets == 0) refuse({"its node has a skin, but it lacks JOINTS_0 or WEIGHTS_0"});
        const std::size_t vertices = source_vertices_.empty() ? count_ : source_vertices_.size();
        const std::size_t per_vertex = 4 * sets;
        memory_.spend(vertices, per_vertex * sizeof(Rig::Influence));

        std::vector<Rig::Influence> influences(vertices * per_vertex);
        for (std::size_t set = 0; set < sets; ++set) {
            const std::string name = concat({"JOINTS_", set});
            const std::vector<std::uint32_t> joints =
                for_vertices(accessors_.read<std::uint32_t>(attributes.at(name), 4, name), name, 4);
            const std::vector<vec4> weights = attribute<vec4>(attributes, concat({"WEIGHTS_", set}));
            for (std::size_t i = 0; i < joints.size(); ++i) {
                const float weight = weights[i / 4][static_cast<int>(i % 4)];
                if (weight < 0) refuse({"it has a negative weight"});
                if (weight == 0) continue;  // Exporters leave any joint beside a weight of 0.
                if (joints[i] >= joint_count)
                    refuse({"its ", name, " has the joint ", joints[i], ", but its skin has ", joint_count});
                influences[i / 4 * per_vertex + 4 * set + i % 4] = {joints[i], weight};
            }
        }
        for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
            const std::span<Rig::Influence> own = std::span(influences).subspan(vertex * per_vertex, per_vertex);
            float sum = 0;
            for (const Rig::Influence& each : own) sum += each.weight;
            if (sum == 0)
                refuse({"its vertex ", source_vertices_.empty() ? vertex : source_vertices_[vertex],
                        " has no weight on any joint"});
            for (Rig::Influence& each : own) each.weight /= sum;
        }
        return influences;
    }

    const tinygltf::Primitive& source_;
    GltfAccessors& accessors_;
    Budget& memory_;
    /// The number of the primitive's vertices in the file.
    std::size_t count_ = 0;
    /// For each of the model's vertices, the file's vertex that it copies. Empty unless flat shading has split them.
    std::vector<std::uint32_t> source_vertices_;
};

}  // namespace

GltfPrimitive read_primitive(const tinygltf::Primitive& source, const NodePlacement& placement,
                             const GltfMaterial& material, GltfAccessors& accessors, Budget& memory) {
    return PrimitiveReader(source, accessors, memory).read(placement, material);
}

}  // namespace shoal::detail
