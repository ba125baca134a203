#include "glue/hexworld_render/face_list.hpp"

#include <algorithm>
#include <array>

#include "glue/hexworld_render/draw_throttle.hpp"

namespace shoal::detail {
namespace {

/// blocks.glsl has the same two.
constexpr std::uint32_t vertices_per_face = 8;
constexpr std::uint32_t faces_per_bundle = 8;
/// As many as indices of 16 bits reach.
constexpr std::size_t bundles_per_draw = 1024;

constexpr std::array<std::uint32_t, 6> rectangle_triangles{0, 1, 2, 0, 2, 3};
constexpr std::array<std::uint32_t, 12> hexagon_triangles{0, 1, 2, 2, 3, 4, 4, 5, 0, 0, 2, 4};

}  // namespace

FaceList::FaceList(Shape shape) : triangles_per_face_(shape == Shape::rectangles ? 2 : 4) {
    using Corners = std::span<const std::uint32_t>;
    std::vector<std::uint16_t> indices;
    for (std::uint32_t face = 0; face < bundles_per_draw * faces_per_bundle; ++face) {
        for (const std::uint32_t corner : shape == Shape::rectangles ? Corners(rectangle_triangles) : hexagon_triangles)
            indices.push_back(static_cast<std::uint16_t>(face * vertices_per_face + corner));
    }
    glBindVertexArray(array_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(indices).size_bytes()), indices.data(),
                 GL_STATIC_DRAW);
}

void FaceList::add(ivec2 lap, std::uint32_t first, std::uint32_t count) {
    const std::uint32_t packed_lap =
        static_cast<std::uint32_t>(lap.x + 4096) << 4 | static_cast<std::uint32_t>(lap.y + 4096) << 18;
    // A run that goes on from the last fills that one's last bundle up.
    if (!bundles_.empty() && (bundles_.back().count_and_lap & ~15U) == packed_lap &&
        bundles_.back().first + (bundles_.back().count_and_lap & 15) == first) {
        count += first - bundles_.back().first;
        first = bundles_.back().first;
        bundles_.pop_back();
    }
    for (std::uint32_t done = 0; done < count; done += faces_per_bundle)
        bundles_.push_back({first + done, packed_lap | std::min(count - done, faces_per_bundle)});
}

void FaceList::draw(const gl::Program& program, RenderStats& stats) {
    if (bundles_.empty()) return;
    // A small world's faces are drawn in many laps, so the list may be longer than the driver has room for.
    const std::span<const Bundle> bundles =
        std::span(bundles_).first(std::min(bundles_.size(), gl::DataTexture::max_size()));
    texture_.assign(bundles);
    glBindVertexArray(array_);
    DrawThrottle throttle;
    for (std::size_t first = 0; first < bundles.size(); first += bundles_per_draw) {
        const auto faces = static_cast<int>(faces_per_bundle * std::min(bundles.size() - first, bundles_per_draw));
        program.set("u_first_bundle", static_cast<int>(first));
        glDrawElements(GL_TRIANGLES, 3 * triangles_per_face_ * faces, GL_UNSIGNED_SHORT, nullptr);
        ++stats.draws;
        throttle.add(triangles_per_face_ * faces);
    }
    for (const Bundle& bundle : bundles)
        stats.triangles += std::uint64_t{bundle.count_and_lap & 15} * triangles_per_face_;
}

}  // namespace shoal::detail
