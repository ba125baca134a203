#include <algorithm>

#include "assets/animation/clip_baker.hpp"
#include "assets/gltf/primitives.hpp"
#include "assets/gltf/skeleton.hpp"
#include "assets/model_formats.hpp"

namespace shoal::detail {
namespace {

class GltfReader {
public:
    GltfReader(GltfFile& file, const ModelOptions& options)
        : document_(file.document()),
          options_(options),
          memory_(std::min<std::uint64_t>(options.max_bytes, UINT32_MAX), "bytes in memory"),
          accessors_(file, memory_),
          materials_(file, model_.textures, memory_),
          rig_(read_skeleton(document_, accessors_, memory_)) {
        for (const std::string& name : file.unread_extensions())
            model_.notes.push_back("its extension " + name + " is not read");
        if (document_.scenes.size() > 1) note("only one of its scenes is read");
    }

    Model read() && {
        const RigEvaluator rest(rig_);
        for (const std::uint32_t index : scene_nodes(document_, rig_)) {
            const tinygltf::Node& node = document_.nodes[index];
            if (node.mesh < 0) continue;
            add_mesh(node.mesh, node.skin >= 0 ? NodePlacement{index, node.skin, rig_.skins[node.skin].size(),
                                                               rest.skin_mirrors(node.skin)}
                                               : NodePlacement{index, {}, 0, rest.node_mirrors(index)});
        }
        if (rig_.submeshes.empty()) refuse({"its scene has no triangles"});

        std::vector<std::uint32_t>& all = model_.mesh.indices;
        for (const auto& [material, indices] : by_material_) {
            model_.parts.push_back({static_cast<std::uint32_t>(all.size()), static_cast<std::uint32_t>(indices.size()),
                                    materials_[material].material});
            all.insert(all.end(), indices.begin(), indices.end());
        }
        bake_clips(model_, rig_, read_animations(document_, rig_, accessors_), options_, memory_);
        return std::move(model_);
    }

private:
    void add_mesh(int mesh, const NodePlacement& placement) {
        const std::vector<tinygltf::Primitive>& primitives = document_.meshes[mesh].primitives;
        for (std::size_t index = 0; index < primitives.size(); ++index) {
            const tinygltf::Primitive& source = primitives[index];
            const std::string place = concat({"meshes[", mesh, "].primitives[", index, "]"});
            memory_.spend(sizeof(Rig::Submesh));
            if (source.mode > TINYGLTF_MODE_TRIANGLE_FAN) refuse({place, " has the unknown mode ", source.mode});
            if (source.mode < TINYGLTF_MODE_TRIANGLES) {
                note("its points and lines are left out");
            } else if (!source.attributes.contains("POSITION")) {
                note("its primitives without positions are left out");
            } else {
                const GltfMaterial& imported = materials_[source.material];
                if (imported.material.texture && !source.attributes.contains(concat({"TEXCOORD_", imported.uv_set})))
                    note("a primitive has a texture but no coordinates for it");
                add(insist(unless_refused(
                        {place, ": "},
                        [&] { return read_primitive(source, placement, imported, accessors_, memory_); })),
                    source.material);
            }
        }
    }

    void add(GltfPrimitive primitive, int material) {
        std::vector<Vertex>& vertices = model_.mesh.vertices;
        std::vector<std::uint32_t>& indices = by_material_[material];
        for (const std::uint32_t index : primitive.mesh.indices)
            indices.push_back(static_cast<std::uint32_t>(vertices.size()) + index);
        vertices.insert(vertices.end(), primitive.mesh.vertices.begin(), primitive.mesh.vertices.end());
        rig_.submeshes.push_back(std::move(primitive.submesh));
    }

    void note(std::string_view sentence) {
        if (std::ranges::count(model_.notes, sentence) == 0) model_.notes.emplace_back(sentence);
    }

    const tinygltf::Model& document_;
    ModelOptions options_;
    /// The memory that the import may still take. Its limit also keeps every count within 32 bits.
    Budget memory_;
    Model model_;
    GltfAccessors accessors_;
    GltfMaterials materials_;
    Rig rig_;
    std::map<int, std::vector<std::uint32_t>> by_material_;
};

}  // namespace

Model read_gltf(std::string_view bytes, ExternalFileReader read_external, const ModelOptions& options) {
    GltfFile file(bytes, read_external, options.max_bytes);
    return GltfReader(file, options).read();
}

}  // namespace shoal::detail
