#include "render/lighting/light_clusters.hpp"
#include "render/studio.hpp"

namespace {

using namespace studio;

/// A white wall in the plane z = 0, in the dark.
class Lights : public Studio {
protected:
    Lights() {
        environment().ambient = environment().sun_color = vec3(0);
        put({.shine = 0}, {0, 0, -0.5F}, {40, 40, 1});
    }

    /// The place of the pixel that `at` reads.
    static vec3 middle_of_pixel(vec2 place) { return {place + vec2(0.05F, -0.05F), 0}; }

    /// What white shows of a point light at a place of the wall, by KHR_lights_punctual.
    static float expected(const PointLight& light, vec3 position, vec2 place) {
        const float distance = glm::distance(position, middle_of_pixel(place));
        const float window = light.range > 0 ? std::max(1 - std::pow(distance / light.range, 4.0F), 0.0F) : 1;
        return light.intensity * window / (distance * distance) * (position.z / distance) / math::pi;
    }
};

TEST_F(Lights, FallOffAsKhrLightsPunctualSays) {
    const vec3 position(-4, 0, 2);
    const Entity lamp = world.spawn(PointLight{}, LocalToWorld::from(position, no_rotation, vec3(5)));
    for (const PointLight& light : {PointLight{.intensity = 10}, PointLight{.intensity = 10, .range = 6}}) {
        world.get<PointLight>(lamp) = light;
        show();
        for (int x = -9; x < 10; ++x) {
            const float right = expected(light, position, {x, 0});
            EXPECT_NEAR(light_at({x, 0}).g, right, 0.0006F + 0.025F * right) << x << " with the range " << light.range;
        }
    }
    EXPECT_EQ(stats().lights, 1U);

    world.remove<PointLight>(lamp);
    world.add(lamp, SpotLight{{1, 0.5F, 0}, 10, 0, 0.4F, 1});
    show();
    for (int step = -8; step < 0; ++step) {
        const float x = static_cast<float>(step) / 2;
        const float cosine = position.z / glm::distance(position, middle_of_pixel({x, 0}));
        const float cone = std::clamp((cosine - std::cos(1.0F)) / (std::cos(0.4F) - std::cos(1.0F)), 0.0F, 1.0F);
        const float right = expected({.intensity = 10}, position, {x, 0}) * cone * cone;
        EXPECT_LT(glm::distance(light_at({x, 0}), right * vec3(1, 0.214F, 0)), 0.001F + 0.025F * right) << x;
    }
}

TEST_F(Lights, HundredsAddUpAsEachAloneWould) {
    app.add_plugin(LocalObjectsPlugin{});
    Random random(1);
    std::vector<std::pair<PointLight, vec3>> all;
    for (int i = 0; i < 600; ++i) {
        const auto& [light, place] = all.emplace_back(PointLight{.intensity = 0.1F, .range = random.uniform(0.6F, 3)},
                                                      random.in_box({-12, -7, 0.4F}, {12, 7, 1}));
        if (i % 3 == 0) world.spawn(light, LocalToWorld::from(place));
        if (i % 3 == 1) world.singleton<LocalObjects>().spawn(light, Position{place});
    }
    for (const bool is_flat : {true, false}) {
        camera().orthographic = is_flat;
        for (std::size_t i = 2; i < all.size(); i += 3) canvas().light(all[i].first, all[i].second);
        show();
        for (int i = 0; i < 19 * 9; ++i) {
            const vec2 place(ivec2(i % 19 - 9, i / 19 - 4));
            float right = 0;
            for (const auto& [light, position] : all) right += expected(light, position, place);
            EXPECT_NEAR(light_at(place).g, right, 0.002F + 0.03F * right) << place.x << " " << place.y;
        }
    }
}

TEST(LightClusters, ListEveryLightThatReachesAPoint) {
    Random random(2);
    detail::LightClusters clusters;
    for (int round = 0; round < 24; ++round) {
        const Camera camera{.target = random.in_box(vec3(-9), vec3(9)),
                            .yaw = random.uniform(0, 6),
                            .field_of_view = random.uniform(0.3F, 2),
                            .orthographic = round % 4 == 0};
        const ivec2 size(50 + random.below(2000), 50 + random.below(1000));
        std::vector<vec4> spheres(1 + random.below(round % 2 == 0 ? 1000 : 6));
        for (vec4& sphere : spheres)
            sphere = {random.in_box(vec3(-20), vec3(20)), random.uniform(0.1F, round % 3 == 0 ? 40 : 5)};
        clusters.build(spheres, camera, size);
        for (int probe = 0; probe < 2000; ++probe) {
            const std::uint32_t light = random.below(static_cast<std::uint32_t>(spheres.size()));
            const vec3 point =
                vec3(spheres[light]) + random.direction() * (spheres[light].w * random.uniform(0, 0.999F));
            const vec2 shown = camera.project(point, size);
            const float depth = glm::dot(camera.eye() - point, camera.axes()[2]);
            if (depth < camera.depths().x || glm::clamp(shown, vec2(0.01F), vec2(size) - 0.01F) != shown) continue;
            const vec4 scales = clusters.scales();
            const ivec3 cell(vec2(shown.x, static_cast<float>(size.y) - shown.y) * vec2(scales),
                             std::sqrt(depth - scales.z) * scales.w);
            const std::uint32_t word =
                clusters.words()[(cell.z * clusters.counts().y + cell.y) * clusters.counts().x + cell.x];
            ASSERT_EQ(std::ranges::count(clusters.words().subspan(word >> 10, word & 1023), light), 1) << round;
        }
    }
}

TEST_F(Lights, ADirectionalOneIsTheSunAndOthersAddToIt) {
    environment().sun_color = vec3(1);
    world.spawn(DirectionalLight{{1, 0, 0}, math::pi / 2}, LocalToWorld{});
    world.spawn(DirectionalLight{{0, 1, 0}, math::pi},
                LocalToWorld::from(vec3(0), math::angle_axis(math::pi / 3, {0, 1, 0})));
    put({}, {3 * std::sqrt(3.0F), 0, 3});
    show();
    EXPECT_COLOR(at({-5, 0}), 188, 188, 0);
    EXPECT_COLOR(at({0, 0}), 188, 0, 0);
}

TEST_F(Lights, CastShadowsInEveryDirectionAlsoOfWhatIsOutOfView) {
    environment().shadow_reach = 0;
    quality().shadow_size = 1024;
    const vec3 position(0, 0, 2);
    const Entity lamp = world.spawn(PointLight{.intensity = 30, .casts_shadow = true}, LocalToWorld::from(position));
    const std::initializer_list<vec2> shaded{{4, 0}, {-4, 0}, {0, 4}, {0, -4}, {1, 1}};
    for (const vec2 place : shaded) put({}, (position + vec3(place, 0)) / 2.0F, vec3(0.25F));
    show();
    EXPECT_EQ(colors_at(shaded), "     ");
    for (const vec2 place : {vec2(3, 3), vec2(-2, -2), vec2(-1, 0), vec2(9, 4)}) {
        const float right = expected({.intensity = 30}, position, place);
        EXPECT_NEAR(light_at(place).g, std::min(right, 1.0F), 0.03F * right);
    }
    quality().tier = QualityTier::low;
    show();
    EXPECT_EQ(colors_at(shaded), "bbbbb");

    quality().tier = QualityTier::medium;
    world.destroy(lamp);
    world.spawn(SpotLight{.intensity = 900, .casts_shadow = true},
                LocalToWorld::from({22, 0, 8}, math::look_rotation({2, 0, 1})));
    put({}, {14, 0, 4});
    show();
    EXPECT_EQ(colors_at({{6, 0}, {6, 3}}), " b");
}

TEST_F(Lights, GlideWithTheirEntitiesAndOnesThatAreWrongAreLeftOut) {
    world.spawn(PointLight{}, LocalToWorld::from(vec3(NAN)));
    world.spawn(PointLight{.range = 1}, Position{{-9, 0, 0.5F}}, Velocity{}, LocalToWorld{});
    app.add_system("move",
                   [](Query<Position, With<Velocity>> all) { all.each([](Position& at) { at.value.x += 2; }); });
    for (const double ticks : {1.0, 1.0, 1.0, 1.0, 1.5}) show(ticks);
    EXPECT_NEAR((lit().low.x + lit().high.x) / 2, 100, 1);
    EXPECT_EQ(stats().lights, 1U);
}

TEST_F(Lights, ADirectionalOneThatIsWrongLeavesTheSunAlone) {
    environment().sun_color = vec3(1);
    environment().towards_sun = {0, 0, 1};
    world.spawn(DirectionalLight{.color = vec3(2)}, LocalToWorld{});
    world.spawn(PointLight{.intensity = NAN}, LocalToWorld{});
    show({}, 2);
    EXPECT_EQ(stats().lights, 0U);
    EXPECT_GT(light_at({0, 0}).g, 0.9F);
}

TEST_F(Lights, ABrightOneDoesNotShineThroughAWallBesideIt) {
    world.spawn(PointLight{.intensity = 300, .casts_shadow = true}, LocalToWorld::from({0, 0, 1}));
    put({}, {0.5F, 0, 1}, {0.1F, 8, 2});
    show();
    EXPECT_EQ(colors_at({{2, 0}, {5, 1}}), "  ");
    EXPECT_GT(light_at({-2, 0}).g, 0.9F);
}

/// A meadow under a low sun, seen from the height of a head.
class SunShadows : public Studio {
protected:
    SunShadows() : Studio({320, 200}) {
        environment() = {.above = vec3(1),
                         .horizon = vec3(1),
                         .below = vec3(1),
                         .towards_sun = {1, 0.3F, 0},
                         .sun_size = 0,
                         .shadow_radius = 60};
        camera() = {.target = {0, 1.5F, 0}, .distance = 2, .yaw = 0, .pitch = 0.3F, .field_of_view = 1};
        put({.model = "plane", .shine = 0}, vec3(0), vec3(4000));
    }

