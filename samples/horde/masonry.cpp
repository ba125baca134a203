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

Mason::Mason() {
    const vec3 white(1);
    level_.add_shape("cube", Mesh::cube(white));
    level_.add_shape("plane", Mesh::plane(white));
    level_.add_shape("cylinder", Mesh::cylinder(white, 32));
    level_.add_shape("cone", Mesh::cone(white, 32));
    level_.add_shape("wedge", wedge_mesh());
    level_.add_shape("fir", fir_mesh());
    for (std::uint32_t kind = 0; kind < rock_kinds; ++kind)
        level_.add_shape("rock" + std::to_string(kind), rock_mesh(kind));
}

void Mason::begin(std::string name) { group_ = level_.add({.name = std::move(name)}); }

LevelWriter::Node Mason::node_of(const Look& look, const LevelWriter::Transform& transform) {
    LevelWriter::Node node{.parent = group_, .transform = transform, .mesh = level_.mesh(look.model, look.color)};
    node.extras["Look.shine"] = json_of(look.shine);
    if (!look.shader.empty()) node.extras["Look.shader"] = json_text(look.shader);
    if (!look.casts_shadow) node.extras["Look.casts_shadow"] = "false";
    return node;
}

void Mason::ornament(const Look& look, vec3 place, vec3 size, quat rotation) {
    level_.add(node_of(look, {place, size, rotation}));
}

void Mason::scatter(std::string name, const Look& look, std::vector<LevelWriter::Transform> places) {
    LevelWriter::Node node = node_of(look, {});
    node.name = std::move(name);
    node.instances = std::move(places);
    level_.add(std::move(node));
}

void Mason::torch(vec3 place) {
    const PointLight fire{.color = {1, 0.68F, 0.25F}, .intensity = 20, .range = 10};
    marker({.name = "Torch " + std::to_string(++torches_), .transform = {place}, .light = fire});
}

void Mason::marker(LevelWriter::Node node) {
    node.parent = group_;
    level_.add(std::move(node));
}

void Mason::solid(std::string_view shape, const Look& look, vec3 place, vec3 size, quat rotation) {
    static_assert(layer::scenery == Collider().layers);
    LevelWriter::Node node = node_of(look, {place, size, rotation});
    node.extras["Collider.shape"] = json_text(shape);
    if (shape == "cylinder") node.extras["Collider.height"] = "1";
    level_.add(std::move(node));
}

void Mason::block(vec3 corner, vec3 opposite, const Look& look) {
    solid("box", look, (corner + opposite) / 2.0F, glm::abs(opposite - corner));
}

void Mason::pillar(vec3 foot, float radius, float height) {
    solid("cylinder", look::stone("cylinder"), foot + up * (height / 2), {2 * radius, height, 2 * radius});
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
    solid("hull", look, (foot + head) / 2.0F, size, math::look_rotation(down, up));
}

void Mason::rubble(vec3 middle, float radius, int count, float size) {
    for (int i = 0; i < count; ++i) {
        const std::uint32_t kind = random_.below(rock_kinds);
        const vec3 place = middle + random_.in_box({-radius, 0, -radius}, {radius, 0, radius});
        const float scale = size * random_.uniform(0.35F, 1);
        const vec3 sides = scale * random_.in_box({0.8F, 0.55F, 0.8F}, {1.2F, 0.9F, 1.2F});
        const quat turn = math::angle_axis(random_.uniform(0, 2 * math::pi), up);
        const Look rock = look::plain("rock" + std::to_string(kind), {0.56F, 0.54F, 0.5F});
        solid("hull", rock, place + up * (0.25F * sides.y), sides, turn);
    }
}

}  // namespace horde
