#pragma once

#include <shoal/ecs.hpp>
#include <shoal/visual.hpp>

#include <map>

#include "support/checks.hpp"
#include "visual/plain_device.hpp"

namespace plain {

using namespace shoal;

/// Gives an instance the number by which a Screen knows it.
inline ShaderValues numbered(std::uint32_t number) { return {vec4(static_cast<float>(number))}; }

/// The distance between two matrices, as points of twelve dimensions.
inline float gap(const mat4x3& a, const mat4x3& b) {
    float squares = 0;
    for (int i = 0; i < 4; ++i) squares += glm::dot(a[i] - b[i], a[i] - b[i]);
    return std::sqrt(squares);
}

/// An app that keeps a snapshot of each tick, and whose pictures are the matrices that a vertex shader would arrive at.
class Screen {
public:
    explicit Screen(int threads = 2) : app({.threads = threads}) {
        app.add_plugin(VisualPlugin{});
        app.add_system("draw", [this](const World& drawn, const Frame& now) { draw(drawn, now.lag); })
            .in(groups::presentation)
            .last()
            .on_main_thread();
        app.after_each_tick([this](double /*seconds*/) { record(); });
    }

    std::uint64_t tick() const { return app.world().singleton<Time>().tick; }

    /// Runs a frame that is as long as so many ticks.
    void frame(double ticks) { app.frame(ticks * double{Time().dt}); }

    /// Runs the last ticks again.
    void roll_back(std::uint64_t ticks) {
        app.roll_back([&, end = tick()] {
            ASSERT_EQ(history_.restore(end - ticks), end - ticks);
            while (tick() < end) {
                app.resimulate_tick();
                record();
            }
        });
    }

    vec3 place_of(std::uint32_t number) const { return picture.at(number)[3]; }

    App app;
    World& world = app.world();
    Device device;
    DrawList list{device};
    /// The instances of the last picture, by their numbers.
    std::map<std::uint32_t, mat4x3> picture;

private:
    void record() { history_.record(tick()).require(); }

    void draw(const World& drawn, float lag) {
        list.update(drawn, {Camera::flat(2000), {}, {}, {400, 400}}, lag);
        picture.clear();
        for (const DrawItem& item : list.items()) {
            for (const InstancedDraw& draw : item.buffers.values ? item.visible : std::span<const InstancedDraw>()) {
                for (std::uint32_t i = 0; i < draw.instances.count; ++i) {
                    const auto slot = read<std::uint32_t>(*item.buffers.indices, draw.instances.first + i);
                    const auto number = static_cast<std::uint32_t>(read<vec4>(*item.buffers.values, slot).x);
                    EXPECT_TRUE(picture.emplace(number, matrix_of(item, slot)).second) << number << " is drawn twice";
                }
            }
        }
    }

    /// For instances of an even size that turn by less than a right angle in a tick.
    static mat4x3 matrix_of(const DrawItem& item, std::uint32_t slot) {
        const auto now = read<mat4x3>(*item.buffers.matrices, slot);
        if (item.interpolation >= 1) return now;
        const auto offset = read<std::int32_t>(*item.buffers.previous_offsets, slot);
        if (offset == InstanceBuffers::no_previous) return now;
        const auto before = read<mat4x3>(*item.buffers.previous_matrices, slot + offset);
        if (glm::distance(before[3], now[3]) > item.max_interpolated_distance) return now;
        mat4x3 between = before + (now - before) * item.interpolation;
        for (int i = 0; i < 3; ++i) between[i] *= glm::length(now[i]) / glm::length(between[i]);
        return between;
    }

    History history_{world};
};

}  // namespace plain