    int shown_at(vec3 point) {
        const ivec2 place = camera().project(point, {320, 200});
        return pixel(place.x, place.y).r;
    }
};

TEST_F(SunShadows, HaveNoAcneAndNoGapBetweenCascades) {
    put({.shine = 0}, {30, 10, 0}, {3, 3, 400});
    for (const QualityTier tier : {QualityTier::low, QualityTier::medium, QualityTier::high}) {
        quality().tier = tier;
        show();
        const int shade = shown_at({0, 0, -1});
        for (int z = -4; z > -180; --z) EXPECT_NEAR(shown_at(vec3(0, 0, z) / 4.0F), shade, 1) << z;
        environment().towards_sun.x = -1;
        show();
        const int sunny = shown_at({0, 0, -1});
        EXPECT_GT(sunny, shade + 20);
        for (int y = 70; y < 200; ++y) {
            for (int x = 0; x < 320; ++x) ASSERT_NEAR(pixel(x, y).r, sunny, 1) << x << " " << y;
        }
        environment().towards_sun.x = 1;
    }
}

TEST_F(SunShadows, OfARoofThatReachesFarTowardsTheSunStay) {
    environment().shadow_radius = 5;
    show();
    const int sunny = shown_at({0, 0, -1});
    put({}, {0, 4, 0}, {400, 0.1F, 400});
    show();
    EXPECT_LT(shown_at({0, 0, -1}), sunny - 20);
}

TEST_F(SunShadows, AreSharperNearTheEye) {
    put({}, {3, 1, -1}, {0.3F, 0.3F, 0.12F});
    const auto contrast = [&](QualityTier tier) {
        quality().tier = tier;
        show();
        return shown_at({-0.3F, 0, -1.6F}) - shown_at({-0.3F, 0, -1});
    };
    EXPECT_GT(contrast(QualityTier::high), contrast(QualityTier::low) + 5);
}

TEST(ShadowCascades, MoveByWholeTexelsSoThatNoEdgeCrawls) {
    Random random(3);
    const auto texels_of = [&](const Camera& camera, std::size_t cascade) {
        const RenderView view(camera, {.shadow_radius = 50}, {}, {1280, 720});
        return vec2(view.cascades.at(cascade).away_to_clip * vec4(vec3(3, 1, 4) - view.eye, 1)) * 1024.0F;
    };
    for (int round = 0; round < 60; ++round) {
        const Camera moved{random.in_box(vec3(-9), vec3(9)), random.uniform(1, 30), random.uniform(0, 6),
                           random.uniform(-1, 1)};
        const vec2 shift = texels_of(moved, round % 3) - texels_of({}, round % 3);
        EXPECT_LT(glm::distance(shift, glm::round(shift)), 0.01F);
    }
}

}  // namespace
