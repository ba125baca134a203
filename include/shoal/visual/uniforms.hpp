#pragma once

#include <shoal/core/reflect.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace shoal {

/// A value for a `uniform` that a custom Shader declares.
struct Uniform {
    std::string name;
    /// For a number, a vector, a matrix or an array: all its numbers, column by column.
    std::vector<float> value = {};
    /// For a `sampler2D`: the name of a Texture in the Assets.
    std::string texture = {};

    friend bool operator==(const Uniform&, const Uniform&) = default;
};
SHOAL_REFLECT(Uniform, name, value, texture);

/// Singleton: the uniforms of all custom shaders, where their Look has none of that name. Presentation may change them
/// in each frame.
struct GlobalUniforms {
    static constexpr bool shoal_transient = true;

    std::vector<Uniform> uniforms = {};

    /// Adds a uniform, or replaces the one of its name.
    void set(Uniform uniform);
};
SHOAL_REFLECT(GlobalUniforms, uniforms);

}  // namespace shoal
