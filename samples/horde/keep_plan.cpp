#include "keep_plan.hpp"

#include "masonry.hpp"

namespace horde {
namespace {

using namespace shoal;
using layout::upstairs;

constexpr float inner = layout::wall_inner;
constexpr float outer = layout::wall_outer;
/// The middle of the curtain wall, and the line of its battlements.
constexpr float midwall = (inner + outer) / 2;
constexpr float parapet = outer - 0.25F;

constexpr vec3 torches[] = {{-1.95F, 2.3F, -5.8F}, {1.95F, 2.3F, -5.8F}, {-3.3F, 2.3F, 15.8F},  {3.3F, 2.3F, 15.8F},
                            {-5, 2.2F, -15.8F},    {5, 2.2F, -15.8F},    {-2.2F, 6.3F, -18.8F}, {2.2F, 6.3F, -18.8F},
                            {15.8F, 2.3F, 9},      {-15.8F, 2.3F, -4}};

void lay_field(Mason& mason) {
    mason.begin("Field");
    mason.marker({.name = "Ground", .extras = {{"Collider.shape", json_text("plane")}}});
    mason.ornament({.model = "plane", .shader = "horde.ground", .shine = 0, .casts_shadow = false}, vec3(0), vec3(700));
    for (const vec3 out : {vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1)}) {
        mason.marker(
            {.transform = {out * (2 * layout::field), 2 * layout::field * (2.0F - glm::abs(out))},
             .extras = {{"Collider.shape", json_text("box")}, {"Collider.layers", std::to_string(layer::fence)}}});
    }

