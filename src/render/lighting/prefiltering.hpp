#pragma once

#include <shoal/assets/hdr_image.hpp>
#include <shoal/core/function.hpp>

#include <array>

namespace shoal {
class JobSystem;
}

// What image-based lighting works out ahead of drawing, by the split-sum approximation.
namespace shoal::detail {

/// Light from all directions, as the six faces of a cube map in OpenGL's order.
struct CubeImage {
    /// Each texel is the mean of `samples` by `samples` calls of `light(direction)`.
    static CubeImage of(int side, int samples, FunctionRef<vec3(vec3)> light, JobSystem& jobs);

    int side = 0;
    std::vector<vec3> texels;
};

/// The light of a panorama in one direction of length 1.
vec3 sample_panorama(const HdrImage& image, vec3 direction);

/// What a white matte surface shows under a sky, as spherical harmonics: the factors of the nine terms of
/// `shoal_irradiance`.
std::array<vec4, 9> irradiance_of(const CubeImage& sky);

/// The mipmaps of a sky, each as a mirror shows it that is rougher by one step, from 0 to 1.
std::vector<CubeImage> prefilter(CubeImage sky, int levels, JobSystem& jobs);

/// How much of an even light GGX reflects, as a factor of the reflectance F0 and an addend (the DFG table). The cosine
/// of the view rises along each row, and the roughness from row to row.
std::vector<vec2> integrate_ggx(int side);

}  // namespace shoal::detail
