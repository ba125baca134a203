#include "visual/batching/batcher.hpp"

#include <shoal/ecs.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/math.hpp>
#include <shoal/visual.hpp>

#include "support/checks.hpp"
#include "visual/plain_device.hpp"

namespace {

using namespace shoal;
using detail::Batch;

/// What the shader would make of one instance.
struct Shown {
    const Batch* batch = nullptr;
    mat4x3 matrix{0};
    std::optional<mat4x3> older = {};
    std::uint32_t tint = UINT32_MAX;
    int level = 0;
    bool mirrored = false;
    bool seen = false;
    bool casting = false;
    /// The innermost cascade that lists it.
    int cascade = 0;
};

/// Each entity has its index in its ShaderValues, by which it is known again in the GPU's buffers.
class Batching : public testing::Test {
protected:
    Batching() { app.add_plugin(VisualPlugin{}); }

    Entity spawn(const Look& look, const LocalToWorld& matrix) {
        const Entity entity = world.spawn(look, matrix, ShaderValues{});
        world.get<ShaderValues>(entity).values.x = static_cast<float>(entity.index);
        return entity;
    }

    RenderView view() const { return {camera, {.shadow_reach = 0.6F}, {}, {640, 360}}; }

    std::map<std::uint32_t, Shown> frame(float lag = 0) {
        batcher.update(world, view(), lag);
        std::map<std::uint32_t, Shown> all;
        for (const Batch* batch : batcher.batches()) {
            for (int kind = 0; kind < 4 * detail::bins::lod_count; ++kind) {
                const int level = kind / 4;
                const bool mirrored = (kind & 1) != 0;
                const bool casts = (kind & 2) != 0;
                const auto [first, count] =
                    casts ? batch->slots().shadow_casters(mirrored, level) : batch->slots().visible(mirrored, level);
                for (std::uint32_t i = first; i < first + count; ++i) {
                    const auto slot = plain::read<std::uint32_t>(batch->slots().buffer(), i);
                    Shown& shown = all[static_cast<std::uint32_t>(plain::read<vec4>(*batch->values(), slot).x)];
                    EXPECT_FALSE(std::exchange(casts ? shown.casting : shown.seen, true)) << "listed twice";
                    for (int inner = 1; casts && inner < TierFeatures::max_cascades; ++inner) {
                        const DrawRange range = batch->slots().shadow_casters(mirrored, level, inner);
                        if (i - range.first < range.count) shown.cascade = inner;
                    }
                    shown.batch = batch;
                    shown.level = level;
                    shown.mirrored = mirrored;
                    read_slot(shown, slot);
                }
            }
        }
        return all;
    }

    static void read_slot(Shown& shown, std::uint32_t slot) {
        const Batch& batch = *shown.batch;
        shown.matrix = plain::read<mat4x3>(batch.matrices().current(), slot);
        if (batch.tints()) shown.tint = plain::read<std::uint32_t>(*batch.tints(), slot);
        const auto origin = batch.matrices().blend_factor() < 1
                                ? plain::read<std::int32_t>(*batch.matrices().slot_offsets(), slot)
                                : InstanceBuffers::no_previous;
        if (origin != InstanceBuffers::no_previous)
            shown.older = plain::read<mat4x3>(batch.matrices().previous(), slot + origin);
    }

