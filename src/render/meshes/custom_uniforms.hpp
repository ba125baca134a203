#pragma once

#include <shoal/visual/uniforms.hpp>

#include "render/meshes/gpu_asset_cache.hpp"

namespace shoal::detail {

/// The uniforms that a user's Shader has declared in one program.
class CustomUniforms {
public:
    static constexpr int max_textures = 4;

    /// Finds them in a linked program. The error names one that Shoal cannot set.
    static Result<CustomUniforms> of(const gl::Program& program);

    /// Sets each to its value in `own`, or else in `global`, and binds its texture. The program must be current. The
    /// error is of the first that has no fitting value. Such a uniform is zero.
    Status set(std::span<const Uniform> own, std::span<const Uniform> global, const Assets& assets,
               GpuAssetCache& cache, int anisotropy) const;

private:
    struct Declaration {
        std::string name;
        GLint location;
        GLenum type;
        /// The elements of an array, or 1; and the numbers in each, or 0 for a texture.
        GLint elements;
        int numbers;
    };

    static void set_numbers(const Declaration& uniform, const float* values);

    std::vector<Declaration> declarations_;
};

}  // namespace shoal::detail
