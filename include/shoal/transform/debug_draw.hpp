#pragma once

#include <shoal/math/vector.hpp>

#include <memory>
#include <span>

namespace shoal {

/// Singleton: debug lines and boxes (gizmos) that show what a system is doing. A system takes it as `const DebugDraw&`,
/// and any number of jobs may draw at once. What a tick draws shows until the next tick ends, and what a frame draws,
/// for that frame. With nothing to show them, the calls return at once.
class DebugDraw {
public:
    static constexpr bool shoal_transient = true;
    /// The most lines in one tick or frame. Further ones are left out.
    static constexpr std::size_t max_lines = 1'000'000;
    static constexpr vec4 yellow{1, 0.9F, 0.2F, 1};

    /// A line segment in world space.
    struct Line {
        vec3 from;
        vec3 to;
        vec4 color;
    };

    /// Whether anyone will see the lines. The RenderPlugin sets it.
    bool enabled = false;

    DebugDraw();
    DebugDraw(DebugDraw&& other) noexcept;
    ~DebugDraw();

    void line(vec3 from, vec3 to, vec4 color = yellow) const;
    /// Draws the edges of an axis-aligned box.
    void box(vec3 low, vec3 high, vec4 color = yellow) const;

    /// For a renderer: moves all lines drawn so far into `lines`, in place of what that held.
    void take(std::vector<Line>& lines);

private:
    struct Buffer;

    void add(std::span<const Line> lines) const;

    std::unique_ptr<Buffer> buffer_;
};

namespace detail {

/// Calls `edge(from, to)` for each of the twelve edges of an axis-aligned box.
template <class F>
void each_edge_of_box(vec3 low, vec3 high, const F& edge) {
    const auto corner = [&](int bits) { return glm::mix(low, high, glm::bvec3(bits & 1, bits & 2, bits & 4)); };
    for (int bits = 0; bits < 8; ++bits) {
        for (const int axis : {1, 2, 4}) {
            if ((bits & axis) == 0) edge(corner(bits), corner(bits | axis));
        }
    }
}

}  // namespace detail
}  // namespace shoal
