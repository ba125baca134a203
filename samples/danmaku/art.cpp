#include "danmaku/art.hpp"

#include <shoal/math.hpp>

#include <algorithm>

namespace danmaku {
namespace {

using namespace shoal;

constexpr std::string_view neon_glsl =
#include "neon.glsl.inc"
    ;
constexpr std::string_view nebula_glsl =
#include "nebula.glsl.inc"
    ;

// The grey levels of neon.glsl.
constexpr float ink = 0.08F;
constexpr float shade = 0.22F;
constexpr float hue = 0.5F;
constexpr float pale = 0.72F;
constexpr float snow = 1;

/// One texel, painted in layers. A shape is given by its signed distance field (SDF) at the texel, which is negative
/// inside.
struct Brush {
    /// The texel's place in the glyph, from -1 to 1.
    vec2 at;
    float texel;
    /// The grey level so far, premultiplied by the alpha.
    float level = 0;
    float alpha = 0;

    void coat(float new_level, float cover) {
        level += (new_level - level) * cover;
        alpha += (1 - alpha) * cover;
    }
    void fill(float edge, float new_level) { coat(new_level, std::clamp(0.5F - edge / texel, 0.0F, 1.0F)); }
    void stroke(float edge, float width, float new_level) { fill(std::abs(edge) - width / 2, new_level); }
    void glow(float edge, float reach, float strength) {
        const float nearness = std::clamp(1 - edge / reach, 0.0F, 1.0F);
        coat(hue, strength * nearness * nearness);
    }
    /// A hull plate with a lit edge.
    void plate(float edge, float new_level) {
        fill(edge, new_level);
        stroke(edge, 1.3F * texel, pale);
    }
    /// Paints a bullet, with a dark rim that keeps it apart from the bullets that it overlaps.
    void bullet(float edge, float rim) {
        glow(edge, 0.45F, 0.6F);
        fill(edge - 0.05F, shade);
        fill(edge, hue);
        coat(snow, std::clamp(-edge / rim * 2 - 1, 0.0F, 1.0F));
    }

    float circle(float radius, vec2 center = vec2(0)) const { return glm::distance(at, center) - radius; }
    /// The signed distance to a symmetric polygon. `corners` is its right half, from the top round to the bottom.
    float mirrored(std::initializer_list<vec2> corners) const { return outline({std::abs(at.x), at.y}, corners); }
    /// The signed distance to a star of several arms. `corners` is the right half of the arm that points along +y.
    float radial(int arms, std::initializer_list<vec2> corners) const {
        const float angle = std::remainder(math::atan2(at.x, at.y), 2 * math::pi / static_cast<float>(arms));
        return outline(glm::length(at) * vec2(std::abs(math::sin(angle)), math::cos(angle)), corners);
    }

