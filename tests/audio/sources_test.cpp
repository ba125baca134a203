#include <shoal/core/warning.hpp>
#include <shoal/ecs.hpp>
#include <shoal/ecs/event_journal.hpp>
#include <shoal/scene.hpp>
#include <shoal/transform.hpp>

#include "audio/listening.hpp"

namespace source_tests {
namespace {

using namespace listening;

struct Clang {
    bool is_high = false;
};
SHOAL_REFLECT(Clang, is_high);

class Sources : public testing::Test {
protected:
    Sources() {
        app.add_plugin(AudioPlugin{});
        speaker.add("low", sine(400, 0.5)).require();
        speaker.add("high", sine(1000, 0.5)).require();
    }

    /// Runs frames of a tenth of a second, and returns the sound of the last.
    Sound hear(int frames = 2) {
        Sound mix;
        for (int frame = 0; frame < frames; ++frame) {
            app.frame(0.1);
            mix = speaker.render(0.1);
        }
        return mix;
    }

    static double both(const Sound& mix, double hertz) {
        return std::hypot(level(mix, 0, hertz), level(mix, 1, hertz));
    }

    App app{{.threads = 1}};
    World& world = app.world();
    Speaker& speaker = world.set_singleton(Speaker::offline());
};

TEST_F(Sources, FollowTheirEntitiesAndFieldsAndLeaveTheHashAlone) {
    const Entity ears = world.spawn(Position{{50, 0, 0}}, LocalToWorld{});
    world.singleton<SoundListeners>().entities = {Entity(), ears};
    const Entity bee = world.spawn(SoundSource{"low"}, Position{{44, 0, 0}}, LocalToWorld{});
    EXPECT_NEAR(level(hear(), 0, 400), 0.25, 0.002);
    world.get<Position>(bee).value.x = 53;
    const std::uint64_t hash = world.state_hash();
    world.get<SoundSource>(bee) = {.sound = "low", .volume = 0.5F, .speed = 2};
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_NEAR(level(hear(), 1, 800), 0.25, 0.002);
    world.get<SoundSource>(bee) = {.sound = "high", .is_spatial = false};
    EXPECT_NEAR(level(hear(), 0, 1000), 0.354, 0.002);
    world.set_enabled(bee, false);
    hear();
    EXPECT_EQ(speaker.playing(), 0U);
}

TEST_F(Sources, OfTenThousandThoseThatAPlainSortWouldChooseAreHeard) {
    constexpr int tones = 200;
    for (int tone = 0; tone < tones; ++tone) ASSERT_TRUE(speaker.add(std::to_string(tone), sine(100 + 10 * tone, 0.1)));
    Random random(4);
    std::vector<std::tuple<int, double, int>> ranked;
    for (int i = 0; i < 10'000; ++i) {
        // Only every fiftieth has a tone of its own, and the others are quiet enough never to be chosen.
        const bool has_tone = i % 50 == 0;
        const SoundSource source{.sound = has_tone ? std::to_string(i / 50) : "low",
                                 .volume = has_tone ? random.uniform(0.5F, 1) : 0.001F,
                                 .min_distance = 1,
                                 .max_distance = 1e4F,
                                 .priority = i % 2000 == 0 ? 1 : 0};
        const float distance = random.uniform(10, 90);
        world.spawn(source, LocalToWorld::from(random.direction() * distance));
        if (has_tone) ranked.emplace_back(source.priority, 0.5 * source.volume / distance, i / 50);
    }
    std::ranges::sort(ranked, std::greater());
    const Sound mix = hear();
    EXPECT_EQ(speaker.playing(), SoundSource::max_heard);
    for (std::size_t place = 0; const auto& [priority, loudness, tone] : ranked)
        EXPECT_NEAR(both(mix, 100 + 10 * tone), place++ < SoundSource::max_heard ? loudness : 0, 1e-4) << tone;
}

TEST_F(Sources, AOneShotPlaysAgainAfterAPoolButNotAfterARollback) {
    const Entity shot = world.spawn(SoundSource{.sound = "low", .loop = false}, LocalToWorld{});
    Snapshot before;
    ASSERT_TRUE(before.capture(world));
    EXPECT_NEAR(both(hear(5), 400), 0.5, 0.002);
    EXPECT_EQ(both(hear(1), 400), 0);
    world.destroy(shot);
    hear();
    before.restore(world);
    EXPECT_EQ(both(hear(), 400), 0);

    world.set_enabled(shot, false);
    hear(1);
    world.set_enabled(shot, true);
    EXPECT_NEAR(both(hear(1), 400), 0.5, 0.002);
    world.destroy(shot);
    const Sound fading = hear(1);
    EXPECT_GT(level(fading, 0, 400, 0, 0.02), 0.3);
    EXPECT_LT(level(fading, 0, 400, 0.085), 1e-4);
}

TEST_F(Sources, AOneShotWaitsWhileItsBusIsPaused) {
    world.spawn(SoundSource{.sound = "low", .loop = false}, LocalToWorld{});
    hear(1);
    speaker.set_bus_paused("effects", true);
    hear(40);
    speaker.set_bus_paused("effects", false);
    EXPECT_NEAR(both(hear(2), 400), 0.5, 0.002);
}

TEST_F(Sources, TheSoundOfAnEventPlaysOnceAndFadesIfThatIsCancelled) {
    app.add_system("clang",
                   [](EventReader<EventUpdate<Clang>>& clangs, Speaker& out) {
                       for (const auto& update : clangs.read()) out.play(update, update.event.is_high ? "high" : "low");
                   })
        .in(groups::presentation);
    app.present();
    EventJournal journal(world);
    const auto simulate = [&](std::initializer_list<Clang> clangs, std::uint64_t confirmed) {
        journal.take_back(0);
        journal.begin_tick(0);
        for (const Clang clang : clangs) send_event(world, clang);
        journal.end_tick();
        journal.publish(10, confirmed);
        app.present();
        return speaker.render(0.1);
    };
    EXPECT_NEAR(both(simulate({{false}, {true}}, 0), 1000), 0.5, 0.002);
    EXPECT_NEAR(both(simulate({{false}, {true}}, 0), 1000), 0.5, 0.002);
    const Sound mix = simulate({{false}}, 10);
    EXPECT_NEAR(both(mix, 400), 0.5, 0.002);
    EXPECT_GT(level(mix, 0, 1000, 0, 0.02), 0.3);
    EXPECT_EQ(speaker.playing(), 1U);
}

TEST_F(Sources, AWrongOneIsSilentWithOneWarning) {
    static std::vector<std::string> warnings;
    const WarningHandler before = set_warning_handler([](std::string_view message) { warnings.emplace_back(message); });
    world.spawn(SoundSource{"lwo"}, LocalToWorld{});
    world.spawn(SoundSource{.sound = "low", .speed = 0, .loop = false}, LocalToWorld{});
    world.spawn(SoundSource{"low"}, LocalToWorld::from(vec3(NAN)));
    hear(3);
    set_warning_handler(before);
    EXPECT_EQ(speaker.playing(), 0U);
    ASSERT_EQ(warnings.size(), 2U);
    EXPECT_TRUE(support::mentions(warnings[0] + warnings[1], {"no sound 'lwo'", "speed"}));
}

TEST_F(Sources, ScenesNameFilesAndSavesKeepTheSources) {
    const support::TempFolder folder;
    const auto add = [&](const std::string& file, const std::string& text) {
        folder.write(file, text);
        return Scene::read(folder.path(file))->add_to(app);
    };
    folder.write("a/sounds/thème.ogg", bytes_of("long.ogg"));
    folder.write("a/bell.wav", bytes_of("fifth.wav"));
    folder.write("b/bell.wav", bytes_of("fifth.wav"));
    EXPECT_ERROR(add("a/a.toml", "[entities]\na.SoundSource.sound = 'bell.wav'\nb.SoundSource.sound = 'gong.wav'"),
                 "a.toml:3", "gong.wav");
    EXPECT_FALSE(speaker.seconds_of("bell.wav")) << "a scene that fails adds nothing";
    EXPECT_ERROR(add("a/a.toml", "entities.a.SoundSource = { sound = 'bell.wav', volume = -1 }"), "volume");
    ASSERT_TRUE(add("a/a.toml", R"(
        singletons.SoundListeners.entities = ["hero"]
        prefabs.bell.SoundSource.sound = "bell.wav"
        [entities]
        hero.Position = [0, 0, 9]
        radio = { SoundSource.sound = "sounds/thème.ogg", Position = [-3, 0, 9] })"));
    EXPECT_EQ(speaker.seconds_of("bell.wav"), 0.25);
    EXPECT_NEAR(level(hear(), 0, 200), 0.5, 0.02);
    EXPECT_ERROR(add("b/b.toml", "entities.c.SoundSource.sound = 'bell.wav'"), "of another scene");

    ASSERT_TRUE(save_world(world, folder.path("a.save"), "test"));
    world.query<SoundSource>().each([](SoundSource& source) { source.volume = 0; });
    EXPECT_EQ(both(hear(), 200), 0);
    ASSERT_TRUE(load_world(world, folder.path("a.save")));
    EXPECT_NEAR(both(hear(), 200), 0.5, 0.02);
}

}  // namespace
}  // namespace source_tests
