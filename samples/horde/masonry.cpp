#include "masonry.hpp"

namespace horde {
namespace {

using namespace shoal;

/// Half of a width, across the line between two points.
vec3 half_across(vec3 from, vec3 to, float width) {
    return glm::cross(up, glm::normalize(level(flat(to - from)))) * (width / 2);
}

/// Cuts the line between two points into pieces of about `length`, and visits each with its index and their count.
void each_stretch(vec3 from, vec3 to, float length, FunctionRef<void(vec3, vec3, float, float)> visit) {
    const int count = std::max(static_cast<int>(std::round(glm::length(flat(to - from)) / length)), 1);
    const auto pieces = static_cast<float>(count);
    for (int i = 0; i < count; ++i) {
        const auto index = static_cast<float>(i);
        visit(from + (to - from) * (index / pieces), from + (to - from) * ((index + 1) / pieces), index, pieces);
    }
}

}  // namespace

Entity Mason::ornament(const Look& look, vec3 place, vec3 size, quat rotation) {
    return world_.spawn(look, Position{place}, Rotation{rotation}, Scale{size},
                        LocalToWorld::from(place, rotation, size));
}

Entity Mason::solid(Shape shape, const Look& look, vec3 place, vec3 size, quat rotation) {
    const Entity entity = ornament(look, place, size, rotation);
    world_.add(entity, Collider{.shape = shape, .height = 1, .layers = layer::scenery});
    return entity;
}

void Mason::block(vec3 corner, vec3 opposite, const Look& look) {
    solid(Shape::box, look, (corner + opposite) / 2.0F, glm::abs(opposite - corner));
}

void Mason::pillar(vec3 foot, float radius, float height) {
    solid(Shape::cylinder, look::stone("cylinder"), foot + up * (height / 2), {2 * radius, height, 2 * radius});
}

void Mason::tower(vec3 foot, float radius, float height, bool has_roof) {
    const vec3 top = foot + up * height;
    const float crown = radius + 0.35F;
    pillar(foot, radius, height - 1);
    pillar(top - up, crown, 1);
    const int merlons = static_cast<int>(crown * 3.5F);
    for (int i = 0; i < merlons; ++i) {
        const quat turn = math::angle_axis(2 * math::pi * static_cast<float>(i) / static_cast<float>(merlons), up);
        if (!has_roof) ornament(look::stone(), top + turn * vec3(0, 0.4F, crown - 0.3F), {1, 0.8F, 0.5F}, turn);
        if (i % 2 == 0)
            ornament(look::plain("cube", vec3(0.07F)), top + turn * vec3(0, -2, radius - 0.1F), {0.2F, 1, 0.25F}, turn);
    }
    const float eaves = 2 * crown + 0.6F;
    if (has_roof) ornament(look::plain("cone", {0.5F, 0.2F, 0.16F}), top + up * crown, {eaves, 2 * crown, eaves});
}

void Mason::battlements(vec3 from, vec3 to) {
    constexpr float sill = 0.6F;
    const vec3 half = half_across(from, to, 0.5F);
    block(from - half, to + half + up * sill);
    each_stretch(from, to, 2.2F, [&](vec3 start, vec3 end, float /*index*/, float /*count*/) {
        const float height = random_.below(5) == 0 ? 0.85F : 1.4F;
        block(glm::mix(start, end, 0.25F) - half + up * sill, glm::mix(start, end, 0.75F) + half + up * height);
    });
}

void Mason::ruin(vec3 from, vec3 to, float thickness, float from_height, float to_height) {
    const vec3 half = half_across(from, to, thickness);
    each_stretch(from, to, 0.8F, [&](vec3 start, vec3 end, float index, float count) {
        const float height = glm::mix(from_height, to_height, (index + 0.5F) / count);
        block(start - half, end + half + up * (height * random_.uniform(0.85F, 1.1F)));
    });
}

void Mason::stairs(vec3 foot, vec3 head, float width) {
    const vec3 half = half_across(foot, head, width);
    each_stretch(foot, head, 0.45F, [&](vec3 start, vec3 end, float /*index*/, float /*count*/) {
        block(vec3(start.x, foot.y, start.z) - half, end + half);
    });
}

void Mason::ramp(vec3 foot, vec3 head, float width, const Look& look) {
    const vec3 down = level(flat(foot - head));
    const vec3 size(width, head.y - foot.y, glm::length(down));
    world_.add(solid(Shape::hull, look, (foot + head) / 2.0F, size, math::look_rotation(down, up)), wedge_hull());
}

void Mason::rubble(vec3 middle, float radius, int count, float size) {
    for (int i = 0; i < count; ++i) {
        const std::uint32_t kind = random_.below(rock_kinds);
        const vec3 place = middle + random_.in_box({-radius, 0, -radius}, {radius, 0, radius});
        const float scale = size * random_.uniform(0.35F, 1);
        const vec3 sides = scale * random_.in_box({0.8F, 0.55F, 0.8F}, {1.2F, 0.9F, 1.2F});
        const quat turn = math::angle_axis(random_.uniform(0, 2 * math::pi), up);
        const Look rock = look::plain("horde.rock" + std::to_string(kind), {0.56F, 0.54F, 0.5F});
        world_.add(solid(Shape::hull, rock, place + up * (0.25F * sides.y), sides, turn), rock_hull(kind));
    }
}

}  // namespace horde
