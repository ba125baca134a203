#pragma once

#include <shoal/visual/assets.hpp>

#include <map>

#include "render/gl/shader_features.hpp"
#include "render/meshes/custom_uniforms.hpp"

namespace shoal::detail {

/// One variant of the surface shader.
struct SurfaceProgram {
    gl::Program program;
    CustomUniforms uniforms;
};

/// The compiled variants of the surface shader. Each is compiled when it is first needed.
class ShaderVariants {
public:
    /// Returns the variant with these features and the user's `shader`, which may be null. The result lasts until the
    /// next call.
    const Result<SurfaceProgram>& find(ShaderFeatures features, const std::shared_ptr<const Shader>& shader);

private:
    using Variants = std::map<std::uint64_t, Result<SurfaceProgram>>;

    /// The compiled variants for each user-supplied Shader. An entry is dropped once its Shader is destroyed.
    std::map<std::weak_ptr<const Shader>, Variants, std::owner_less<>> with_shader_;
    Variants without_shader_;
};

}  // namespace shoal::detail
