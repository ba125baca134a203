#pragma once

#include <shoal/hexworld/agents.hpp>

// Images of the blocks, made on the processor with one ray for each pixel. They need no GPU, and have the same bits on
// every machine. Any number of threads may make them at once.
namespace shoal {

/// A pinhole camera among the blocks, with square pixels.
struct EyeView {
    vec3 position{0};
    /// The way that the camera faces, in radians: to the left from north (-z), and up from level.
    float heading = 0;
    float pitch = 0;
    /// The vertical field of view, in radians: over 0 and under pi.
    float fov = 1.2F;
    /// How far the camera sees, in metres, up to `max_block_reach`.
    float reach = 64;

    /// The ray through the centre of a pixel, whose `x` counts from the left and `y` from the top.
    Ray ray(int x, int y, int width, int height) const;
};

/// Casts a depth image and a segmentation image, each of `width * height` pixels, row by row from the top. A pixel has
/// the metres along its ray to what is solid or water, and that block's kind; or `reach`, and air. An eye that is in a
/// block of water sees through all water.
void cast_image(const HexWorld& world, const EyeView& view, int width, int height, std::span<float> depth,
                std::span<std::uint8_t> kind);

/// Draws a picture along the rays of `cast_image`, as three bytes for each pixel. Blocks have their kinds' colours,
/// are shaded by face, and fade into the sky towards `reach`. Translucent kinds, such as glass and water, tint what
/// lies behind them.
void draw_blocks(const HexWorld& world, const EyeView& view, int width, int height, std::span<std::uint8_t> rgb);

/// Component: an agent's image observation, as `cast_image` gives it. It is optional, and the system "agents.sense"
/// fills it for each agent that has one.
struct AgentEye {
    static constexpr int width = 32;
    static constexpr int height = 24;

    /// The view of an agent whose feet are at this position: ahead from its eye and 15 degrees down, 75 degrees high
    /// and 91 wide, as far as `AgentSenses::reach`.
    static EyeView view(const Agent& agent, vec3 position);

    std::array<std::array<float, width>, height> depth{};
    std::array<std::array<std::uint8_t, width>, height> kind{};
};
SHOAL_REFLECT(AgentEye, depth, kind);

/// What an agent at this position sees.
AgentEye eye_of(const HexWorld& world, const Agent& agent, vec3 position);

}  // namespace shoal