    /// Checks the result of culling one entity at a time, in doubles. Within rounding of a limit, either answer will
    /// do.
    void expect_as_the_reference(const std::map<std::uint32_t, Shown>& all) {
        const RenderView now = view();
        std::size_t listed = 0;
        world.query<const Look, const LocalToWorld, Optional<const Tint>>().each([&](Entity entity, const Look& look,
                                                                                     const LocalToWorld& to_world,
                                                                                     const Tint* tint) {
            const Shown shown = all.contains(entity.index) ? all.at(entity.index) : Shown();
            const glm::dmat4x3 matrix(to_world.value);
            const double radius = (look.model == "cube" ? std::sqrt(0.75) : 0.5) *
                                  std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
            const auto expect_if_inside = [&](const CullingVolume& volume, bool is_listed) {
                double least = INFINITY;
                for (const glm::dvec4 plane : volume.planes())
                    least = std::min(least, glm::dot(plane, glm::dvec4(matrix[3], 1)) + radius);
                EXPECT_TRUE(std::abs(least) < 1e-3 || is_listed == (least > 0)) << entity.index << " " << least;
            };
            expect_if_inside(now.frustum, shown.seen);
            const bool casts = look.casts_shadow && look.color.a == 1;
            casts ? expect_if_inside(now.shadow_casters, shown.casting) : [&] { EXPECT_FALSE(shown.casting); }();
            for (std::size_t index = now.cascades.size(); shown.casting && index-- > 1;) {
                CullingVolume sides;
                for (const vec4 plane : now.cascades[index].casters.planes().first(4)) sides.add(plane);
                if (std::cmp_less_equal(shown.cascade, index))
                    expect_if_inside(sides, std::cmp_equal(shown.cascade, index));
            }
            if (!shown.batch) return;

            ++listed;
            EXPECT_TRUE(shown.batch->look() == look && shown.matrix == to_world.value) << entity.index;
            EXPECT_EQ(shown.mirrored, glm::determinant(glm::dmat3(matrix)) < 0);
            EXPECT_EQ(shown.tint, tint ? glm::packUnorm4x8(tint->color) : UINT32_MAX);
            const double depth = camera.orthographic ? camera.distance : glm::distance(matrix[3], glm::dvec3(now.eye));
            const double pixels = 360 * radius / (depth * std::tan(camera.field_of_view / 2));
            const auto& levels = shown.batch->resources().geometry->lods;
            EXPECT_LE(pixels, 1.001 * levels.at(shown.level).max_pixels);
            EXPECT_TRUE(shown.level + 1U == levels.size() || pixels > 0.999 * levels[shown.level + 1].max_pixels);
        });
        EXPECT_EQ(listed, all.size());
    }

    App app{{.threads = 3}};
    World& world = app.world();
    Camera camera{.distance = 40};
    plain::Device device;
    detail::Batcher batcher{device};
};

TEST_F(Batching, ShowsWhatThePlainReferenceWouldThroughAnyChanges) {
    const Look looks[] = {{.model = "sphere"}, {.casts_shadow = false}, {.model = "sphere", .color = vec4(0.5F)}};
    const std::vector<SimdTarget> targets = SimdTarget::available();
    Random random(3);
    std::vector<Entity> entities;
    const auto any = [&] { return entities[random.below(static_cast<std::uint32_t>(entities.size()))]; };
    const auto somewhere = [&](vec3 near, float spread, float size) {
        const vec3 place = near + random.in_box(vec3(-spread), vec3(spread));
        return LocalToWorld::from(place, math::look_rotation(random.direction()), vec3(size, 1, 1));
    };
    // In clumps, so that some chunks are culled as a whole.
    const auto add_clump = [&](int count) {
        const vec3 middle = random.in_box(vec3(-40), vec3(40));
        const Look& look = looks[random.below(3)];
        const float spread = random.below(3) == 0 ? 30 : 1;
        while (count-- > 0) entities.push_back(spawn(look, somewhere(middle, spread, 1)));
    };
    for (int clump = 0; clump < 8; ++clump) add_clump(450);

    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(world));
    std::map<Entity, mat4x3> last_frame;
    std::map<Entity, const Look*> looks_before;
    bool had_ticks = false;
    std::size_t glided = 0;
    for (int step = 0; step < 60 && !HasFailure(); ++step) {
        SCOPED_TRACE(step);
        for (std::uint32_t change = random.below(6); change > 0; --change) {
            const Entity entity = any();
            if (!world.alive(entity)) continue;
            switch (random.below(9)) {
                case 0: add_clump(static_cast<int>(random.below(200))); break;
                case 1: world.destroy(entity); break;
                case 2: world.add(entity, looks[random.below(3)]); break;
                case 3: world.add(entity, Tint{vec4(random.uniform())}); break;
                case 4: world.remove<Tint>(entity); break;
                case 5: world.set_enabled(entity, !world.enabled(entity)); break;
                case 6: world.query<LocalToWorld>().each([](LocalToWorld& m) { m.value[3].x += 0.25F; }); break;
                default: world.get<LocalToWorld>(entity) = somewhere(vec3(0), 20, random.uniform(-9, 9));
            }
        }
        if (step == 25) world.destroy(world.query<const Look>().where(looks[0]));
        if (step == 40) snapshot.restore(world);
        if (random.below(2) == 0) camera.turn(0.3F, 0);
        camera.orthographic = step % 20 > 16;
        world.set_singleton(targets[step % targets.size()]);
        const std::uint32_t ticks = random.below(4);
        for (std::uint32_t tick = 0; tick < ticks; ++tick) app.tick();

        const std::map<std::uint32_t, Shown> all = frame(0.5F);
        expect_as_the_reference(all);
        std::map<Entity, mat4x3> this_frame;
        std::map<Entity, const Look*> looks_now;
        world.query<const LocalToWorld>().each([&](Entity entity, const LocalToWorld& matrix) {
            this_frame[entity] = matrix.value;
            const auto shown = all.find(entity.index);
            if (ticks == 0 || shown == all.end()) return;
            const Look* const look = &world.get<const Look>(entity);
            looks_now[entity] = look;
            const bool must_glide = had_ticks && looks_before[entity] == look && last_frame[entity] != matrix.value;
            EXPECT_TRUE(shown->second.older || !must_glide) << entity.index;
            if (!shown->second.older) return;
            EXPECT_TRUE(last_frame.contains(entity) && last_frame[entity] == shown->second.older) << entity.index;
            glided += last_frame[entity] != matrix.value ? 1 : 0;
        });
        last_frame = this_frame;
        looks_before = looks_now;
        had_ticks = ticks > 0 && step > 0;
    }
    EXPECT_GT(glided, 2000U);
}

