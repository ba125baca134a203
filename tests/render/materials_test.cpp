#include <shoal/core/input_file.hpp>

#include "render/studio.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace studio;

class Materials : public Studio {
protected:
    Materials() { environment().ambient = environment().sun_color = vec3(0); }

    /// A PNG file of one colour.
    std::string png_of(std::array<std::uint8_t, 3> color) const {
        save_png(folder.path("map.png"), 1, 1, color).require();
        return *read_file(folder.path("map.png"), 1000);
    }

    /// A square of 4 by 4 that faces +z, with one image. Its u goes right, or left if `is_mirrored`, and its v down.
    Model square(Material material, std::array<std::uint8_t, 3> map, bool is_mirrored = false,
                 bool has_tangents = false) const {
        Model model{
            .mesh = {.indices = {0, 1, 2, 0, 2, 3}}, .parts = {{0, 6, std::move(material)}}, .images = {png_of(map)}};
        const float way = is_mirrored ? -1 : 1;
        for (const vec2 corner : {vec2(-2, -2), vec2(2, -2), vec2(2, 2), vec2(-2, 2)}) {
            model.mesh.vertices.push_back({.position = {corner, 0}, .normal = {0, 0, 1}});
            model.map_vertices.push_back({has_tangents ? vec4(way, 0, 0, way) : vec4(0), {corner * vec2(way, -1)}});
        }
        return model;
    }

    support::TempFolder folder;
};

TEST_F(Materials, AddNoEnergyInAWhiteFurnace) {
    assets().add("even", HdrImage{1, 1, {vec3(0.5F)}});
    world.set_singleton(SkyLight{"even"});
    for (int i = 0; i < 15; ++i) {
        const vec2 place(ivec2(i % 5, i / 5));
        put({.model = "sphere", .metallic = place.y / 2, .roughness = place.x / 4}, {(place - vec2(2, 1)) * 3.2F, 0},
            vec3(3));
    }
    show();
    const int sky = pixel(0, 0).g;
    EXPECT_NEAR(sky, 188, 1);
    EXPECT_LE(std::ranges::max(image.pixels), sky + 1);
    // Pure dielectrics and metals lose none either.
    for (const float y : {-3.2F, 3.2F}) {
        for (int x = -25; x < 25; ++x) EXPECT_NEAR(at({0.3 * x, y}).g, sky, 1) << x << " " << y;
    }
}

TEST_F(Materials, ReflectNoMoreOfALightThanComesIn) {
    // By reciprocity, this is the light that leaves a surface towards the camera under an even sky of 1.
    environment().shadow_reach = 0;
    const Entity sun = world.spawn(DirectionalLight{.intensity = 0.3F}, LocalToWorld{});
    for (int i = 0; i < 4; ++i)
        put({.metallic = i < 2 ? 0.0F : 1.0F, .roughness = i % 2 == 0 ? 0.6F : 0.99F}, {4 * i - 6, 0, 0});
    constexpr int steps = 60;
    vec4 sum(0);
    for (int step = 0; step < steps; ++step) {
        const float angle = (static_cast<float>(step) + 0.5F) / steps * math::pi / 2;
        world.get<LocalToWorld>(sun) = LocalToWorld::from(vec3(0), math::angle_axis(angle, {0, 1, 0}));
        show();
        for (int i = 0; i < 4; ++i)
            sum[i] += light_at({4 * i - 6, 0}).g / 0.3F * math::sin(angle) * math::pi * math::pi / steps;
    }
    for (int i = 0; i < 4; ++i) EXPECT_TRUE(sum[i] > 0.96F && sum[i] < 1.03F) << i << ": " << sum[i];
}

