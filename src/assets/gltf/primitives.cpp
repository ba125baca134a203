#include "assets/gltf/primitives.hpp"

#include <algorithm>
#include <numeric>

namespace shoal::detail {
namespace {

using Attributes = std::map<std::string, int>;

constexpr const char* no_coordinates = "a primitive has a texture but no coordinates for it";

class PrimitiveReader {
public:
    PrimitiveReader(GltfFile& file, const tinygltf::Primitive& source, GltfAccessors& accessors, Budget& memory)
        : file_(file), source_(source), accessors_(accessors), memory_(memory) {}

    /// `compressed` is the primitive's Draco data, if it has any.
    GltfPrimitive read(const PrimitiveContext& context, std::optional<DracoMesh> compressed) {
        compressed_ = std::move(compressed);
        const DracoMesh::Attribute* const positions = compressed_attribute(source_.attributes, "POSITION");
        count_ = positions ? positions->numbers.size() / std::max<std::size_t>(positions->width, 1)
                           : accessors_.count_of(source_.attributes.at("POSITION"));
        GltfPrimitive out;
        out.mesh.indices = read_triangles(context.mirrors);
        // With no normals each triangle is flat, and so shares no vertex.
        const bool is_flat = !source_.attributes.contains("NORMAL");
        if (is_flat) {
            source_vertices_ = out.mesh.indices;
            std::iota(out.mesh.indices.begin(), out.mesh.indices.end(), 0);
        }

        out.submesh.base = read_vertex_arrays(source_.attributes, is_flat);
        memory_.spend(source_.targets.size(), sizeof(Submesh::VertexArrays));
        for (const Attributes& target : source_.targets)
            out.submesh.targets.push_back(read_vertex_arrays(target, is_flat));
        memory_.spend(out.submesh.base.positions.size(), sizeof(Vertex));
        out.mesh.vertices.resize(out.submesh.base.positions.size());
        read_colors_and_uvs(out.mesh.vertices, context.material);
        if (!context.material.map_uv_sets.empty()) read_map_vertices(out, context.material, is_flat);
        if (context.joints > 0) out.submesh.influences = read_influences(context.joints);
        return out;
    }

private:
    std::vector<std::uint32_t> read_triangles(bool mirrors) {
        std::vector<std::uint32_t> listed;
        if (compressed_) {
            listed = std::move(compressed_->indices);
        } else if (const auto found = source_.attributes.find(GltfFile::indices_attribute);
                   found != source_.attributes.end()) {
            listed = accessors_.read<std::uint32_t>(found->second, 1, "indices");
        } else {
            memory_.spend(count_, sizeof(std::uint32_t));
            listed.resize(count_);
            std::iota(listed.begin(), listed.end(), 0);
        }
        if (const std::uint32_t most = listed.empty() ? 0 : std::ranges::max(listed); most >= count_ && !listed.empty())
            refuse({"it has the index ", most, ", but only ", count_, " vertices"});
        const int mode = compressed_ ? TINYGLTF_MODE_TRIANGLES : source_.mode;
        const bool is_list = mode == TINYGLTF_MODE_TRIANGLES;
        if (listed.size() < 3 || (is_list && listed.size() % 3 != 0))
            refuse({"its ", listed.size(), " corners make no whole number of triangles"});

        std::vector<std::uint32_t> corners;
        for (std::size_t i = 0; i + 2 < listed.size(); i += is_list ? 3 : 1) {
            memory_.spend(3, sizeof(std::uint32_t));
            const bool is_reversed = mirrors != (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1);
            corners.insert(corners.end(), {listed[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i],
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

    /// An attribute's numbers from Draco, or null if they are in its accessor. Morph targets are never compressed.
    const DracoMesh::Attribute* compressed_attribute(const Attributes& attributes, const std::string& name) const {
        if (!compressed_ || &attributes != &source_.attributes) return nullptr;
        const auto found = compressed_->attributes.find(name);
        return found == compressed_->attributes.end() ? nullptr : &found->second;
    }

    /// Reads `width` numbers for each of the model's vertices, or none if there is no attribute of that name.
    template <class T>
    std::vector<T> numbers(const Attributes& attributes, const std::string& name, std::size_t width) {
        const auto found = attributes.find(name);
        if (found == attributes.end()) return {};
        return for_vertices(accessors_.read<T>(found->second, width, name, compressed_attribute(attributes, name)),
                            name, width);
    }

    /// Like `numbers`, as a GLM vector for each vertex.
    template <class T>
    std::vector<T> attribute(const Attributes& attributes, const std::string& name) {
        return GltfAccessors::as_elements<T>(numbers<float>(attributes, name, T::length()));
    }

    Submesh::VertexArrays read_vertex_arrays(const Attributes& attributes, bool is_flat) {
        return {attribute<vec3>(attributes, "POSITION"),
                is_flat ? std::vector<vec3>() : attribute<vec3>(attributes, "NORMAL")};
    }

    void read_colors_and_uvs(std::span<Vertex> vertices, const GltfMaterial& material) {
        const Attributes& attributes = source_.attributes;
        if (const auto found = attributes.find("COLOR_0"); found != attributes.end()) {
            const std::size_t width = accessors_.width_of(found->second) == 3 ? 3 : 4;
            const std::vector<float> colors = numbers<float>(attributes, "COLOR_0", width);
            for (std::size_t i = 0; i < vertices.size(); ++i) {
                const float* const color = &colors[i * width];
                vertices[i].color = to_srgb({color[0], color[1], color[2]});
                vertices[i].alpha = width == 4 ? glm::clamp(color[3], 0.0F, 1.0F) : 1;
            }
        }
        const std::string name = concat({"TEXCOORD_", material.uv_set});
        const std::vector<vec2> uvs = attribute<vec2>(attributes, name);
        if (uvs.empty() && material.material.texture) file_.note(no_coordinates);
        for (std::size_t i = 0; i < uvs.size(); ++i) {
            vertices[i].uv = material.uv_transform * vec3(uvs[i], 1);
            if (!std::isfinite(vertices[i].uv.x + vertices[i].uv.y))
                refuse({"its ", name, " is out of a float's range once it is transformed"});
        }
    }

    void read_map_vertices(GltfPrimitive& out, const GltfMaterial& material, bool is_flat) {
        memory_.spend(out.mesh.vertices.size(), sizeof(MapVertex));
        out.map_vertices.resize(out.mesh.vertices.size());
        for (std::size_t set = 0; set < material.map_uv_sets.size(); ++set) {
            const std::vector<vec2> uvs =
                attribute<vec2>(source_.attributes, concat({"TEXCOORD_", material.map_uv_sets[set]}));
            if (uvs.empty()) file_.note(no_coordinates);
            for (std::size_t i = 0; i < uvs.size(); ++i) out.map_vertices[i].uvs.at(set) = uvs[i];
        }
        // The specification says that tangents without normals do not count.
        if (!is_flat && material.material.normal_map.image)
            out.submesh.tangents = attribute<vec4>(source_.attributes, "TANGENT");
    }

    std::vector<MeshSkin::Influence> read_influences(std::size_t joint_count) {
        const Attributes& attributes = source_.attributes;
        std::size_t sets = 0;
        while (attributes.contains(concat({"JOINTS_", sets})) && attributes.contains(concat({"WEIGHTS_", sets})))
            ++sets;
        const std::size_t vertices = source_vertices_.empty() ? count_ : source_vertices_.size();
        const std::size_t per_vertex = 4 * sets;
        if (per_vertex > MeshSkin::max_influences)
            refuse({"its vertices have more than ", MeshSkin::max_influences, " joints each"});
        memory_.spend(vertices, per_vertex * sizeof(MeshSkin::Influence));

        std::vector<MeshSkin::Influence> influences(vertices * per_vertex, {0, 0});
        for (std::size_t set = 0; set < sets; ++set) {
            const std::string name = concat({"JOINTS_", set});
            const std::vector<std::uint32_t> joints = numbers<std::uint32_t>(attributes, name, 4);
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
            const std::span<MeshSkin::Influence> own = std::span(influences).subspan(vertex * per_vertex, per_vertex);
            std::ranges::sort(own, {},
                              [](const MeshSkin::Influence& each) { return std::pair(-each.weight, each.joint); });
            if (own[0].weight == 0) {
                file_.note("vertices that have no weight on any joint follow the first joint of their skin");
                own[0] = {0, 1};
            }
            double sum = 0;
            for (const MeshSkin::Influence& each : own) sum += each.weight;
            for (MeshSkin::Influence& each : own) each.weight = static_cast<float>(each.weight / sum);
        }
        return influences;
    }

    GltfFile& file_;
    const tinygltf::Primitive& source_;
    GltfAccessors& accessors_;
    Budget& memory_;
    std::optional<DracoMesh> compressed_;
    /// The number of the primitive's vertices in the file.
    std::size_t count_ = 0;
    /// For each of the model's vertices, the file's vertex that it copies. Empty unless flat shading has split them.
    std::vector<std::uint32_t> source_vertices_;
};

}  // namespace

GltfPrimitive read_primitive(GltfFile& file, std::size_t mesh, std::size_t index, const PrimitiveContext& context,
                             GltfAccessors& accessors, Budget& memory) {
    const nlohmann::json& draco =
        extension_of(file.json("meshes", mesh).at("primitives").at(index), "KHR_draco_mesh_compression");
    std::optional<DracoMesh> compressed;
    if (!draco.empty()) compressed = decode_draco(draco, file.view(draco.at("bufferView")), memory);
    return PrimitiveReader(file, file.document().meshes[mesh].primitives[index], accessors, memory)
        .read(context, std::move(compressed));
}

}  // namespace shoal::detail
