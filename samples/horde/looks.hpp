#pragma once

#include <shoal/physics/collider.hpp>
#include <shoal/visual/assets.hpp>
#include <shoal/visual/look.hpp>
#include <shoal/visual/playback.hpp>

#include "state.hpp"

namespace horde {

/// Adds the models and shaders that the Looks name. They need no graphics, and clips are part of the simulation.
void add_assets(shoal::Assets& assets);

/// The bytes of character.glb.
std::string_view character_glb();

/// At these speeds, the feet of the character's walk and run do not slide.
inline constexpr float walking_speed = 1.35F;
inline constexpr float running_speed = 3.9F;

/// The character's clip for a speed over the ground. A negative speed goes backwards.
shoal::Playback gait(float speed);

/// The shapes of the keep that are no primitives, each within a cube of 1. The wedge rises towards -z.
inline constexpr std::uint32_t rock_kinds = 4;
shoal::Mesh rock_mesh(std::uint32_t kind);
shoal::Mesh wedge_mesh();
shoal::Mesh fir_mesh();

/// The outer radius of the model "horde.ring".
inline constexpr float ring_radius = 0.48F;

/// The colour of each seat, and of each Item.
inline constexpr vec3 seat_colors[max_players] = {
    {0.2F, 0.55F, 1}, {1, 0.75F, 0.15F}, {0.85F, 0.35F, 0.95F}, {0.15F, 0.9F, 0.85F}};
inline constexpr vec3 item_colors[] = {{1, 0.8F, 0.3F}, {0.45F, 0.9F, 0.4F}, {1, 0.45F, 0.5F}};

namespace look {

shoal::Look stone(std::string model = "cube");
shoal::Look wood(std::string model = "cube");
shoal::Look plain(std::string model, vec3 color);
/// The character, in the colour of a seat, or as the view sets its ShaderValues.
shoal::Look player(std::uint32_t seat);
shoal::Look enemy();
/// The ring round the feet of a player.
shoal::Look marker(std::uint32_t seat);

}  // namespace look
}  // namespace horde