TEST_F(Batching, AnEntityThatTakesAnothersRowGlidesFromItsOwnPlace) {
    device.can_map = false;
    std::vector<Entity> all;
    for (int i = 0; i < 700; ++i) all.push_back(spawn({}, LocalToWorld::from({static_cast<float>(i) / 100, 0, 0})));
    const auto rise = [&](int ticks) {
        world.query<LocalToWorld>().each([](LocalToWorld& matrix) { ++matrix.value[3].y; });
        while (ticks-- > 0) app.tick();
    };
    frame();
    rise(1);
    EXPECT_FALSE(frame(0.5F).at(all[5].index).older) << "its first matrix was from before any tick";
    world.destroy(all[0]);
    const Entity newcomer = spawn({}, {});
    rise(2);
    const auto shown = frame(0.5F);
    EXPECT_EQ(shown.at(all.back().index).older.value_or(mat4x3())[3], vec3(6.99F, 1, 0));
    EXPECT_FALSE(shown.at(newcomer.index).older);
    EXPECT_EQ(batcher.batches()[0]->matrices().blend_factor(), 0.75F);
    app.tick();
    EXPECT_FALSE(frame(0.5F).at(all[5].index).older) << "it has stopped";
}

TEST_F(Batching, AWaveDoesNotGlideFromTheWaveBefore) {
    const auto step = [&] {
        world.query<LocalToWorld>().each([](LocalToWorld& matrix) { ++matrix.value[3].y; });
        app.tick();
        return frame(0.5F);
    };
    for (int wave = 0; wave < 3; ++wave) {
        std::vector<Entity> all;
        for (int i = 0; i < 6; ++i) all.push_back(spawn({}, LocalToWorld::from({static_cast<float>(i), 0, 0})));
        step();
        step();
        for (const auto& [index, shown] : step())
            EXPECT_EQ(shown.older.value_or(mat4x3())[3] + vec3(0, 1, 0), shown.matrix[3]);
        for (const int row : {4, 3, 2, 5}) {
            world.destroy(all[row]);
            step();
        }
        step();
        world.destroy(world.query<const Look>());
        step();
    }
}