TEST_F(Materials, TakeTheirLightFromTheSkysImageAsItIsTurned) {
    // Red towards -z, green towards +x, blue towards +z and black towards -x.
    HdrImage panorama{64, 2};
    for (int i = 0; i < 128; ++i)
        panorama.pixels.push_back(std::array{vec3(0, 0, 1), vec3(0), vec3(1, 0, 0), vec3(0, 1, 0)}[(i + 8) % 64 / 16]);
    assets().add("walls", panorama);
    auto& sky = world.set_singleton(SkyLight{"walls"});
    put({.model = "sphere", .metallic = 1, .roughness = 0}, {-5, 0, 0}, vec3(8));
    put({.model = "sphere", .shine = 0}, {5, 0, 0}, vec3(8));
    show();
    EXPECT_EQ(colors_at({{0, 4.5F}, {-5, 0}, {-2.2F, 0}, {5, 0}, {8.8F, 0}}), "rbgbg");
    EXPECT_COLOR(at({-7.8F, 0}), 0);
    // A quarter of the sphere of directions gives a matte face the sine of 45 degrees.
    EXPECT_NEAR(light_at({5, 0}).b, std::sqrt(0.5F), 0.02F);
    sky.rotation = math::pi / 2;
    show();
    EXPECT_EQ(colors_at({{0, 4.5F}, {-2.2F, 0}, {8.8F, 0}}), "gbb");
    sky = {"walls", 1, 0, false};
    show();
    EXPECT_EQ(colors_at({{0, 4.5F}, {-5, 0}}), " b");

    sky.image = "wall";
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"'walls'"}));
    environment() = {.above = vec3(0.5F), .horizon = vec3(0.5F), .below = vec3(0.5F), .sun_color = vec3(0)};
    sky = {};
    show();
    for (const float x : {-5.0F, 5.0F}) EXPECT_COLOR(at({x, 1}), 128);
}

TEST_F(Materials, NormalMapsAreLinearAndHeedMirroring) {
    environment().sun_color = vec3(0.8F);
    environment().shadow_reach = 0;
    // The normal leans 30 degrees towards +u, and as much towards the top of the picture.
    const vec3 bent(0.5F, 0.5F, std::sqrt(0.5F));
    for (int variant = 0; variant < 8; ++variant) {
        const bool is_mirrored = (variant & 1) != 0, is_flipped = (variant & 4) != 0;
        assets().add("wall", square({.normal_map = {.image = 0}}, {191, 191, 218}, is_mirrored, (variant & 2) != 0));
        const Entity wall = put({.model = "wall"}, vec3(0), {is_flipped ? -1 : 1, 1, 1});
        environment().towards_sun = bent * vec3(is_mirrored != is_flipped ? -1 : 1, 1, 1);
        show();
        EXPECT_NEAR(light_at({0, 0}).g, srgb_to_linear(vec3(0.8F)).g, 0.02F) << variant;
        world.destroy(wall);
    }
}

TEST_F(Materials, GiveOffLightAndAreOccludedByTheirMaps) {
    assets().add("glows",
                 square({.color = {0, 0, 0, 1}, .emissive = {1, 2, 0}, .emissive_map = {.image = 0}}, {128, 128, 128}));
    assets().add("hidden", square({.occlusion_strength = 0.5F, .occlusion_map = {.image = 0}}, {51, 0, 0}));
    put({.model = "glows"}, {-5, 0, 0});
    put({.model = "hidden"}, {5, 0, 0});
    put({.color = {0, 0, 0, 1}, .emissive = {0, 0, 0.5F}});
    show();
    EXPECT_COLOR(at({-5, 0}), 128, 176, 0);
    EXPECT_COLOR(at({0, 0}), 0, 0, 188);
    environment().ambient = vec3(1);
    show();
    EXPECT_NEAR(light_at({5, 0}).g, 0.75 * 0.6, 0.015);

    Model broken = square({.normal_map = {.image = 0}}, {});
    broken.images[0].resize(20);
    assets().add("hidden", broken);
    show({}, 1);
    EXPECT_NEAR(light_at({5, 0}).g, 0.75, 0.015);
}

