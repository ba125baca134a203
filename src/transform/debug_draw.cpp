#include <shoal/transform/debug_draw.hpp>

#include <mutex>

namespace shoal {

struct DebugDraw::Buffer {
    std::mutex mutex;
    std::vector<Line> lines;
};

DebugDraw::DebugDraw() : buffer_(std::make_unique<Buffer>()) {}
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
    const std::lock_guard lock(buffer_->mutex);
    if (buffer_->lines.size() + lines.size() > max_lines) return;
    buffer_->lines.insert(buffer_->lines.end(), lines.begin(), lines.end());
}

void DebugDraw::take(std::vector<Line>& lines) {
    const std::lock_guard lock(buffer_->mutex);
    lines.clear();
    std::swap(lines, buffer_->lines);
}

}  // namespace shoal
