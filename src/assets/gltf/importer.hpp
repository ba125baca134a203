#pragma once

#include "assets/animation/skin_builder.hpp"
#include "assets/gltf/accessors.hpp"
#include "assets/gltf/materials.hpp"

namespace shoal::detail {

/// Makes models of the nodes of one glTF file. They share its textures and its limits. Bad input is thrown as a
/// Refusal.
class GltfImporter {
public:
    GltfImporter(GltfFile& file, const ModelOptions& options);

    /// Builds a model whose materials index `pictures`. It has no parts if its nodes have no triangles.
    Model build(const ModelNodes& nodes, std::span<const Animation> clips);

    GltfFile& file;
    /// The memory that the import may still take. Its limit also keeps every count within 32 bits.
    Budget memory;
    GltfAccessors accessors{file, memory};
    Rig rig;
    std::vector<Animation> animations;
    TextureSet pictures;

private:
    /// A model while it is built, with its indices by material.
    struct Draft {
        Model& model;
        SkinBuilder skin;
        std::map<int, std::vector<std::uint32_t>> by_material = {};
    };

    void add_primitive(Draft& draft, std::uint32_t node, std::uint32_t mesh, std::size_t index);

    float tolerance_;
    Budget work_;
    GltfMaterials materials_{file, pictures, memory};
};

}  // namespace shoal::detail
