// Depth and segmentation images, and the agent's eye that is made of them.

#include <shoal/core/float_mode.hpp>
#include <shoal/hexworld/eye.hpp>

#include <bit>

#include "hexworld/queries/pinhole.hpp"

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
    std::size_t pixel = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x, ++pixel) {
            const BlockHit hit = cast_ray(world, pinhole.ray(x, y), view.reach, stops);
            depth[pixel] = hit ? hit.distance : view.reach;
            kind[pixel] = static_cast<std::uint8_t>(hit ? hit.block.kind() : BlockKind::air);
        }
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
