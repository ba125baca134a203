#pragma once

#include <shoal/visual.hpp>

namespace danmaku {

/// A sprite that takes its colour from a Tint. The first glyphs match the values of Figure, in the same order.
enum class Glyph : std::uint8_t { orb, rice, star, ring, dart, moth, wheel, boss, sigil, ship, shot, gem, glow, halo };
inline constexpr std::size_t glyph_count = static_cast<std::size_t>(Glyph::halo) + 1;

/// Paints the glyphs, and adds them with their meshes and shaders.
void add_art(shoal::Assets& assets);

/// A square that reaches 1 from its middle, on which the glyph points along +y.
shoal::Look look_of(Glyph glyph, shoal::Blend blend);

/// The Looks of a plain spot of light, and of the background. Both reach 1 from their middle.
shoal::Look speck_look();
shoal::Look nebula_look();

}  // namespace danmaku
