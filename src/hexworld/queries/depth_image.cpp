// Depth and segmentation images, and the agent's eye that is made of them.

#include <shoal/core/float_mode.hpp>
#include <shoal/hexworld/eye.hpp>

#include <bit>

#include "hexworld/queries/pinhole.hpp"
#include "hexworld/queries/ray_packets.hpp"

namespace shoal {

Ray EyeView::ray(int x, int y, int width, int height) const {
    const DefaultFloatMode float_mode;
    return detail::hex::Pinhole(*this, width, height).ray(x, y);
}

void cast_image(const HexWorld& world, const EyeView& view, int width, int height, std::span<float> depth,
                std::span<std::uint8_t> kind) {
    const DefaultFloatMode float_mode;
    const detail::hex::Pinhole pinhole(view, width, height);
    SHOAL_REQUIRE(depth.size() == pinhole.pixels() && kind.size() == pinhole.pixels(), "an image of ", width, " by ",
                  height, " takes ", pinhole.pixels(), " depths and kinds, not ", depth.size(), " and ", kind.size());
    // Water that stopped a diver's rays would leave every pixel at a depth of 0.
    const bool dives = world.block(world.grid().cell_at(view.position)).kind() == BlockKind::water;
    const KindSet stops = world.kinds().solid() | (dives ? KindSet() : KindSet{BlockKind::water});
    std::array<vec3, 64> directions;
    ivec2 next(0);
    for (std::size_t first = 0; first < depth.size(); first += directions.size()) {
        const std::size_t count = std::min(directions.size(), depth.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            directions[i] = pinhole.ray(next.x, next.y).direction;
            if (++next.x == width) next = {0, next.y + 1};
        }
        detail::hex::cast_fan(world, {view.position, std::span(directions).first(count), view.reach, stops,
                                      depth.subspan(first, count), kind.subspan(first, count)});
    }
}

EyeView AgentEye::view(const Agent& agent, vec3 position) {
    const DefaultFloatMode float_mode;
    return {.position = position + vec3(0, Agent::eye_height, 0),
            .heading = agent.heading,
            .pitch = math::radians(-15.0F),
            .fov = math::radians(75.0F),
            .reach = AgentSenses::reach};
}

AgentEye eye_of(const HexWorld& world, const Agent& agent, vec3 position) {
    constexpr std::size_t pixels = std::size_t{AgentEye::width} * AgentEye::height;
    std::array<float, pixels> depth;
    std::array<std::uint8_t, pixels> kind;
    cast_image(world, AgentEye::view(agent, position), AgentEye::width, AgentEye::height, depth, kind);
    return {std::bit_cast<decltype(AgentEye::depth)>(depth), std::bit_cast<decltype(AgentEye::kind)>(kind)};
}

}  // namespace shoal
