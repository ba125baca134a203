#include "assets/gltf/materials.hpp"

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
void read_transform(const tinygltf::Value& transform, GltfMaterial& imported) {
    const auto number = [](const tinygltf::Value& value) { return static_cast<float>(value.GetNumberAsDouble()); };
    const auto pair = [&](const char* name, float usual) {
        return transform.Has(name) ? vec2(number(transform.Get(name).Get(0)), number(transform.Get(name).Get(1)))
                                   : vec2(usual);
    };
    const float angle = transform.Has("rotation") ? number(transform.Get("rotation")) : 0;
    const vec2 scale = pair("scale", 1);
    imported.uv_transform = {scale.x * vec2(math::cos(angle), -math::sin(angle)),
                             scale.y * vec2(math::sin(angle), math::cos(angle)), pair("offset", 0)};
    if (transform.Has("texCoord")) imported.uv_set = transform.Get("texCoord").GetNumberAsInt();
}

}  // namespace

vec3 to_srgb(vec3 linear) {
    linear = glm::clamp(linear, 0.0F, 1.0F);
    const vec3 bright = 1.0F + 1.055F * (glm::pow(linear, vec3(1 / 2.4F)) - 1.0F);
    return glm::mix(bright, 12.92F * linear, glm::lessThan(linear, vec3(0.0031308F)));
}

const GltfMaterial& GltfMaterials::operator[](int index) {
    if (!materials_.contains(index))
        materials_[index] = insist(
            unless_refused({"materials[", index, "]: "}, [&] { return read(file_.document().materials[index]); }));
    return materials_[index];
}

GltfMaterial GltfMaterials::read(const tinygltf::Material& source) {
    constexpr std::string_view modes[] = {"OPAQUE", "MASK", "BLEND"};
    const auto* const mode = std::ranges::find(modes, source.alphaMode);
    if (mode == std::end(modes)) refuse({unknown_name("alphaMode", source.alphaMode, modes).message});
    const std::vector<double>& factor = source.pbrMetallicRoughness.baseColorFactor;
    const vec4 color = factor.size() == 4 ? vec4(factor[0], factor[1], factor[2], factor[3]) : vec4(1);
    GltfMaterial imported{{.name = source.name,
                           .color = {to_srgb(color), glm::clamp(color.w, 0.0F, 1.0F)},
                           .alpha = static_cast<Material::Alpha>(mode - modes),
                           .cutoff = static_cast<float>(source.alphaCutoff),
                           .two_sided = source.doubleSided,
                           .lit = !source.extensions.contains("KHR_materials_unlit")}};

    const tinygltf::TextureInfo& use = source.pbrMetallicRoughness.baseColorTexture;
    if (use.index < 0 || file_.document().textures[use.index].source < 0) return imported;
    const tinygltf::Texture& texture = file_.document().textures[use.index];
    imported.material.texture = add_texture(texture.source);
    if (texture.sampler >= 0) {
        const tinygltf::Sampler& sampler = file_.document().samplers[texture.sampler];
        imported.material.wrap_u = wrap_of(sampler.wrapS);
        imported.material.wrap_v = wrap_of(sampler.wrapT);
        imported.material.smooth = sampler.magFilter != TINYGLTF_TEXTURE_FILTER_NEAREST;
    }
    imported.uv_set = use.texCoord;
    if (const auto found = use.extensions.find("KHR_texture_transform"); found != use.extensions.end())
        read_transform(found->second, imported);
    return imported;
}

std::uint32_t GltfMaterials::add_texture(int image) {
    const auto [entry, is_new] = texture_indices_.try_emplace(image, textures_.size());
    if (!is_new) return entry->second;
    const std::string_view bytes = file_.image(image);
    textures_.push_back(
        insist(unless_refused({file_.image_name(image), ": "}, [&] { return decode_image(bytes, memory_); })));
    return entry->second;
}

}  // namespace shoal::detail
