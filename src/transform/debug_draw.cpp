#include <shoal/transform/debug_draw.hpp>

#include <mutex>

namespace shoal {

struct DebugDraw::Drawn {
    std::mutex mutex;
    std::vector<Line> lines;
};

DebugDraw::DebugDraw() : drawn_(std::make_unique<Drawn>()) {}
DebugDraw::DebugDraw(DebugDraw&& other) noexcept = default;
DebugDraw::~DebugDraw() = default;

void DebugDraw::line(vec3 from, vec3 to, vec4 color) const {
    if (enabled) add(std::array{Line{from, to, color}});
}

void DebugDraw::box(vec3 low, vec3 high, vec4 color) const {
    if (!enabled) return;
    std::array<Line, 12> edges{};
    Line* next = edges.data();
    detail::each_edge_of_box(low, high, [&](vec3 from, vec3 to) { *next++ = {from, to, color}; });
    add(edges);
}

void DebugDraw::add(std::span<const Line> lines) const {
    const std::lock_guard lock(drawn_->mutex);
    if (drawn_->lines.size() + lines.size() > max_lines) return;
    drawn_->lines.insert(drawn_->lines.end(), lines.begin(), lines.end());
}

void DebugDraw::take(std::vector<Line>& lines) {
    const std::lock_guard lock(drawn_->mutex);
    lines.clear();
    std::swap(lines, drawn_->lines);
}

}  // namespace shoal
