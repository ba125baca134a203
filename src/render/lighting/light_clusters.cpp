#include "render/lighting/light_clusters.hpp"

#include <shoal/math/trig.hpp>

#include <algorithm>
#include <cmath>

namespace shoal::detail {
namespace {

/// The finest grid. Where large lights would make its lists longer than `max_entries`, it is made coarser.
constexpr int finest_tiles = 64;
constexpr int finest_slices = 24;
constexpr std::size_t max_entries = 1 << 18;

}  // namespace

void LightClusters::build(std::span<const vec4> spheres, const Camera& camera, ivec2 size) {
    SHOAL_REQUIRE(spheres.size() <= max_lights, "clusters have room for ", max_lights, " lights");
    const mat3 to_view = glm::transpose(camera.axes());
    const vec3 eye = camera.eye();
    const vec2 limits = camera.depths();
    vec2 depths(limits.y, limits.x);
    in_view_.clear();
    for (const vec4 sphere : spheres) {
        const vec4& light = in_view_.emplace_back(to_view * (vec3(sphere) - eye) * vec3(1, 1, -1), sphere.w);
        depths = {std::min(depths.x, light.z - light.w), std::max(depths.y, light.z + light.w)};
    }
    depths = glm::clamp(depths, limits.x, limits.y);

    // A few lights need no fine grid, which would cost more to clear and upload than it saves.
    for (int coarseness = spheres.empty() ? finest_tiles : spheres.size() <= 4 ? 2 : 1;; coarseness *= 2) {
        const int tile = (std::max(size.x, size.y) * coarseness + finest_tiles - 1) / finest_tiles;
        const int slices = std::max(finest_slices / coarseness, 1);
        counts_ = {(size + tile - 1) / tile, slices + 1};
        scales_ = {vec2(1 / static_cast<float>(tile)), depths.x,
                   static_cast<float>(slices) / std::sqrt(std::max(depths.y - depths.x, 1e-6F))};
        if (const std::size_t entries = find_patches(camera, size); entries <= max_entries) return fill_lists(entries);
    }
}

std::size_t LightClusters::find_patches(const Camera& camera, ivec2 size) {
    const auto slice_at = [&](float depth) {
        const float slice = std::sqrt(std::max(depth - scales_.z, 0.0F)) * scales_.w;
        return slice < static_cast<float>(counts_.z - 2) ? static_cast<int>(slice) : counts_.z - 2;
    };
    const auto start_of = [&](int slice) {
        const float root = static_cast<float>(slice) / scales_.w;
        return scales_.z + root * root;
    };
    const float pixels_per_unit = static_cast<float>(size.y) / (2 * math::tan(camera.field_of_view / 2));
    const auto tile_at = [&](vec2 aside, float depth) {
        return (aside * (pixels_per_unit / (camera.orthographic ? camera.distance : depth)) + vec2(size) / 2.0F) *
               vec2(scales_);
    };

    patches_.clear();
    std::size_t entries = 0;
    for (std::uint32_t index = 0; index < in_view_.size(); ++index) {
        const vec4 light = in_view_[index];
        for (int slice = slice_at(light.z - light.w), last = slice_at(light.z + light.w); slice <= last; ++slice) {
            const float from = std::max(start_of(slice), light.z - light.w);
            const float to = std::min(start_of(slice + 1), light.z + light.w);
            if (!(from <= to)) continue;
            // The widest circle of the sphere within the slice, as it looks from both ends of that.
            const float off = light.z - std::clamp(light.z, from, to);
            const float radius = std::sqrt(std::max(light.w * light.w - off * off, 0.0F));
            const vec2 low = glm::min(tile_at(vec2(light) - radius, from), tile_at(vec2(light) - radius, to));
            const vec2 high = glm::max(tile_at(vec2(light) + radius, from), tile_at(vec2(light) + radius, to));
            if (std::isnan(low.x + low.y + high.x + high.y)) continue;
            const Patch patch{index, slice, glm::clamp(low, vec2(0), vec2(counts_)),
                              glm::clamp(high + 1.0F, vec2(0), vec2(counts_))};
            const ivec2 sides = patch.end - patch.low;
            if (sides.x <= 0 || sides.y <= 0) continue;
            patches_.push_back(patch);
            entries += std::size_t{1} * sides.x * sides.y;
        }
    }
    return entries;
}

void LightClusters::fill_lists(std::size_t entries) {
    const auto clusters = static_cast<std::uint32_t>(counts_.x * counts_.y * counts_.z);
    words_.assign(clusters + entries, 0);
    const auto each_cluster = [&](const auto& visit) {
        for (const Patch& patch : patches_) {
            for (int y = patch.low.y; y < patch.end.y; ++y) {
                std::uint32_t* const row = &words_[std::size_t{1} * (patch.slice * counts_.y + y) * counts_.x];
                for (int x = patch.low.x; x < patch.end.x; ++x) visit(row[x], patch.light);
            }
        }
    };
    each_cluster([](std::uint32_t& word, std::uint32_t /*light*/) { ++word; });
    std::uint32_t next = clusters;
    for (std::uint32_t& word : std::span(words_).first(clusters)) next += std::exchange(word, next << count_bits);
    each_cluster([&](std::uint32_t& word, std::uint32_t light) {
        words_[(word >> count_bits) + (word & max_lights)] = light;
        ++word;
    });
}

}  // namespace shoal::detail
