// The step's caches: they leave no trace, miss no write, and spare what stands still.

#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/speculation.hpp>
#include <shoal/scene/save.hpp>

#include "physics/narrow_phase/contact.hpp"
#include "physics/support/value_or_default.hpp"
#include "pillars.hpp"
#include "support/temp_folder.hpp"
#include "yard.hpp"

namespace {

using namespace shapes;

/// A small level that one seed edits in the same way in any world.
class Playground {
public:
    /// Odd seeds have a terrain, and many compounds.
    Playground(std::uint64_t seed, int threads, SimdTarget simd)
        : app({.threads = threads}), random_(seed), is_rich_(seed % 2 == 1) {
        world.set_singleton(simd);
        if (is_rich_) Pillars::install(world);
        app.add_plugin(PhysicsPlugin{});
        // Which chunks a step writes is state too, since a change filter can tell.
        app.add_system("count",
                       [this](Query<Changed<Position, Body, Joint>, AnyOf<Body, Joint>> written) {
                           written_rows = written.count();
                       })
            .after("physics.step");
        world.spawn(plane, Position{{0, is_rich_ ? -1 : 0, 0}});
        world.spawn(height_field, heights(4, [](float, float z) { return z / 16; }), Position{{-6, 0, 6}});
        world.spawn(mesh, terrain(4, [](float x, float z) { return 0.2F + hills(x, z) / 8; }), Position{{6, 0, 6}});
        for (int i = 0; i < 90; ++i) spawn();
    }

    void edit() {
        const Entity one = any();
        const Entity other = any();
        if (!world.alive(one)) return spawn();
        if (is_rich_ && random_.below(6) == 0) {
            const vec3 place = anywhere();
            return void(world.singleton<Pillars>().at(static_cast<int>(place.x) % 8, static_cast<int>(place.z) % 8) ^=
                        7);
        }
        switch (random_.below(26)) {
            case 0: return spawn();
            case 1: return void(world.destroy(one));
            case 2: return world.set_enabled(one, !world.enabled(one));
            case 3: return world.add(one, Position{anywhere()});
            case 4: return write<Position>(one, [&](Position& p) { p.value.x += random_.uniform(-0.05F, 0.05F); });
            case 5: return write<Body>(one, [&](Body& b) { b.add_impulse(random_.direction()); });
            case 6: return write<Body>(one, [](Body& b) { b.kinematic = !b.kinematic; });
            case 7: return write<Body>(one, [&](Body& b) { b.mass = random_.below(4) == 0 ? -1.0F : 50.0F; });
            case 8: return write<Velocity>(one, [](Velocity& v) { v.value = vec3(v.value.x == 0 ? 0.5F : 0, 0, 0); });
            case 9: return world.has<Body>(one) ? void(world.remove<Body>(one)) : world.add(one, Body{});
            case 10:
                return world.has<Collider>(one) ? void(world.remove<Collider>(one)) : world.add(one, any_collider());
            case 11: return world.add(one, any_collider());
            case 12: return world.add(one, SortKey{random_.below(50)});
            case 13: return world.add(one, Scale{random_.in_box(vec3(0.5F), vec3(1.2F))});
            case 14: return void(world.alive(other) && !world.has<Body>(one) && world.set_parent(one, other));
            case 15: return void(world.set_parent(one, {}));
            case 16: return join(one, other);
            case 17: return write<Joint>(one, [](Joint& joint) { joint.collide = !joint.collide; });
            case 18: return entities_.push_back(world.instantiate(one));
            case 19: return world.query<Body, Position>().each([](Body&, Position&) {});
            case 20: return void(kept_ = world.try_get<Position>(one));
            case 21: return write<LocalToWorld>(one, [&](LocalToWorld& m) { m = LocalToWorld::from(anywhere()); });
            case 22: return void(world.singleton<PhysicsSettings>().gravity.y = random_.below(8) == 0 ? -9 : -g);
            case 23: return world.has<Body>(one) ? add_part(one) : world.add(one, rock(random_));
            case 24: return write<Body>(one, [](Body& b) { b.mass = 0; });
            default:
                return Speculation(world).run([&] {
                    world.destroy(other);
                    app.schedule().run();
                });
        }
    }

