#include "assets/gltf/importer.hpp"

#include <algorithm>

#include "assets/animation/clip_baker.hpp"
#include "assets/gltf/animations.hpp"
#include "assets/gltf/nodes.hpp"
#include "assets/gltf/primitives.hpp"
#include "assets/model_formats.hpp"

namespace shoal::detail {
namespace {

/// The steps of baking that are allowed for each byte of `max_bytes`.
constexpr std::uint64_t work_per_byte = 8;

}  // namespace

GltfImporter::GltfImporter(GltfFile& file, const ModelOptions& options)
    : file_(file),
      memory_(std::min<std::uint64_t>(options.max_bytes, UINT32_MAX), "bytes in memory"),
      work_(std::min<std::uint64_t>(options.max_bytes, UINT32_MAX) * work_per_byte, "steps of baking"),
      tolerance_(options.tolerance),
      rig_(read_rig(file, accessors_, memory_)),
      animations_(read_animations(file, rig_, accessors_)) {
    if (file.document().scenes.size() > 1) file.note("only one of its scenes is read");
}

Model GltfImporter::build(const ModelNodes& nodes, std::span<const Animation> clips) {
    Model model;
    Draft draft{model, {model, rig_, nodes, clips, memory_}};
    for (const std::uint32_t node : nodes.meshes) {
        const std::uint32_t mesh = rig_.nodes[node].mesh.value_or(0);
        for (std::size_t index = 0; index < file_.document().meshes[mesh].primitives.size(); ++index)
            add_primitive(draft, node, mesh, index);
    }
    if (draft.by_material.empty()) return {};

    std::vector<std::uint32_t>& all = model.mesh.indices;
    for (const auto& [material, indices] : draft.by_material) {
        memory_.spend(sizeof(Model::Part) + materials_[material].material.name.size());
        model.parts.push_back({static_cast<std::uint32_t>(all.size()), static_cast<std::uint32_t>(indices.size()),
                               materials_[material].material});
        all.insert(all.end(), indices.begin(), indices.end());
    }
    if (!model.map_vertices.empty()) model.map_vertices.resize(model.mesh.vertices.size());
    bake_clips(model, draft.skin, clips, tolerance_, memory_, work_);
    const auto shrink = [](auto&... lists) { (lists.shrink_to_fit(), ...); };
    shrink(all, model.mesh.vertices, model.map_vertices, model.skin.vertices, model.skin.influences,
           model.skin.morph_deltas);
    return model;
}

void GltfImporter::add_primitive(Draft& draft, std::uint32_t node, std::uint32_t mesh, std::size_t index) {
    const tinygltf::Primitive& source = file_.document().meshes[mesh].primitives[index];
    const std::string place = concat({"meshes[", mesh, "].primitives[", index, "]"});
    memory_.spend(sizeof(Submesh));
    if (source.mode > TINYGLTF_MODE_TRIANGLE_FAN) refuse({place, " has the unknown mode ", source.mode});
    if (source.mode < TINYGLTF_MODE_TRIANGLES) return file_.note("its points and lines are left out");
    if (!source.attributes.contains("POSITION")) return file_.note("its primitives without positions are left out");

    const std::optional<std::uint32_t> skin = rig_.nodes[node].skin;
    const bool is_skinned = skin && source.attributes.contains("JOINTS_0") && source.attributes.contains("WEIGHTS_0");
    if (skin && !is_skinned) file_.note("a primitive of a skinned mesh has no joints, and follows its node");
    const PrimitiveContext context{materials_[source.material], is_skinned ? rig_.skins[*skin].size() : 0,
                                   draft.skin.mirrors(node, is_skinned)};
    insist(unless_refused({place, ": "}, [&] {
        GltfPrimitive primitive = read_primitive(file_, mesh, index, context, accessors_, memory_);
        Model& model = draft.model;
        const std::size_t first = model.mesh.vertices.size();
        draft.skin.add(node, std::move(primitive.submesh), primitive.mesh.vertices, primitive.map_vertices);
        for (const std::uint32_t corner : primitive.mesh.indices)
            draft.by_material[source.material].push_back(static_cast<std::uint32_t>(first) + corner);
        std::ranges::copy(primitive.mesh.vertices, std::back_inserter(model.mesh.vertices));
        if (primitive.map_vertices.empty()) return;
        model.map_vertices.resize(first);
        std::ranges::copy(primitive.map_vertices, std::back_inserter(model.map_vertices));
    }));
}

Model read_gltf(std::string_view bytes, ExternalFileReader read_external, const ModelOptions& options) {
    GltfFile file(bytes, read_external, options.max_bytes);
    GltfImporter importer(file, options);
    const Rig& rig = importer.rig();
    ModelNodes nodes{rig.subtrees(rig.roots)};
    for (const std::uint32_t index : rig.subtrees(scene_roots(file.document(), rig))) {
        if (rig.nodes[index].mesh) nodes.meshes.push_back(index);
        const nlohmann::json& source = file.json("nodes", rig.nodes[index].source);
        if (source.contains("camera") || !extension_of(source, "KHR_lights_punctual").empty())
            file.note("its cameras and lights are left out, as it is read as one model and not as a level");
    }
    Model model = importer.build(nodes, importer.animations());
    if (model.parts.empty()) refuse({"its scene has no triangles"});
    TextureSet pictures = importer.take_pictures();
    model.textures = std::move(pictures.textures);
    model.images = std::move(pictures.images);
    model.notes = file.notes();
    return model;
}

}  // namespace shoal::detail
