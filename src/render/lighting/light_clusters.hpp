#pragma once

#include <shoal/visual/camera.hpp>

#include <span>
#include <vector>

namespace shoal::detail {

/// Clustered shading: cuts a camera's frustum into tiles of the picture and slices of depth, and lists for each such
/// cluster the lights that may reach it. A pixel then pays for the lights near it, and not for all. The slices span
/// only the depths that lights reach.
class LightClusters {
public:
    /// The bits of a cluster's word that count its lights, and so the most lights.
    static constexpr int count_bits = 10;
    static constexpr std::size_t max_lights = (1U << count_bits) - 1;

    /// Sorts the bounding spheres of lights into the clusters of a picture of `size` pixels.
    void build(std::span<const vec4> spheres, const Camera& camera, ivec2 size);

    /// A word for each cluster, and then their lists of lights. A cluster's word is where its list starts, shifted
    /// over its count.
    std::span<const std::uint32_t> words() const { return words_; }
    /// The clusters along x, y and the depth. The last slice is empty, for all that is beyond the lights.
    ivec3 counts() const { return counts_; }
    /// Tiles for each pixel in x and y; the depth at which the slices start; and the slices for each unit of the square
    /// root of a depth beyond that.
    vec4 scales() const { return scales_; }

private:
    /// The clusters that one light reaches in one slice.
    struct Patch {
        std::uint32_t light;
        int slice;
        ivec2 low;
        ivec2 end;
    };

    /// Finds the patches of all lights for the present grid, and returns how many clusters they cover.
    std::size_t find_patches(const Camera& camera, ivec2 size);
    void fill_lists(std::size_t entries);

    /// The lights, with x to the right, y up and z ahead of the eye.
    std::vector<vec4> in_view_;
    std::vector<Patch> patches_;
    std::vector<std::uint32_t> words_;
    ivec3 counts_{1};
    vec4 scales_{0};
};

}  // namespace shoal::detail
