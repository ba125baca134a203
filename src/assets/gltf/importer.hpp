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

    /// Builds a model whose materials index the set of `take_pictures`. It has no parts if its nodes have no triangles.
    Model build(const ModelNodes& nodes, std::span<const Animation> clips);

    /// The memory that the import may still take. Its limit also keeps every count within 32 bits.
    Budget& memory() { return memory_; }
    const Rig& rig() const { return rig_; }
    std::span<Animation> animations() { return animations_; }
    TextureSet take_pictures() { return std::move(pictures_); }

private:
    /// A model while it is built, with its indices by material.
    struct Draft {
        Model& model;
        SkinBuilder skin;
        std::map<int, std::vector<std::uint32_t>> by_material = {};
    };

    void add_primitive(Draft& draft, std::uint32_t node, std::uint32_t mesh, std::size_t index);

    GltfFile& file_;
    Budget memory_;
    Budget work_;
    float tolerance_;
    GltfAccessors accessors_{file_, memory_};
    Rig rig_;
    std::vector<Animation> animations_;
    TextureSet pictures_;
    GltfMaterials materials_{file_, pictures_, memory_};
};

}  // namespace shoal::detail