TEST_F(Batching, GivesBackWhatItNoLongerNeeds) {
    world.singleton<Assets>().add("own", Mesh::sphere(vec3(1)), Levels::none);
    const Entity kept = spawn({}, {});
    const Entity gone = spawn({.model = "own"}, {});
    const std::weak_ptr geometry = frame().at(gone.index).batch->resources().geometry;
    EXPECT_EQ(geometry.lock()->lods.size(), 1U);
    world.destroy(gone);
    EXPECT_TRUE(world.singleton<Assets>().remove("own"));

    std::vector<Entity> crowd(20'000);
    world.instantiate(kept, crowd);
    const auto matrix_bytes = [&] {
        batcher.update(world, view(), 0);
        return static_cast<const plain::Buffer&>(batcher.batches()[0]->matrices().current()).size;
    };
    EXPECT_GT(matrix_bytes(), 900'000U);
    for (const Entity entity : crowd) world.destroy(entity);
    for (int i = 0; i < 305; ++i) matrix_bytes();
    EXPECT_LT(matrix_bytes(), 20'000U);
    EXPECT_TRUE(geometry.expired());
    EXPECT_EQ(frame().size(), 1U);
}

TEST_F(Batching, SendsOnlyWhatHasChanged) {
    Random random(1);
    std::vector<Entity> all;
    for (int i = 0; i < 5000; ++i) all.push_back(spawn({}, LocalToWorld::from(random.in_box(vec3(-40), vec3(40)))));
    world.add(world.query<const Look>(), Tint{});
    const auto sent = [&] {
        app.tick();
        batcher.update(world, view(), 0.5F);
        return batcher.uploaded_bytes();
    };
    EXPECT_GT(sent(), 5000 * sizeof(LocalToWorld));
    EXPECT_EQ(sent(), 0U);
    camera.turn(1, 0);
    EXPECT_LE(sent(), 5000 * sizeof(std::uint32_t));
    EXPECT_EQ(sent(), 0U);

    world.get<Tint>(all[7]).color.r = 0;
    EXPECT_LT(sent(), 1000U);
    for (int i = 0; i < 3; ++i) {
        world.get<LocalToWorld>(all[7]).value[3].x += 1e-3F;
        // The first times fill the second buffer.
        EXPECT_LE(sent(), i < 2 ? SIZE_MAX : std::size_t{16} << 10);
    }
    EXPECT_EQ(sent(), 0U);
}

TEST_F(Batching, SortsWhatMixesFromFarToNear) {
    Random random(2);
    for (int i = 0; i < 900; ++i) spawn({.blend = Blend::mix}, LocalToWorld::from(random.in_box(vec3(-45), vec3(45))));
    for (int turn = 0; turn < 3; ++turn) {
        camera.turn(1, 0.2F);
        const std::size_t seen = frame().size();
        const Batch& batch = *batcher.batches()[0];
        std::vector<float> depths;
        for (std::uint32_t i = 0; i < batch.slots().sorted().count; ++i) {
            const auto slot = plain::read<std::uint32_t>(batch.slots().buffer(), batch.slots().sorted().first + i);
            depths.push_back(
                glm::dot(plain::read<mat4x3>(batch.matrices().current(), slot)[3] - view().eye, view().forward));
        }
        EXPECT_EQ(depths.size(), seen);
        EXPECT_TRUE(seen > 50 && std::ranges::is_sorted(depths, std::greater()));
    }
}

TEST_F(Batching, NeverCullsWhatReachesIntoTheView) {
    camera = Camera::flat(10);
    mat4x3 sheared(vec3(0, 10, 0), vec3(0.1F, 10, 0), vec3(0, 10, 0.1F), vec3(0, 19.5F, 0));
    const Entity kept[] = {spawn({}, {sheared}), spawn({.margin = 3}, LocalToWorld::from({0, 8, 0}))};
    sheared[3].x = NAN;
    spawn({}, {sheared});
    spawn({}, LocalToWorld::from(vec3(0), no_rotation, vec3(INFINITY)));
    const auto shown = frame();
    EXPECT_EQ(shown.size(), 2U);
    for (const Entity entity : kept) EXPECT_TRUE(shown.at(entity.index).seen);
}

TEST_F(Batching, SaysWhatIsWrongAndCarriesOn) {
    const Entity entity = spawn({.model = "shpere", .texture = "bricks"}, {});
    EXPECT_TRUE(frame().at(entity.index).seen);
    ASSERT_EQ(batcher.problems().size(), 2U);
    EXPECT_TRUE(support::mentions(batcher.problems()[1], {"'shpere'", "'sphere'"}));

    world.singleton<Assets>().add("shpere", Mesh::cone(vec3(1)));
    world.singleton<Assets>().add("bricks", Texture{1, 1, {1, 2, 3, 4}});
    EXPECT_GT(frame().at(entity.index).batch->resources().geometry->indices.size(), 36U);
    EXPECT_TRUE(batcher.problems().empty());

    device.slots = 500;
    world.instantiate(entity, 500);
    EXPECT_TRUE(frame().empty());
    EXPECT_TRUE(support::mentions(batcher.problems()[0], {"room for 500"}));
    world.destroy(world.query<const Look>());
    spawn({.model = "shpere", .texture = "bricks"}, {});
    frame();
    EXPECT_EQ(frame().size(), 1U);
}

TEST(Levels, GetCoarserAndStayNearTheSurface) {
    Mesh faceted;
    const Mesh round = Mesh::sphere(vec3(1), 64);
    for (std::size_t i = 0; i < round.indices.size(); i += 3) {
        const auto corner = [&](std::size_t at) { return round.vertices[round.indices[at]].position; };
        faceted.add_triangle(corner(i), corner(i + 1), corner(i + 2), vec3(1));
    }
    for (const Mesh& mesh : {round, faceted}) {
        Assets assets;
        assets.add("ball", mesh);
        const detail::LodGeometry geometry(*detail::AssetsAccess::model(assets, "ball"));
        ASSERT_GE(geometry.lods.size(), 4U);
        for (std::size_t index = 1; index < geometry.lods.size(); ++index) {
            const auto& [pixels, parts, inflation] = geometry.lods[index];
            EXPECT_LT(parts[0].count, geometry.lods[index - 1].parts[0].count * 0.71);
            for (std::uint32_t i = parts[0].first; i < parts[0].first + parts[0].count; i += 3) {
                vec3 middle(0);
                for (const std::uint32_t at : {i, i + 1, i + 2})
                    middle += geometry.vertices.at(geometry.indices[at]).position / 3.0F;
                ASSERT_LT((0.5F - glm::length(middle)) * pixels, 3) << "level " << index;
            }
        }
    }
}

TEST_F(Batching, FreesTheLooksThatAreGoneAndReusesThePagesOfArchetypesThatAre) {
    std::vector<std::weak_ptr<const void>> passing_looks;
    const auto watch_look_of = [&](Entity entity) {
        const untyped::Term with_look[] = {{untyped::Term::Kind::with, &type_info<Look>}};
        untyped::Query(world, with_look).each_archetype([&](const untyped::ArchetypeView& archetype) {
            const auto look = archetype.shared_value(type_info<Look>);
            if (look.get() == &world.get<const Look>(entity)) passing_looks.emplace_back(look);
        });
    };
    const Look steady{.model = "cube"};
    for (int round = 0; round < 700; ++round) {
        const vec3 place(static_cast<float>(round % 5) / 10, 0, 0);
        const Entity passing = spawn({.color = vec4(static_cast<float>(round) / 700)}, LocalToWorld());
        const Entity blinking = spawn(steady, LocalToWorld::from(place, no_rotation, vec3(1)));
        const auto shown = frame();
        ASSERT_EQ(shown.size(), 2U);
        ASSERT_EQ(vec3(shown.at(blinking.index).matrix[3]), place);
        ASSERT_LT(plain::read<std::uint32_t>(shown.at(blinking.index).batch->slots().buffer(), 0), 1000U);
        watch_look_of(passing);
        world.destroy(passing);
        world.destroy(blinking);
        app.tick();
        ASSERT_EQ(std::ssize(passing_looks), round + 1);
        ASSERT_LT(std::ranges::count_if(passing_looks, [](const auto& look) { return !look.expired(); }), 310);
    }
}

}  // namespace
