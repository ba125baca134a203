#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/transform/debug_draw.hpp>

namespace shoal::detail {

/// Colliders and contacts over the view, with switches in its corner. It shows nothing in a world without colliders.
class PhysicsView {
public:
    PhysicsView() { marks_.enabled = true; }

    void draw(const World& world, vec2 view);

private:
    bool show_colliders_ = true;
    bool show_contacts_ = true;
    DebugDraw marks_;
    std::vector<DebugDraw::Line> lines_;
};

}  // namespace shoal::detail