TEST_F(Materials, TheirMetallicRoughnessMapIsLinear) {
    environment().sun_color = vec3(0.4F);
    const vec4 gold(1, 0.8F, 0.3F, 1);
    assets().add("mapped",
                 square({.color = gold, .metallic = 1, .metallic_roughness_map = {.image = 0}}, {0, 153, 102}));
    put({.model = "mapped"}, {-5, 0, 0});
    put({.color = gold, .metallic = 0.4F, .roughness = 0.6F}, {5, 0, 0});
    show();
    EXPECT_GT(at({5, 0}).r, 100);
    EXPECT_COLOR(at({-5, 0}), at({5, 0}));
}

TEST_F(Materials, AUsersShaderHasUniformsAndTexturesAndSetsTheMaterial) {
    assets().add("mine", Shader{R"(
        uniform vec3 tone;
        uniform float lift[2];
        uniform sampler2D pattern;
        void shape(inout Vertex vertex) { vertex.position.y += lift[1]; }
        void paint(inout Pixel pixel) { pixel.emissive = tone * texture(pattern, pixel.uv).rgb; })"});
    assets().add("yellow", Texture{1, 1, {255, 255, 0, 255}});
    auto& globals = world.singleton<GlobalUniforms>();
    globals = {{{"tone", {0, 1, 1}}, {"lift", {0, 2}}, {.name = "pattern", .texture = "yellow"}}};
    put({.shader = "mine", .margin = 3}, {-5, 0, 0});
    put({.shader = "mine", .margin = 3, .uniforms = {{"tone", {1, 0, 1}}}}, {5, 0, 0});
    show();
    EXPECT_EQ(colors_at({{-5, 2}, {5, 2}, {5, 0}}), "gr ");
    globals.set({"lift", {0, -2}});
    show();
    EXPECT_EQ(colors_at({{-5, -2}, {5, -2}}), "gr");

    globals.set({"tone", {1}});
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"'mine'", "'tone' takes 3 numbers, not 1"}));
    globals = {{{"tone", {0, 1, 1}}, {"lift", {0, 2}}}};
    show({}, 1);
    EXPECT_TRUE(support::mentions(stats().problems.at(0), {"'pattern'", "GlobalUniforms"}));
}

TEST_F(Materials, AreExposedAndToneMappedAlikeAtEachTier) {
    put({.color = {0, 0, 0, 1}, .emissive = {0.2F, 0.1F, 0.05F}}, {-5, 0, 0});
    put({.color = {0, 0, 0, 1}, .emissive = {8, 2, 1}}, {5, 0, 0});
    auto& effects = world.set_singleton(PostEffects{.bloom = 0});
    for (const QualityTier tier : {QualityTier::low, QualityTier::medium, QualityTier::high}) {
        quality().tier = tier;
        effects = {0.1F, ToneMapping::none, 0};
        show();
        EXPECT_COLOR(at({5, 0}), 231, 124, 89);
        // The bright one is by the formula of Khronos's PBR Neutral.
        effects = {1, ToneMapping::neutral, 0};
        show();
        EXPECT_COLOR(at({-5, 0}), 124, 89, 63);
        EXPECT_COLOR(at({5, 0}), 254, 208, 198);
    }
    effects.exposure = -1;
    show({}, 1);
}

TEST_F(Materials, OnlyWhatIsBrighterThanWhiteBlooms) {
    put({.lit = false}, {-7, 0, 0});
    put({.color = {0, 0, 0, 1}, .emissive = {20, 0, 0}}, {7, 0, 0});
    world.set_singleton(PostEffects{});
    show();
    EXPECT_EQ(colors_at({{-7, 1.5F}, {7, 1.5F}}), " r");
    EXPECT_GT(at({7, 1}).r, at({7, 2}).r);
    quality().tier = QualityTier::low;
    show();
    EXPECT_EQ(colors_at({{7, 1.5F}, {7, 0}}), " r");
}

}  // namespace
