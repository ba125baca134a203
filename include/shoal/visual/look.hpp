#pragma once

#include <shoal/core/component_kind.hpp>
#include <shoal/math/vector.hpp>
#include <shoal/visual/uniforms.hpp>

#include <string>

namespace shoal {

/// The blend mode of a Look: what its alpha means.
enum class Blend : std::uint8_t {
    /// What the model's materials say; or `mix`, if the alpha of the Look's colour is under 1.
    automatic,
    /// Alpha test: a hole where alpha is under a half.
    cutout,
    /// Alpha blending: alpha is how much of the surface shows. Such surfaces are sorted, and cast no shadow.
    mix,
    /// Additive blending: alpha is how much light the surface adds to what lies behind. This needs no sorting.
    add
};
SHOAL_REFLECT_ENUM(Blend, automatic, cutout, mix, add);

/// A mesh and its material. An entity with this and a LocalToWorld is drawn, and all entities with one Look are
/// instanced together. Names are those of the Assets singleton. A Look is saved but not hashed. Like any shared
/// component it decides an entity's archetype, so only the simulation may give an entity another.
struct Look {
    static constexpr auto shoal_kind = ComponentKind::shared;
    static constexpr bool shoal_transient = true;

    std::string model = "cube";
    /// Multiplies the model's own colours.
    vec4 color{1};
    /// The name of a texture that replaces the model's own, or empty.
    std::string texture = {};
    /// The name of a custom Shader, or empty.
    std::string shader = {};
    Blend blend = Blend::automatic;
    /// The strength of the sun's specular highlight on a matte material: one that is fully rough, and has no metal,
    /// emission or maps.
    float shine = 0.05F;
    /// Whether light and shadow apply. An unlit Look shows its plain colours.
    bool lit = true;
    bool casts_shadow = true;
    /// How far the shader may move a vertex, in the model's units. Culling allows for it.
    float margin = 0;
    /// The longest move in one tick that is interpolated. A longer one is shown as a jump; with 0, every move is.
    float max_glide = 1e9F;
    /// For the model's materials: the least that they are metal, a factor of their roughness, and linear light that
    /// they give off besides their own.
    float metallic = 0;
    float roughness = 1;
    vec3 emissive{0};
    /// The values of the shader's own uniforms.
    std::vector<Uniform> uniforms = {};

    friend bool operator==(const Look&, const Look&) = default;
};
SHOAL_REFLECT(Look, model, color, texture, shader, blend, shine, lit, casts_shadow, margin, max_glide, metallic,
              roughness, emissive, uniforms);

/// A per-instance colour, which multiplies those of one entity. Its alpha counts only where the Look blends.
struct Tint {
    static constexpr bool shoal_transient = true;

    vec4 color{1};
};
SHOAL_REFLECT(Tint, color);

/// Per-instance data: four numbers for one entity, which the shader of its Look reads as `values`.
struct ShaderValues {
    static constexpr bool shoal_transient = true;

    vec4 values{0};
};
SHOAL_REFLECT(ShaderValues, values);

}  // namespace shoal