    static float outline(vec2 point, std::initializer_list<vec2> corners) {
        float nearest = INFINITY;
        bool inside = false;
        for (const vec2* from = corners.begin(); from + 1 < corners.end(); ++from) {
            const vec2 side = from[1] - *from;
            const vec2 away = point - *from;
            const float along = std::clamp(glm::dot(away, side) / glm::dot(side, side), 0.0F, 1.0F);
            nearest = std::min(nearest, glm::length(away - side * along));
            if ((point.y < from->y) != (point.y < from[1].y) && away.x < side.x * away.y / side.y) inside = !inside;
        }
        return inside ? -nearest : nearest;
    }
};

void paint_orb(Brush& b) { b.bullet(b.circle(0.52F), 0.24F); }

void paint_rice(Brush& b) { b.bullet(glm::length(vec2(std::abs(b.at.x) + 0.62F, b.at.y)) - 0.95F, 0.18F); }

void paint_star(Brush& b) { b.bullet(b.radial(5, {{0, 0.68F}, {0.22F, 0.3F}, {0, -0.5F}}) - 0.04F, 0.2F); }

void paint_ring(Brush& b) {
    b.glow(b.circle(0.55F), 0.3F, 0.45F);
    b.stroke(b.circle(0.5F), 0.17F, hue);
    b.stroke(b.circle(0.5F), 0.07F, snow);
}

void paint_dart(Brush& b) {
    const float hull = b.mirrored({{0, 0.8F}, {0.2F, 0.15F}, {0.7F, 0.3F}, {0.5F, -0.6F}, {0.2F, -0.3F}, {0, -0.55F}});
    b.glow(hull, 0.25F, 0.4F);
    b.plate(hull, shade);
    b.fill(b.mirrored({{0, 0.5F}, {0.13F, 0}, {0, -0.3F}}), pale);
}

void paint_moth(Brush& b) {
    const float wings =
        b.mirrored({{0, 0.2F}, {0.6F, 0.55F}, {0.85F, 0.1F}, {0.45F, -0.1F}, {0.6F, -0.65F}, {0, -0.25F}});
    b.glow(wings, 0.15F, 0.4F);
    b.plate(wings, shade);
    b.fill(std::min(b.circle(0.11F, {0.55F, 0.2F}), b.circle(0.11F, {-0.55F, 0.2F})), hue);
    b.plate(b.mirrored({{0, 0.7F}, {0.19F, 0.2F}, {0.12F, -0.4F}, {0, -0.6F}}), ink);
    b.fill(b.circle(0.09F, {0, 0.2F}), snow);
}

void paint_wheel(Brush& b) {
    b.glow(b.circle(0.5F), 0.5F, 0.5F);
    b.plate(b.radial(6, {{0, 0.85F}, {0.2F, 0.55F}, {0.06F, 0.25F}, {0, 0.25F}}), shade);
    b.plate(b.circle(0.38F), ink);
    b.fill(b.circle(0.22F), hue);
    b.fill(b.circle(0.12F), snow);
}

void paint_boss(Brush& b) {
    const float wings = b.mirrored({{0, 0.3F},
                                    {0.3F, 0.25F},
                                    {0.55F, 0.4F},
                                    {0.92F, 0.62F},
                                    {0.7F, 0.1F},
                                    {0.88F, -0.05F},
                                    {0.55F, -0.2F},
                                    {0.62F, -0.62F},
                                    {0.28F, -0.3F},
                                    {0, -0.35F}});
    b.glow(wings, 0.1F, 0.5F);
    b.plate(wings, ink);
    b.fill(b.mirrored({{0, 0.1F},
                       {0.5F, 0.27F},
                       {0.74F, 0.44F},
                       {0.56F, 0.08F},
                       {0.2F, -0.05F},
                       {0.44F, -0.14F},
                       {0.5F, -0.4F},
                       {0, -0.1F}}),
           0.36F);
    b.plate(b.mirrored({{0, 0.75F}, {0.1F, 0.45F}, {0.24F, 0.62F}, {0.32F, 0.1F}, {0.2F, -0.35F}, {0, -0.85F}}), shade);
    b.plate(b.circle(0.22F), ink);
    b.glow(b.circle(0.1F), 0.2F, 1);
    b.fill(b.circle(0.09F), snow);
}

void paint_sigil(Brush& b) {
    for (const float radius : {0.96F, 0.9F, 0.62F}) b.stroke(b.circle(radius), b.texel, hue);
    b.stroke(b.radial(7, {{0, 0.9F}, {0.45F, 0.4F}}), b.texel, hue);
}

void paint_ship(Brush& b) {
    const float wings =
        b.mirrored({{0, 0.3F}, {0.5F, -0.1F}, {0.62F, 0.2F}, {0.74F, -0.6F}, {0.25F, -0.42F}, {0, -0.5F}});
    b.glow(wings, 0.22F, 0.4F);
    b.plate(wings, 0.36F);
    b.fill(b.mirrored({{0, 0.92F}, {0.22F, 0}, {0.17F, -0.62F}, {0, -0.52F}}), 0.92F);
    b.fill(b.mirrored({{0, 0.45F}, {0.1F, 0.02F}, {0, -0.2F}}), shade);
}

void paint_shot(Brush& b) {
    const float blade = b.mirrored({{0, 0.8F}, {0.1F, 0.45F}, {0, -0.8F}});
    b.glow(blade, 0.2F, 0.7F);
    b.fill(blade, pale);
}

void paint_gem(Brush& b) {
    const float facets = b.mirrored({{0, 0.75F}, {0.5F, 0}, {0, -0.75F}});
    b.glow(facets, 0.25F, 0.4F);
    b.plate(facets, b.at.x * b.at.y > 0 ? hue : 0.3F);
}

void paint_glow(Brush& b) {
    b.glow(b.circle(0), 1, 1);
    b.coat(snow, std::clamp(-b.circle(0.25F) * 3, 0.0F, 1.0F));
}

void paint_halo(Brush& b) {
    const float edge = b.circle(0.94F);
    b.glow(edge < 0 ? -edge : 6 * edge, 0.3F, 0.6F);
    b.stroke(edge, b.texel, pale);
}

struct GlyphPainter {
    const char* name;
    int side;
    void (*paint)(Brush&);
};

constexpr GlyphPainter paintings[glyph_count] = {
    {"danmaku.orb", 32, paint_orb},     {"danmaku.rice", 32, paint_rice},  {"danmaku.star", 32, paint_star},
    {"danmaku.ring", 64, paint_ring},   {"danmaku.dart", 64, paint_dart},  {"danmaku.moth", 80, paint_moth},
    {"danmaku.wheel", 80, paint_wheel}, {"danmaku.boss", 176, paint_boss}, {"danmaku.sigil", 224, paint_sigil},
    {"danmaku.ship", 64, paint_ship},   {"danmaku.shot", 48, paint_shot},  {"danmaku.gem", 32, paint_gem},
    {"danmaku.glow", 32, paint_glow},   {"danmaku.halo", 128, paint_halo}};

Texture texture_of(const GlyphPainter& painting) {
    Texture texture{painting.side, painting.side};
    const float texel = 2 / static_cast<float>(painting.side);
    for (int y = 0; y < painting.side; ++y) {
        for (int x = 0; x < painting.side; ++x) {
            Brush brush{((vec2(x, y) + 0.5F) * texel - 1.0F) * vec2(1, -1), texel};
            painting.paint(brush);
            const auto grey = static_cast<std::uint8_t>(255 * brush.level / std::max(brush.alpha, 1e-6F));
            texture.pixels.insert(texture.pixels.end(),
                                  {grey, grey, grey, static_cast<std::uint8_t>(255 * brush.alpha)});
        }
    }
    return texture;
}

/// A flat mesh from -1 to 1 in x and y, in `cells` by `cells` squares.
Mesh sheet(std::uint32_t cells) {
    Mesh mesh;
    for (std::uint32_t y = 0; y <= cells; ++y) {
        for (std::uint32_t x = 0; x <= cells; ++x) {
            const vec2 uv = vec2(x, y) / static_cast<float>(cells);
            mesh.vertices.push_back({.position = {2 * uv.x - 1, 1 - 2 * uv.y, 0}, .normal = {0, 0, 1}, .uv = uv});
            const std::uint32_t top = y * (cells + 1) + x;
            const std::uint32_t bottom = top + cells + 1;
            if (x < cells && y < cells)
                mesh.indices.insert(mesh.indices.end(), {top, bottom, top + 1, top + 1, bottom, bottom + 1});
        }
    }
    return mesh;
}

Look flat_look(const char* model, const char* texture, const char* shader, Blend blend) {
    return {.model = model, .texture = texture, .shader = shader, .blend = blend, .lit = false, .casts_shadow = false};
}

}  // namespace

void add_art(Assets& assets) {
    assets.add("danmaku.square", sheet(1), Levels::none);
    assets.add("danmaku.sheet", sheet(40), Levels::none);
    assets.add("danmaku.neon", Shader{std::string(neon_glsl)});
    assets.add("danmaku.nebula", Shader{std::string(nebula_glsl)});
    for (const GlyphPainter& painting : paintings) assets.add(painting.name, texture_of(painting));
}

Look look_of(Glyph glyph, Blend blend) {
    return flat_look("danmaku.square", paintings[static_cast<std::size_t>(glyph)].name, "danmaku.neon", blend);
}

Look speck_look() { return flat_look("danmaku.square", "", "", Blend::add); }

Look nebula_look() { return flat_look("danmaku.sheet", "", "danmaku.nebula", Blend::automatic); }

}  // namespace danmaku
