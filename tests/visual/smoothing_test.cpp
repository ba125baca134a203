#include <shoal/ecs/untyped.hpp>

#include "visual/mispredicted_crowd.hpp"

namespace {

using namespace shoal;

/// The plain reference: a copy of every entity, with a visual error as an offset and an angle about y.
class ReferenceSmoothing {
public:
    struct Pose {
        vec3 place{0};
        float yaw = 0;
    };

    struct Known {
        Pose pose;
        Look look;
        std::size_t types = 0;
        bool enabled = true;
        std::uint64_t born = 0;
        Pose error = {};
        int ticks_left = 0;
        /// What the last picture with ticks glides from.
        std::optional<Pose> older = {};
        bool jumps = true;

        Pose smoothed() const { return {pose.place + error.place, pose.yaw + error.yaw}; }
    };

    void after_rollback(const World& world, std::uint64_t restored_tick) {
        read(world, [&](Known& known, const Known& fresh) {
            const vec3 shift = known.pose.place - fresh.pose.place;
            const bool is_alike = known.look == fresh.look && known.types == fresh.types && glm::length(shift) <= 4;
            if (known.born > restored_tick && !is_alike) return void(known = fresh);
            if (shift == vec3(0) && known.pose.yaw == fresh.pose.yaw) return;
            known.error = {known.error.place + shift, known.error.yaw + known.pose.yaw - fresh.pose.yaw};
            known.ticks_left = 6;
            ++corrections;
            if (glm::length(known.error.place) <= std::min(4.0F, fresh.look.max_glide)) return;
            known.error = {};
            known.jumps = true;
            ++snaps;
        });
    }

    void after_frame(const World& world, int ticks) {
        ticks_ = ticks > 0 ? static_cast<float>(ticks) : ticks_;
        read(world, [&](Known& known, const Known& /*fresh*/) {
            if (ticks == 0) return;
            known.older = known.smoothed();
            const float kept =
                known.ticks_left > ticks ? 1 - static_cast<float>(ticks) / static_cast<float>(known.ticks_left) : 0;
            known.error = {known.error.place * kept, known.error.yaw * kept};
            known.ticks_left -= ticks;
        });
        for (auto& [entity, known] : all) {
            if (std::exchange(known.jumps, false)) known.older.reset();
        }
    }

    mat4x3 shown(const Known& known, float lag) const {
        const Pose newer = known.smoothed();
        const bool glides =
            known.older && glm::distance(known.older->place, newer.place) <= known.look.max_glide * ticks_;
        const Pose older = glides ? *known.older : newer;
        const quat turn = math::angle_axis(glm::mix(newer.yaw, older.yaw, lag / ticks_), {0, 1, 0});
        return LocalToWorld::from(glm::mix(newer.place, older.place, lag / ticks_), turn, vec3(2)).value;
    }

    std::map<Entity, Known> all;
    int corrections = 0;
    int snaps = 0;

private:
    void read(const World& world, FunctionRef<void(Known&, const Known&)> compare) {
        std::erase_if(all, [&](const auto& each) { return !world.alive(each.first); });
        world.query<const Look, const LocalToWorld, Including<Disabled>>().each(
            [&](Entity entity, const Look& look, const LocalToWorld& matrix) {
                const Known fresh{.pose = {matrix.value[3], std::atan2(matrix.value[2].x, matrix.value[2].z)},
                                  .look = look,
                                  .types = (world.has<Tint>(entity) ? 1U : 0U) +
                                           (world.has<plain::MispredictedCrowd::Resting>(entity) ? 2U : 0U),
                                  .enabled = world.enabled(entity),
                                  .born = world.singleton<Time>().tick};
                const auto [found, is_new] = all.emplace(entity, fresh);
                if (is_new) return;
                Known& known = found->second;
                compare(known, fresh);
                known.jumps |= known.look != look || known.enabled != fresh.enabled;
                std::tie(known.pose, known.look, known.types, known.enabled) =
                    std::tie(fresh.pose, look, fresh.types, fresh.enabled);
            });
    }