    /// Does something every few ticks, with long rests in which most bodies fall asleep.
    void play(int tick) {
        const std::uint32_t dice = random_.below(100);
        if (kept_ && dice < 20) kept_->value.z += 0.01F;
        if (dice == 20) {
            EXPECT_TRUE(snapshot_.capture(world));
            has_snapshot_ = true;
        }
        if (dice == 21 && has_snapshot_) {
            kept_ = nullptr;
            snapshot_.restore(world);
        }
        if (dice < 75 || tick / 60 % 3 == 0) return;
        kept_ = nullptr;
        edit();
    }

    /// All that a tick shows besides the world's hash.
    std::string tick() {
        std::string seen;
        for (const Collision& event : listener_.tick())
            seen += detail::concat({event.a.index, "-", event.b.index, ":", static_cast<int>(event.phase), " "});
        if (random_.below(3) == 0) {
            const Space space(world);
            for (int i = 0; i < 20; ++i) {
                const Ray ray{anywhere() + vec3(0, 2, 0), random_.direction() - vec3(0, 2, 0)};
                for (const Hit& hit : {space.nearest(anywhere()), space.cast_ray(ray), space.cast_sphere(ray, 0.3F)})
                    seen += detail::concat({hit.entity.index, " at ", hit.distance, " "});
            }
        }
        const auto& stats = world.singleton<const PhysicsStats>();
        return detail::concat({seen, " ", stats.colliders, " ", stats.bodies, " ", stats.awake, " ", stats.pairs, " ",
                               stats.contacts, " ", stats.deepest, " ", stats.problem, " ", written_rows});
    }

    App app;
    World& world = app.world();
    std::size_t written_rows = 0;

private:
    template <class T>
    void write(Entity entity, FunctionRef<void(T&)> change) {
        if (T* const value = world.try_get<T>(entity)) change(*value);
    }

    Entity any() { return entities_[random_.below(static_cast<std::uint32_t>(entities_.size()))]; }
    vec3 anywhere() { return vec3(ivec3(random_.in_box({-8, 0, -8}, {8, 1.3F, 8}))) * 1.01F + vec3(0, 0.5F, 0); }

    Collider any_collider() {
        const std::uint32_t dice = random_.below(16);
        constexpr std::array rare{Shape::sphere, Shape::hull, Shape::cylinder, Shape::mesh};
        return {.shape = dice % 5 == 0 ? rare[random_.below(4)] : Shape::box,
                .height = 1,
                .mask = dice == 1 ? 2U : 1U,
                .trigger = dice == 2,
                .events = dice % 4 == 3,
                .swept = dice == 7,
                .rolling_resistance = dice % 5 == 0 ? 0.3F : 0,
                .density = dice % 3 == 0 ? 2.0F : 0};
    }

    void spawn() {
        const std::uint32_t dice = random_.below(12);
        const vec3 place = anywhere();
        const Entity entity = dice == 0 ? world.spawn(LocalToWorld::from(place)) : world.spawn(Position{place});
        if (dice != 1) world.add(entity, any_collider());
        if (dice > 4) world.add(entity, Body{.damping = 2, .spin_damping = 4});
        if (dice == 4) world.add(entity, Velocity{});
        if (const auto* own = world.try_get<Collider>(entity); own && own->shape == Shape::hull)
            world.add(entity, rock(random_));
        entities_.push_back(entity);
        if (is_rich_ && dice >= 9) add_part(entity);
    }

    void add_part(Entity body) {
        const Entity part = world.spawn(any_collider(), Position{{0.5F, 0, 0}}, Scale{{0.5F, 1, 0.5F}});
        if (!is_convex(world.get<Collider>(part).shape) || world.get<Collider>(part).shape == Shape::hull)
            world.add(part, CollisionMesh{corners_of(vec3(1)).vertices, {0, 1, 2, 4, 5, 6}});
        EXPECT_TRUE(world.set_parent(part, body));
        entities_.push_back(part);
    }

