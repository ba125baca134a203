#include "render/lighting/prefiltering.hpp"

#include <shoal/jobs/job_system.hpp>
#include <shoal/math/trig.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {
namespace {

/// The widest cube that a blur reads. Its texels are finer than the narrowest lobe that is blurred by.
constexpr int widest_source = 32;

/// The point of the cube from -1 to 1 that lies at `within`, from 0 to 1, in a texel.
vec3 cube_point(int side, std::size_t texel, vec2 within = vec2(0.5F)) {
    const vec2 place(texel % side, texel / side % side);
    const vec2 on_face = (place + within) * (2 / static_cast<float>(side)) - 1.0F;
    const float s = on_face.x, t = on_face.y;
    const vec3 points[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}};
    return points[texel / side / side];
}

/// For each texel, its direction, and in w its solid angle.
std::vector<vec4> cube_directions(int side) {
    std::vector<vec4> directions(std::size_t{6} * side * side);
    float sum = 0;
    for (std::size_t texel = 0; texel < directions.size(); ++texel) {
        const vec3 point = cube_point(side, texel);
        const float length = glm::length(point);
        directions[texel] = {point / length, 1 / (length * length * length)};
        sum += directions[texel].w;
    }
    for (vec4& direction : directions) direction.w *= 4 * math::pi / sum;
    return directions;
}

CubeImage halved(const CubeImage& cube) {
    CubeImage half{cube.side / 2, std::vector(cube.texels.size() / 4, vec3(0))};
    for (std::size_t texel = 0; texel < cube.texels.size(); ++texel)
        half.texels[texel / cube.side / 2 * half.side + texel % cube.side / 2] += cube.texels[texel] / 4.0F;
    return half;
}

/// Convolves with the GGX lobe of a surface that is seen head on.
CubeImage blurred(const CubeImage& source, int side, float roughness, JobSystem& jobs) {
    const std::vector<vec4> directions = cube_directions(source.side);
    const float alpha_squared = roughness * roughness * roughness * roughness;
    const auto blur = [&](vec3 normal) {
        vec4 sum(0);
        for (std::size_t texel = 0; texel < directions.size(); ++texel) {
            const float facing = glm::dot(normal, vec3(directions[texel]));
            if (facing <= 0) continue;
            const float spread = (1 + facing) / 2 * (alpha_squared - 1) + 1;
            sum += vec4(source.texels[texel], 1) * (facing * directions[texel].w / (spread * spread));
        }
        return vec3(sum) / sum.w;
    };
    return CubeImage::of(side, 1, blur, jobs);
}

}  // namespace

CubeImage CubeImage::of(int side, int samples, FunctionRef<vec3(vec3)> light, JobSystem& jobs) {
    CubeImage cube{side, std::vector(std::size_t{6} * side * side, vec3(0))};
    const auto count = static_cast<float>(samples);
    jobs.parallel_for(cube.texels.size(), 512, [&](std::size_t first, std::size_t end) {
        for (std::size_t texel = first; texel < end; ++texel) {
            for (int i = 0; i < samples * samples; ++i) {
                const vec2 within = (vec2(ivec2(i % samples, i / samples)) + 0.5F) / count;
                cube.texels[texel] += light(glm::normalize(cube_point(side, texel, within))) / (count * count);
            }
        }
    });
    return cube;
}

vec3 sample_panorama(const HdrImage& image, vec3 direction) {
    const vec2 uv(0.5F + std::atan2(direction.x, -direction.z) / (2 * math::pi),
                  std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / math::pi);
    const vec2 place = uv * vec2(image.width, image.height) - 0.5F;
    const ivec2 corner = glm::floor(place);
    const auto at = [&](int right, int down) {
        const std::size_t row = std::clamp(corner.y + down, 0, image.height - 1);
        return glm::min(image.pixels[row * image.width + (corner.x + right + image.width) % image.width], 1e9F);
    };
    const vec2 share = place - vec2(corner);
    return glm::mix(glm::mix(at(0, 0), at(1, 0), share.x), glm::mix(at(0, 1), at(1, 1), share.x), share.y);
}

std::array<vec4, 9> irradiance_of(const CubeImage& sky) {
    // Each is the square of a harmonic's norm, times what the cosine lobe leaves of its band.
    constexpr float weights[] = {1, 2, 2, 2, 3.75F, 3.75F, 0.3125F, 3.75F, 0.9375F};
    std::array<glm::dvec3, 9> sums{};
    for (std::size_t texel = 0; const vec4 n : cube_directions(sky.side)) {
        const float terms[] = {
            1, n.y, n.z, n.x, n.x * n.y, n.y * n.z, 3 * n.z * n.z - 1, n.x * n.z, n.x * n.x - n.y * n.y};
        const vec3 light = sky.texels[texel++] * (n.w / (4 * math::pi));
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += light * (terms[i] * weights[i]);
    }
    std::array<vec4, 9> factors{};
    std::ranges::transform(sums, factors.begin(), [](glm::dvec3 sum) { return vec4(sum, 0); });
    return factors;
}

std::vector<CubeImage> prefilter(CubeImage sky, int levels, JobSystem& jobs) {
    std::vector<CubeImage> chain{sky};
    for (int level = 1; level < levels; ++level) {
        const int side = chain.back().side / 2;
        while (sky.side > std::clamp(side, 8, widest_source)) sky = halved(sky);
        chain.push_back(blurred(sky, side, static_cast<float>(level) / static_cast<float>(levels - 1), jobs));
    }
    return chain;
}

std::vector<vec2> integrate_ggx(int side) {
    constexpr int samples = 256;
    constexpr float golden_angle = 2.39996323F;
    std::vector<vec2> table(std::size_t{1} * side * side, vec2(0));
    for (int row = 0; row < side; ++row) {
        const float roughness = (static_cast<float>(row) + 0.5F) / static_cast<float>(side);
        const float alpha_squared = roughness * roughness * roughness * roughness;
        const auto slope = [&](float cosine) {
            return std::sqrt(cosine * cosine * (1 - alpha_squared) + alpha_squared);
        };
        for (int i = 0; i < samples; ++i) {
            // A half vector from the distribution of GGX. The view lies in x and z, so its y does not count.
            const float share = (static_cast<float>(i) + 0.5F) / samples;
            const float half_z = std::sqrt((1 - share) / (1 + (alpha_squared - 1) * share));
            const float half_x = std::sqrt(1 - half_z * half_z) * std::cos(golden_angle * static_cast<float>(i));
            for (int column = 0; column < side; ++column) {
                const float view_z = (static_cast<float>(column) + 0.5F) / static_cast<float>(side);
                const float view_half = half_x * std::sqrt(1 - view_z * view_z) + half_z * view_z;
                const float light_z = 2 * view_half * half_z - view_z;
                if (light_z <= 0) continue;
                const float visibility = 0.5F / (light_z * slope(view_z) + view_z * slope(light_z));
                const float weight = 4 * visibility * light_z * view_half / (half_z * samples);
                const float glancing = 1 - view_half;
                const float fresnel = glancing * glancing * glancing * glancing * glancing;
                table[std::size_t{1} * row * side + column] += vec2(1 - fresnel, fresnel) * weight;
            }
        }
    }
    for (vec2& entry : table) entry /= std::max(entry.x + entry.y, 1.0F);
    return table;
}

}  // namespace shoal::detail