    float ticks_ = 1;
};

TEST(Smoothing, ShowsWhatThePlainReferenceWouldThroughAnyRollbacks) {
    for (const int seed : {1, 2}) {
        plain::Screen screen(seed == 1 ? 1 : 3);
        screen.device.can_map = seed == 1;
        const World& world = screen.world;
        screen.world.set_singleton(CorrectionSmoothing());
        // The larger crowd is enough for several jobs.
        plain::MispredictedCrowd crowd(screen, seed == 1 ? 900 : 3500);
        ReferenceSmoothing reference;
        shown_transform(world, world.query<const Look>().entities()[0]);
        for (int i = 0; i < 4; ++i) {
            screen.frame(1);
            reference.after_frame(world, 1);
        }
        Random random(seed);
        std::array<int, 3> corrected_frames{};
        for (int step = 0; step < 120 && !testing::Test::HasFailure(); ++step) {
            SCOPED_TRACE(step);
            // There is a rollback in most frames, sometimes two, and none for a while so that all errors end.
            const std::uint32_t rollbacks = step % 40 > 28 ? 0 : (random.below(7) + 4) / 5;
            for (std::uint32_t i = 0; i < rollbacks; ++i) {
                crowd.correct(random);
                reference.after_rollback(world, crowd.restored_tick);
            }
            screen.frame(random.uniform(0, random.below(2) == 0 ? 0.6F : 1.99F));
            const auto& frame = world.singleton<Frame>();
            reference.after_frame(world, frame.ticks);
            corrected_frames.at(frame.ticks) += rollbacks > 0 ? 1 : 0;

            EXPECT_EQ(screen.picture.size(), world.query<const Look>().count());
            for (const auto& [entity, known] : reference.all) {
                if (!known.enabled) continue;
                const mat4x3 wanted = reference.shown(known, 1 - frame.overshoot);
                const mat4x3 drawn = screen.picture.at(entity.index);
                ASSERT_LT(glm::distance(drawn[3], wanted[3]), 1e-4) << entity.index;
                ASSERT_LT(plain::gap(drawn, wanted), 0.02) << entity.index;
                ASSERT_LT(plain::gap(drawn, shown_transform(world, entity).value_or(LocalToWorld()).value), 1e-4)
                    << entity.index;
            }
        }
        EXPECT_GT(std::ranges::min(corrected_frames), 4);
        EXPECT_TRUE(reference.corrections > 20'000 && reference.snaps > 500);
    }
}

/// One entity that walks along x, a unit a tick, and is `aside` in y from the tick `swerves_at` on.
class Smoothings : public testing::Test, public plain::Screen {
protected:
    Smoothings() {
        world.set_singleton(CorrectionSmoothing());
        app.add_system("walk", [this](Query<Position, Rotation> all, const Time& time) {
            all.each([&](Position& position, Rotation& rotation) {
                position.value = {static_cast<float>(time.tick + 1), time.tick >= swerves_at ? aside : 0, 0};
                rotation.value = time.tick >= swerves_at ? turned : no_rotation;
            });
        });
    }

    Entity start(const Look& look = {}, vec3 size = vec3(1)) {
        const Entity walker =
            world.spawn(look, Position{}, Rotation{}, Scale{size}, LocalToWorld{}, plain::numbered(1));
        for (const double ticks : {1.0, 1.0, 1.0, 1.0, 1.25}) frame(ticks);
        return walker;
    }

    void swerve(float by) {
        aside = by;
        swerves_at = tick() - 2;
        roll_back(2);
    }

    std::uint64_t swerves_at = UINT64_MAX;
    float aside = 0;
    quat turned = no_rotation;
};

TEST_F(Smoothings, FadeEvenlyInATenthOfASecondAndThenCostNothing) {
    const Entity walker = start();
    EXPECT_EQ(place_of(1), vec3(4.25F, 0, 0));
    swerve(3);
    frame(0.75);
    for (int step = 0; step <= 7; ++step) {
        EXPECT_LT(glm::distance(place_of(1), vec3(5 + step, std::min(step, 6) / 2.0, 0)), 1e-4) << step;
        EXPECT_EQ(world.get<const LocalToWorld>(walker).value[3].y, 3);
        frame(1);
    }
    app.schedule().set_enabled("walk", false);
    for (int i = 0; i < 3; ++i) frame(1);
    EXPECT_EQ(list.uploaded_bytes(), 0U);
}

TEST_F(Smoothings, SnapPastEitherLimitWithNoStreak) {
    const Entity walker = start();
    swerve(4.5F);
    frame(0.25);
    EXPECT_EQ(place_of(1), vec3(5, 4.5F, 0));
    frame(1);
    swerve(-1);
    frame(1);
    EXPECT_EQ(place_of(1), vec3(7, -1, 0));
    world.add(walker, Look{.max_glide = 1.5F});
    for (int i = 0; i < 4; ++i) frame(1);
    swerve(1);
    frame(0.25);
    EXPECT_EQ(place_of(1), vec3(11, 1, 0));
}

TEST_F(Smoothings, KeepTheShapeOfWhatIsTurnedAboutAnyAxis) {
    const vec3 size(-1, 2, 3);
    const Entity walker = start({}, size);
    const vec3 axis = glm::normalize(vec3(1, 2, -1));
    turned = math::angle_axis(3, axis);
    swerve(0);
    float last_angle = 0;
    frame(0.75);
    for (int step = 0; step <= 6; ++step) {
        mat3 axes(picture.at(1));
        for (int i = 0; i < 3; ++i) axes[i] /= size[i];
        EXPECT_LT(glm::distance(axes * axis, axis), 1e-3);
        const float angle = glm::angle(glm::quat_cast(axes));
        EXPECT_NEAR(angle - std::exchange(last_angle, angle), step > 0 ? 0.5 : 0, 0.15) << step;
        frame(1);
    }
    EXPECT_LT(plain::gap(mat4x3(mat3(picture.at(1))), mat4x3(mat3(world.get<const LocalToWorld>(walker).value))), 1e-5);
}

TEST_F(Smoothings, SurviveMatricesThatAreNoNumbersOrHaveCollapsed) {
    const Entity walker = start({}, vec3(0));
    turned = math::angle_axis(1, {0, 1, 0});
    swerve(NAN);
    frame(1);
    swerve(2);
    frame(1);
    swerve(3);
    for (int i = 0; i < 2; ++i) frame(1);
    EXPECT_EQ(mat3(shown_transform(world, walker).value_or(LocalToWorld()).value), mat3(0));
    EXPECT_NEAR(place_of(1).y, 2.2, 0.1);
}

TEST_F(Smoothings, EndInAPause) {
    start();
    swerve(3);
    frame(0.25);
    app.set_paused(true);
    frame(0.25);
    EXPECT_EQ(place_of(1), vec3(5, 3, 0));
}

TEST_F(Smoothings, AreOffWithoutTheirSingletonThoughGlidingGoesOn) {
    world.remove_singleton<CorrectionSmoothing>();
    start();
    swerve(3);
    frame(0.25);
    EXPECT_EQ(place_of(1), vec3(4.5F, 1.5F, 0));
    frame(1);
    EXPECT_EQ(place_of(1), vec3(5.5F, 3, 0));
}

TEST_F(Smoothings, ShowTheCamerasEntityInPlaceFromTheFirstRollbackOn) {
    const Entity walker = start();
    world.set_singleton(Camera{.follows = walker});
    frame(1);
    for (int step = 0; step < 12; ++step) {
        if (step == 4) swerve(2);
        frame(0.4);
        if (step < 2) continue;
        EXPECT_LT(plain::gap(shown_transform(world, walker).value_or(LocalToWorld()).value, picture.at(1)), 1e-5)
            << step;
    }
    world.destroy(walker);
    EXPECT_FALSE(shown_transform(world, walker));
    EXPECT_FALSE(shown_transform(world, {}));
}

TEST_F(Smoothings, WriteNothingToTheWorld) {
    const Entity walker = start();
    swerve(3);
    app.tick();
    const Checkpoint before = world.checkpoint();
    frame(0.25);
    EXPECT_LT(shown_transform(world, walker).value_or(LocalToWorld()).value[3].y, 1);
    EXPECT_TRUE((world.query<Changed<LocalToWorld, Position, Rotation>>().since(before).empty()));
    EXPECT_LE(untyped::last_structural_change(world), before);
}

TEST(Smoothing, RefusesSettingsThatMeanNothing) {
    EXPECT_TRUE(CorrectionSmoothing().shoal_validate());
    EXPECT_FALSE(CorrectionSmoothing{.seconds = NAN}.shoal_validate());
    EXPECT_FALSE(CorrectionSmoothing{.max_distance = -1}.shoal_validate());
}

}  // namespace