    void join(Entity a, Entity b) {
        const auto kind = static_cast<JointKind>(random_.below(4));
        const vec3 apart = detail::value_or_default(world.try_get<const Position>(a)).value -
                           detail::value_or_default(world.try_get<const Position>(b)).value;
        entities_.push_back(world.spawn(
            Joint{.kind = kind, .a = a, .b = b, .anchor_b = kind == JointKind::distance ? vec3(0) : apart}));
    }

    Random random_;
    bool is_rich_;
    Listener listener_{app};
    std::vector<Entity> entities_;
    /// A reference that is written through in later ticks, until the next structural change.
    Position* kept_ = nullptr;
    Snapshot snapshot_;
    bool has_snapshot_ = false;
};

TEST(Caches, WarmOnesGiveTheBitsOfColdOnes) {
    const std::vector<SimdTarget> targets = SimdTarget::available();
    std::uint64_t slept = 0;
    std::uint64_t ticks = 0;
    for (std::uint64_t seed = 1; seed <= (support::sanitized ? 1 : 8); ++seed) {
        Playground warm(seed, 1 + static_cast<int>(seed % 3), targets[seed % targets.size()]);
        Playground cold(seed, 1, {});
        for (int tick = 0; tick < (support::sanitized ? 180 : 540); ++tick, ++ticks) {
            warm.play(tick);
            cold.play(tick);
            cold.world.drop_caches();
            ASSERT_EQ(warm.tick(), cold.tick()) << "seed " << seed << ", tick " << tick;
            ASSERT_EQ(warm.world.state_hash(), cold.world.state_hash()) << "seed " << seed << ", tick " << tick;
            slept +=
                warm.world.singleton<const PhysicsStats>().bodies - warm.world.singleton<const PhysicsStats>().awake;
        }
    }
    EXPECT_GT(slept, 15 * ticks) << "the caches had little to skip";
}

/// A row of sleeping crates that fills several chunks, each beside a static one.
class Level : public Yard {
protected:
    Level() {
        world.spawn(plane);
        for (int i = 0; i < 300; ++i) {
            crates.push_back(drop(box(), {2 * i, 0.5F, 0}));
            posts.push_back(world.spawn(box(), Position{{2 * i, 0.5F, 3}}));
        }
        run(0.7F);
    }

