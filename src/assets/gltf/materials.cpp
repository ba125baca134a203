#include "assets/gltf/materials.hpp"

#include <shoal/assets/color.hpp>
#include <shoal/core/suggest.hpp>
#include <shoal/math/trig.hpp>

#include <algorithm>

#include "assets/images/decoding.hpp"

namespace shoal::detail {
namespace {

Material::Wrap wrap_of(int code) {
    switch (code) {
        case TINYGLTF_TEXTURE_WRAP_REPEAT: return Material::Wrap::repeat;
        case TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT: return Material::Wrap::mirror;
        case TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE: return Material::Wrap::clamp;
        default: refuse({"its sampler has the unknown wrap mode ", code});
    }
}

/// Reads KHR_texture_transform: a scale, then a rotation, then an offset.
glm::mat3x2 uv_transform_of(const nlohmann::json& transform) {
    const float angle = transform.value("rotation", 0.0F);
    const vec2 scale = numbers_of(transform, "scale", vec2(1));
    const glm::mat3x2 matrix{scale.x * vec2(math::cos(angle), -math::sin(angle)),
                             scale.y * vec2(math::sin(angle), math::cos(angle)),
                             numbers_of(transform, "offset", vec2(0))};
    if (!std::isfinite(matrix[0].x + matrix[0].y + matrix[1].x + matrix[1].y))
        refuse({"its texture's rotation is out of range"});
    return matrix;
}

float share_of(const nlohmann::json& object, const char* name) {
    return std::clamp(object.value(name, 1.0F), 0.0F, 1.0F);
}

}  // namespace

vec3 to_srgb(vec3 linear) { return linear_to_srgb(glm::min(linear, 1.0F)); }

const GltfMaterial& GltfMaterials::operator[](int index) {
    if (!materials_.contains(index))
        materials_[index] =
            insist(unless_refused({"materials[", index, "]: "}, [&] { return read(file_.json("materials", index)); }));
    return materials_[index];
}

GltfMaterial GltfMaterials::read(const nlohmann::json& source) {
    constexpr std::string_view modes[] = {"OPAQUE", "MASK", "BLEND"};
    const std::string mode_name = source.value("alphaMode", "OPAQUE");
    const auto* const mode = std::ranges::find(modes, mode_name);
    if (mode == std::end(modes)) refuse({unknown_name("alphaMode", mode_name, modes).message});

    const nlohmann::json& surface = member_of(source, "pbrMetallicRoughness");
    const nlohmann::json& older = extension_of(source, "KHR_materials_pbrSpecularGlossiness");
    const vec4 color = numbers_of(older, "diffuseFactor", numbers_of(surface, "baseColorFactor", vec4(1)));
    const TextureUse base = read_use(older.contains("diffuseTexture") ? older.at("diffuseTexture")
                                                                      : member_of(surface, "baseColorTexture"));
    const float strength = extension_of(source, "KHR_materials_emissive_strength").value("emissiveStrength", 1.0F);
    GltfMaterial imported{
        {.name = source.value("name", ""),
         .color = {to_srgb(color), glm::clamp(color.w, 0.0F, 1.0F)},
         .texture = base.map.image ? std::optional(add_texture(*base.map.image)) : std::nullopt,
         .wrap_u = base.map.wrap_u,
         .wrap_v = base.map.wrap_v,
         .smooth = base.map.smooth,
         .alpha = static_cast<Material::Alpha>(mode - modes),
         .cutoff = source.value("alphaCutoff", 0.5F),
         .two_sided = source.value("doubleSided", false),
         .lit = !member_of(source, "extensions").contains("KHR_materials_unlit"),
         .metallic = share_of(surface, "metallicFactor"),
         .roughness = share_of(surface, "roughnessFactor"),
         .emissive = glm::clamp(numbers_of(source, "emissiveFactor", vec3(0)), 0.0F, 1.0F) * std::max(strength, 0.0F),
         .normal_scale = member_of(source, "normalTexture").value("scale", 1.0F),
         .occlusion_strength = share_of(member_of(source, "occlusionTexture"), "strength")},
        base.uv_set,
        base.map.uv_transform};

    Material& material = imported.material;
    material.normal_map = read_map(member_of(source, "normalTexture"), imported.map_uv_sets);
    material.metallic_roughness_map = read_map(member_of(surface, "metallicRoughnessTexture"), imported.map_uv_sets);
    material.occlusion_map = read_map(member_of(source, "occlusionTexture"), imported.map_uv_sets);
    material.emissive_map = read_map(member_of(source, "emissiveTexture"), imported.map_uv_sets);
    if (!older.empty() && surface.empty()) {
        material.metallic = 0;
        material.roughness = 1 - share_of(older, "glossinessFactor");
        file_.note("of its specular-glossiness materials, the specular colour and its map are left out");
    }
    return imported;
}

GltfMaterials::TextureUse GltfMaterials::read_use(const nlohmann::json& use) {
    if (!use.contains("index")) return {};
    const tinygltf::Texture& texture = file_.document().textures[use.at("index")];
    if (texture.source < 0) return file_.note("its textures that have no PNG or JPEG image are left out"), TextureUse();
    const nlohmann::json& transform = extension_of(use, "KHR_texture_transform");
    TextureUse read{{.image = texture.source, .uv_transform = uv_transform_of(transform)},
                    transform.value("texCoord", use.value("texCoord", 0))};
    if (texture.sampler < 0) return read;
    const tinygltf::Sampler& sampler = file_.document().samplers[texture.sampler];
    read.map.wrap_u = wrap_of(sampler.wrapS);
    read.map.wrap_v = wrap_of(sampler.wrapT);
    read.map.smooth = sampler.magFilter != TINYGLTF_TEXTURE_FILTER_NEAREST;
    return read;
}

/// Reads a map other than the base colour's. Its picture stays encoded, since a server has no use for it; and one that
/// cannot be read costs a note, since the model serves without it.
Material::Map GltfMaterials::read_map(const nlohmann::json& use, std::vector<int>& uv_sets) {
    const Result<TextureUse> given = unless_refused({}, [&] { return read_use(use); });
    if (!given) return file_.note("a map is left out: " + given.error().message), Material::Map();
    auto [map, uv_set] = *given;
    if (!map.image) return {};
    map.uv_set = static_cast<std::uint8_t>(std::ranges::find(uv_sets, uv_set) - uv_sets.begin());
    if (map.uv_set == 2)
        return file_.note("a map that uses a third set of texture coordinates is left out"), Material::Map();

    const std::uint32_t image = *map.image;
    const auto [known, is_new] = image_indices_.try_emplace(image);
    if (is_new) {
        const Result<std::string_view> bytes = unless_refused({}, [&] { return file_.image(static_cast<int>(image)); });
        if (!bytes) return file_.note("a map is left out: " + bytes.error().message), Material::Map();
        memory_.spend(bytes->size());
        known->second = static_cast<std::uint32_t>(pictures_.images.size());
        pictures_.images.emplace_back(*bytes);
    }
    if (!known->second) return {};
    map.image = known->second;
    if (map.uv_set == uv_sets.size()) uv_sets.push_back(uv_set);
    return map;
}

std::uint32_t GltfMaterials::add_texture(std::uint32_t image) {
    const auto [entry, is_new] = texture_indices_.try_emplace(image, pictures_.textures.size());
    if (!is_new) return entry->second;
    const std::string_view bytes = file_.image(static_cast<int>(image));
    pictures_.textures.push_back(insist(unless_refused({file_.image_name(static_cast<int>(image)), ": "},
                                                       [&] { return decode_image(bytes, memory_); })));
    return entry->second;
}

}  // namespace shoal::detail