    // A forest hides the fence, and hills the horizon.
    const Look hill{.model = "cone", .color = {0.2F, 0.27F, 0.3F, 1}, .shine = 0, .casts_shadow = false};
    std::vector<LevelWriter::Transform> firs;
    std::vector<LevelWriter::Transform> hills;
    Random random(2);
    for (int i = 0; i < 420; ++i) {
        const vec3 out = math::direction_of(random.uniform(0, 2 * math::pi), 0);
        const float away = (layout::field + random.uniform(0, 14)) / std::max(std::abs(out.x), std::abs(out.z));
        const float height = random.uniform(7, 14);
        firs.push_back({out * away, vec3(height)});
        if (i % 10 == 0) hills.push_back({out * (3.2F * away) + up * (2 * height), height * vec3(16, 4, 16)});
    }
    mason.scatter("Forest", look::plain("fir", vec3(1)), std::move(firs));
    mason.scatter("Hills", hill, std::move(hills));
    for (const vec3 place : {vec3(-13, 0, 30), vec3(27, 0, 24), vec3(-30, 0, -12), vec3(15, 0, -31)})
        mason.rubble(place, 1.5F, 3, 2.6F);
}

void hang_banner(Mason& mason, vec3 top) {
    mason.ornament(look::plain("cube", {0.14F, 0.27F, 0.62F}), top - up * 1.1F, {1.1F, 2.2F, 0.06F});
    mason.ornament(look::plain("cube", {0.95F, 0.78F, 0.3F}), top - up, {0.45F, 0.45F, 0.09F},
                   math::angle_axis(math::pi / 4, {0, 0, 1}));
    mason.ornament(look::wood(), top, {1.4F, 0.1F, 0.12F});
}

void build_gate_wall(Mason& mason) {
    constexpr float gate = 3;
    mason.begin("Gate wall");
    for (const float side : {-1.0F, 1.0F}) {
        mason.block({side * gate, 0, inner}, {side * outer, upstairs, outer});
        mason.block({side * (gate - 0.35F), 2.5F, inner}, {side * gate, 3.3F, outer});
        mason.block({side * (gate - 1), 2.95F, inner}, {side * (gate - 0.35F), 3.3F, outer});
        mason.battlements({side * 7, upstairs, parapet}, {side * 18, upstairs, parapet});
        mason.tower({side * 5.3F, 0, 20.7F}, 2.2F, 8.5F);
        hang_banner(mason, {side * 5.3F, 6.2F, 23});
        hang_banner(mason, {side * 4.2F, 3.7F, inner - 0.05F});
    }
    mason.block({-gate, 3.3F, inner}, {gate, upstairs, outer});
    mason.battlements({-3.5F, upstairs, parapet}, {3.5F, upstairs, parapet});
    mason.ornament(look::wood(), {-1.2F, 0.04F, 13.4F}, {2.8F, 0.1F, 3.4F}, math::angle_axis(0.35F, up));
    mason.stairs({6, 0, 14.5F}, {13, upstairs, 14.5F}, 3);
    mason.block({13, 0, 13}, {inner, upstairs, inner});
}

void build_breached_wall(Mason& mason) {
    mason.begin("Breached wall");
    for (const auto& [corner, edge, foot] : {std::array{-inner, -2.0F, 1.0F}, std::array{inner, 11.0F, 8.0F}}) {
        mason.block({-outer, 0, corner}, {-inner, upstairs, edge});
        mason.battlements({-parapet, upstairs, corner * 1.125F}, {-parapet, upstairs, edge});
        for (const float x : {-midwall - 0.875F, -midwall + 0.875F})
            mason.ruin({x, 0, edge}, {x, 0, foot}, 1.75F, 3.8F, 0.6F);
        mason.rubble({-outer - 2, 0, foot + (edge - foot) / 2}, 1.6F, 6, 1.9F);
        mason.rubble({-inner + 1.3F, 0, foot + (edge - foot) / 2}, 1, 4, 1.5F);
    }
    mason.rubble({-midwall, 0, 4.5F}, 3.5F, 14, 0.45F);
}

/// The besiegers have built a ramp against the east wall, and jump from there into the yard.
void build_scaled_wall(Mason& mason) {
    mason.begin("Scaled wall");
    mason.block({inner, 0, -inner}, {outer, upstairs, inner});
    mason.battlements({parapet, upstairs, -18}, {parapet, upstairs, 1});
    mason.battlements({parapet, upstairs, 6}, {parapet, upstairs, 18});
    mason.ramp({outer + 11, 0, 3.5F}, {outer, upstairs, 3.5F}, 4.5F, look::wood("wedge"));
    mason.rubble({outer + 2, 0, 8}, 1.3F, 4, 1.5F);
    for (const float z : {2.2F, 4.8F}) {
        mason.marker({.extras = {{"NavLink.start", json_of({inner + 0.6F, upstairs, z})},
                                 {"NavLink.end", json_of({inner - 2, 0, z})},
                                 {"NavLink.speed", "6"},
                                 {"NavLink.arc", "1.3"}}});
    }
}

void build_north_wall(Mason& mason) {
    mason.begin("North wall");
    mason.block({-outer, 0, -outer}, {outer, upstairs, -inner});
    for (const float side : {-1.0F, 1.0F}) {
        mason.battlements({side * 5, upstairs, -parapet}, {side * 18, upstairs, -parapet});
        mason.battlements({side * 4.75F, 14, -27}, {side * 4.75F, 14, -19.5F});
        for (const float y : {7.5F, 11.5F})
            mason.ornament(look::plain("cube", vec3(0.07F)), {side * 2.8F, y, -19}, {0.6F, 1.6F, 0.1F});
    }
    mason.block({-5, 0, -27}, {5, 14, -19});
    mason.battlements({-5, 14, -19.25F}, {5, 14, -19.25F});
    mason.battlements({-4.5F, 14, -26.75F}, {4.5F, 14, -26.75F});
    mason.tower({-4.5F, 0, -26}, 2, 18, true);
    hang_banner(mason, {0, 11, -18.95F});
}

void build_hall(Mason& mason) {
    const auto [low, high] = layout::hall;
    const float doorpost = layout::door_size.x / 2 - 0.1F;
    const float edge = high.z - 0.25F;
    mason.begin("Hall");
    for (const float side : {-1.0F, 1.0F}) {
        mason.block({side * high.x, 0, low.z}, {side * (high.x - 1), high.y, high.z - 1});
        mason.block({side * high.x, 0, high.z - 1}, {side * doorpost, high.y, high.z});
        mason.pillar({side * 4, 0, -11.5F}, 0.4F, high.y);
        mason.block({side * high.x, 0, low.z}, {side * inner, upstairs, -10});
        // All that is left of the upper storey.
        mason.ruin({side * 8.6F, upstairs, -15.5F}, {side * 8.6F, upstairs, -13}, 0.8F, 4.2F, 1.6F);
        mason.ruin({side * 8.2F, upstairs, -15.1F}, {side * 4, upstairs, -15.1F}, 0.8F, 4.2F, 0.8F);
        mason.pillar({side * 4, upstairs, -11.5F}, 0.4F, 1.9F + side);
        mason.battlements({side * 8.75F, upstairs, -9.5F}, {side * 8.75F, upstairs, edge - 0.25F});
        hang_banner(mason, {side * 2.8F, 3.4F, high.z + 0.05F});
    }
    mason.block({-doorpost, layout::door_size.y, high.z - 1}, {doorpost, high.y, high.z});
    mason.block({low.x, high.y, low.z}, {high.x, upstairs, high.z});
    mason.battlements({low.x, upstairs, edge}, {-2.4F, upstairs, edge});
    mason.battlements({7, upstairs, edge}, {high.x, upstairs, edge});
    mason.rubble({-6.5F, upstairs, -13.3F}, 0.8F, 3, 1);
    mason.stairs({-11, 0, -3}, {-11, upstairs, -10}, 4);
    mason.ramp({11, 0, 0}, {11, upstairs, -10}, 4, look::stone("wedge"));
}

}  // namespace

std::string generate_keep() {
    Mason mason;
    lay_field(mason);
    build_gate_wall(mason);
    build_breached_wall(mason);
    build_scaled_wall(mason);
    build_north_wall(mason);
    build_hall(mason);
    mason.begin("Towers");
    mason.tower({-20.2F, 0, -20.2F}, 3.2F, 10, true);
    mason.tower({20.2F, 0, -20.2F}, 3.2F, 10, true);
    mason.tower({20.2F, 0, 20.2F}, 3.2F, 9);
    mason.tower({-20.2F, 0, 20.2F}, 3.2F, 7);

    const vec3 well(-6, 0, 5);
    mason.begin("Well");
    mason.pillar(well, 1.2F, 0.9F);
    mason.ornament(look::plain("cylinder", {0.05F, 0.1F, 0.14F}), well + up * 0.9F, {1.7F, 0.02F, 1.7F});
    for (const float x : {-1.0F, 1.0F}) mason.ornament(look::wood(), well + vec3(x, 1.6F, 0), {0.16F, 1.6F, 0.16F});
    mason.ornament(look::plain("cone", {0.5F, 0.2F, 0.16F}), well + up * 2.8F, {3, 0.9F, 3});

    mason.begin("Torches");
    for (const vec3 place : torches) mason.torch(place);
    return std::move(mason).to_glb();
}

}  // namespace horde