    std::vector<Entity> crates;
    std::vector<Entity> posts;
};

TEST_F(Level, ASleeperIsNeitherWrittenNorPaired) {
    body(crates[0]).may_sleep = false;
    app.tick();
    const Checkpoint before = world.checkpoint();
    app.tick();
    EXPECT_LT((world.query<Changed<Body, Position, Rotation, Velocity>, With<Collider>>().since(before).count()), 150);
    EXPECT_EQ(stats().pairs, 1);
    EXPECT_EQ(stats().contacts, 300);
}

TEST_F(Level, AWriteThroughAKeptReferenceIsNoticedUntilAStructuralChange) {
    Body& crate = body(crates[7]);
    vec3& post = place(posts[200]);
    vec3* from_a_query = nullptr;
    world.query<Velocity>().each([&](Velocity& velocity) { from_a_query = &velocity.value; });
    run(0.2F);
    ASSERT_EQ(stats().awake, 0);

    crate.add_impulse({0, 1, 0});
    post.z = 0.9F;
    from_a_query->y = 1;
    world.spawn();
    EXPECT_EQ(Space(world).nearest({400, 0.5F, 1.6F}).entity, posts[200]);
    app.tick();
    EXPECT_EQ(stats().awake, 3);
}

#if SHOAL_CHECKS
TEST_F(Level, AWriteThroughAReferenceThatHasEndedFailsACheck) {
    vec3& post = place(posts[5]);
    app.tick();
    world.spawn();
    app.tick();
    post.y += 1;
    EXPECT_CHECK(app.tick(), "Position of entity", "before a structural change");
}
#endif

TEST_F(Level, ASpeculationLeavesNothingInTheIndex) {
    vec3& post = place(posts[5]);
    app.tick();
    Speculation(world).run([&] {
        post.y += 50;
        world.spawn();
        EXPECT_NE(Space(world).nearest({10, 0.5F, 3}).entity, posts[5]);
    });
    EXPECT_EQ(Space(world).nearest({10, 0.5F, 3}).entity, posts[5]);
}

TEST_F(Level, AToolMayEditTheContacts) {
    detail::CowVector<detail::Contact>& sleeping = world.singleton<detail::Contacts>().sleeping;
    while (sleeping.size() > 200) sleeping.pop_back();
    std::array edited{sleeping[0], sleeping[1]};
    edited[0].generations[1] += 7;
    edited[1].key_b = UINT64_MAX;
    for (const std::size_t i : {0, 1}) sleeping.set(i, edited[i]);
    app.tick();
    EXPECT_EQ(stats().awake, 102);
    run(1);
    EXPECT_EQ(stats().awake, 0);
    EXPECT_EQ(stats().contacts, 300);
}

TEST_F(Level, ASpaceKeepsWhatItSawWhileTheIndexIsMended) {
    const Space early(world);
    Space later(world);
    for (std::size_t i = 0; i < posts.size(); ++i) {
        world.destroy(posts[i]);
        if (i % 20 != 0) continue;
        app.tick();
        later.update();
        EXPECT_NE(later.nearest({2 * i, 0.5F, 3}).entity, posts[i]);
    }
    for (std::size_t i = 0; i < posts.size(); ++i) ASSERT_EQ(early.nearest({2 * i, 0.5F, 3}).entity, posts[i]);
}

TEST_F(Level, SceneryFollowsAnyAncestorAtAnyDepth) {
    const Entity root = world.spawn(Position{});
    Entity leaf = root;
    for (int depth = 0; depth < (support::sanitized ? 500 : 50'000); ++depth) {
        const Entity child = world.spawn(Position{});
        ASSERT_TRUE(world.set_parent(leaf == root ? posts[9] : leaf, child));
        leaf = child;
    }
    ASSERT_TRUE(world.set_parent(leaf, root));
    run(0.1F);
    ASSERT_EQ(stats().awake, 0);
    place(root).z = -2.1F;
    app.tick();
    EXPECT_FALSE(body(crates[9]).asleep());
    EXPECT_EQ(stats().awake, 1);
}

TEST_F(Level, SystemsThatSearchAtOnceShareTheIndex) {
    App parallel({.threads = 4});
    World& other = parallel.add_plugin(PhysicsPlugin{}).world();
    for (int i = 0; i < 1500; ++i)
        other.spawn(sphere(), Body{.gravity = 0}, Position{{2 * i, 0, 0}}, Velocity{{0, 6, 0}});
    std::array<float, 3> heights{};
    for (std::size_t i = 0; i < heights.size(); ++i) {
        parallel.add_system(detail::concat({"look", i}), [&heights, i](const Space& space) {
            heights[i] = space.cast_ray({{20 * i, 9, 0}, {0, -1, 0}}).point.y;
        });
    }
    for (int tick = 1; tick <= 10; ++tick) {
        parallel.tick();
        for (const float height : heights) ASSERT_NEAR(height, 0.5 + 0.1 * tick, 1e-4);
    }
}

TEST_F(Level, ASaveOfSleepersGoesOnAsTheOriginalDoes) {
    const support::TempFolder folder;
    ASSERT_TRUE(save_world(world, folder.path("level.save")));
    App loaded({.threads = 2});
    loaded.add_plugin(PhysicsPlugin{});
    ASSERT_TRUE(load_world(loaded.world(), folder.path("level.save")));
    for (App* each : {&app, &loaded}) {
        each->world().spawn(sphere(), Body{.mass = 20}, Position{{-3, 0.5F, 0}}, Velocity{{15, 0, 0}});
        for (int tick = 0; tick < 40; ++tick) each->tick();
    }
    EXPECT_GT(stats().awake, 2);
    EXPECT_EQ(loaded.world().state_hash(), world.state_hash());
}

}  // namespace
