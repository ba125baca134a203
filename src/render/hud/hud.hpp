#pragma once

#include <shoal/render/canvas.hpp>
#include <shoal/visual/assets.hpp>

#include <map>

#include "render/gl/state.hpp"
#include "render/hud/text_shaper.hpp"
#include "render/meshes/gpu_asset_cache.hpp"

namespace shoal::detail {

/// Draws the HUD's text, rectangles and images. Glyphs are rasterised into one atlas texture as they are needed, at
/// their size on the screen.
class Hud {
public:
    Hud(gl::Program program, std::shared_ptr<TextShaper> shaper);

    /// Draws a canvas's HUD, and the problems at its foot, into the bound framebuffer. `size` is that of the viewport.
    /// An image that the assets lack is one more problem.
    void draw(const CanvasContents& contents, const Assets& assets, GpuAssetCache& textures,
              std::vector<std::string>& problems, ivec2 size);

private:
    struct QuadVertex {
        vec2 pixel;
        /// A texel of the atlas, texture coordinates of an image, or the offset from a rounded box's centre.
        vec2 source;
        vec4 color;
        /// For a rounded box, its half size and its radius. The radius is 0 for the atlas, and -1 for an image.
        vec3 shape;
    };

    /// A glyph's metrics, without its bitmap, and its place in the atlas.
    struct AtlasGlyph {
        Glyph glyph;
        ivec2 texel;
    };

    /// Adds what `clip_` leaves of a quad. Places are in pixels.
    void add_quad(vec2 low, vec2 high, vec2 source_low, vec2 source_high, vec4 color, vec3 shape = vec3(0));
    void add_rectangle(vec2 low, vec2 high, vec4 color, float radius = 0);
    void add_text(const ShapedText& text, vec2 place, const TextStyle& style);
    void add_glyphs(std::span<const PlacedGlyph> glyphs, vec2 pen, float height, vec4 color);
    /// Draws the image that is bound, whole or as a nine-slice.
    void draw_image(vec2 texels, vec2 low, vec2 high, const ImageStyle& style);
    void add_small_print(std::string_view printed, std::span<const std::string> problems, vec2 size, float scale);
    /// Returns a glyph of the atlas, adding it if need be. The result lasts until the next call.
    const AtlasGlyph& find(GlyphId id, int height);
    void clear_atlas();
    /// Draws the quads that have been added, in one call.
    void flush();

    gl::Program program_;
    std::shared_ptr<TextShaper> shaper_;
    gl::Vertices vertices_{2, 2, 4, 3};
    std::vector<QuadVertex> corners_;
    /// The left, top, right and bottom of what may be drawn.
    vec4 clip_{0};

    gl::Texture atlas_;
    std::unordered_map<std::uint64_t, AtlasGlyph> glyphs_;
    /// The atlas is filled by shelf packing: `cursor_` is where the next glyph goes, and `next_shelf_` the top of the
    /// next shelf.
    ivec2 cursor_{0};
    int next_shelf_ = 0;
};

}  // namespace shoal::detail
