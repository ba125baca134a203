#pragma once

#include <shoal/render/gl.hpp>
#include <shoal/render/stats.hpp>

#include <vector>

namespace shoal::detail {

/// The faces of a FaceBuffer that one stage draws, in order. WebGL 2 has neither a base vertex nor many draws in one
/// call, so the shader looks its faces up: each texel of the list is a *bundle* of up to eight neighbouring faces.
class FaceList {
public:
    /// The triangles that each face gets. A side can be drawn as a hexagon, whose last two corners are its first.
    enum class Shape : std::uint8_t { rectangles, hexagons };

    explicit FaceList(Shape shape);

    void clear() { bundles_.clear(); }
    /// Adds a run of faces. The world wraps, and `lap` is the repeat of it that they lie in, from -4096 to 4095.
    void add(ivec2 lap, std::uint32_t first, std::uint32_t count);
    /// Uploads the list, and draws it with the current program, whose u_bundles must read unit 0.
    void draw(const gl::Program& program, RenderStats& stats);
    bool empty() const { return bundles_.empty(); }

private:
    /// As blocks.glsl reads it.
    struct Bundle {
        std::uint32_t first;
        /// The count in the low 4 bits, and then 14 bits for each part of the lap.
        std::uint32_t count_and_lap;
    };

    std::vector<Bundle> bundles_;
    gl::DataTexture texture_{2};
    gl::VertexArray array_;
    gl::Buffer indices_;
    int triangles_per_face_;
};

}  // namespace shoal::detail
