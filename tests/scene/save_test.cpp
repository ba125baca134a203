#include <shoal/container/file.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/ecs/untyped.hpp>

#include <sys/resource.h>

#include <csignal>

#include "scene/frozen.hpp"
#include "scene/saves/save_writer.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

// One program's types, and what they become in its next version.
namespace before {
struct Knight {
    std::int16_t gold = 0;
    float speed = 0;
    shoal::vec2 home{0};
    std::string motto;
    int hp = 0;
};
SHOAL_REFLECT(Knight, gold, speed, home, motto, hp);
}  // namespace before

namespace after {
struct Paladin {
    static constexpr auto shoal_kind = shoal::ComponentKind::enableable;
    int level = 7;
    int points = 0;
    shoal::vec3 home{9};
    double speed = 0;
    std::int64_t gold = 0;
};
SHOAL_REFLECT(Paladin, level, points, home, speed, gold);
struct Pauper {
    std::uint8_t gold = 0;
};
SHOAL_REFLECT(Pauper, gold);
struct Poet {
    int motto = 0;
};
SHOAL_REFLECT(Poet, motto);
}  // namespace after

namespace {

using namespace shoal;
using namespace game;

struct Secret {
    int number = 0;
};

struct Cache {
    static constexpr bool shoal_transient = true;
    int number = 0;
};
SHOAL_REFLECT(Cache);

struct Padded {
    char small = 0;
    double large = 0;
};
SHOAL_REFLECT(Padded, small, large);

class Saves : public testing::Test {
protected:
    support::TempFolder folder;
    const std::string path = folder.path("세이브 1.save");

    /// The bytes of a save of the game.
    std::string small_save() {
        App app({.threads = 1});
        build(app, 2);
        run(app, 6);
        EXPECT_TRUE(save_world(app.world(), path, "level"));
        return *read_file(path, 1 << 20);
    }

    Result<LoadReport> load_bytes(std::string_view bytes, World& world, const LoadOptions& options = {}) {
        folder.write("other", bytes);
        return load_world(world, folder.path("other"), options);
    }
};

#define ASSERT_OK(result) \
    if (const auto& outcome = (result); !outcome) FAIL() << outcome.error().message

TEST_F(Saves, RandomWorldsGoOnAsIfNothingHadHappened) {
    constexpr int seeds = 12;
    const auto name_of = [](const std::string& place, int seed) { return place + std::to_string(seed); };
    if (const char* const given = std::getenv("SHOAL_SAVES")) {
        for (int seed = 0; seed < seeds; ++seed) {
            App app({.threads = 2 + seed % 3});
            build(app, 99);
            run(app, seed);
            const Result<LoadReport> loaded = load_world(app.world(), name_of(given, seed));
            ASSERT_OK(loaded);
            EXPECT_EQ(loaded->notes, std::vector<std::string>());
            EXPECT_EQ(std::to_string(run(app, 30)), loaded->label) << seed;
        }
        return;
    }

    for (int seed = 0; seed < seeds; ++seed) {
        App straight({.threads = 1});
        App saved({.threads = 1});
        build(straight, seed);
        build(saved, seed);
        const std::uint64_t expected = run(straight, 8 * seed + 30);
        run(saved, 8 * seed);
        ASSERT_OK(save_world(saved.world(), name_of(folder.path(), seed), std::to_string(expected)));
        EXPECT_EQ(run(saved, 30), expected);
    }
    // The other half of this test runs in a new process.
    const std::string command =
        "SHOAL_SAVES='" + folder.path() + "' '" + std::filesystem::read_symlink("/proc/self/exe").string() +
        "' --gtest_brief=1 --gtest_filter=Saves.RandomWorldsGoOnAs* 2>&1 >'" + folder.path("log") + "'";
    // NOLINTNEXTLINE(bugprone-command-processor): the command is made of our own paths.
    EXPECT_EQ(std::system(command.c_str()), 0) << folder.read("log");
    EXPECT_TRUE(support::mentions(folder.read("log"), {"PASSED  ] 1 test"}));
}

TEST_F(Saves, RandomWorldsGoOnFromSnapshotsToo) {
    for (int seed = 20; seed < 26; ++seed) {
        App app({.threads = 1 + seed % 3});
        App other({.threads = 1});
        build(app, seed);
        build(other, 1);
        History history(app.world());
        std::vector<std::uint64_t> hashes;
        for (int tick = 0; tick < 70; ++tick) {
            ASSERT_OK(history.record(tick));
            hashes.push_back(app.world().state_hash());
            app.tick();
        }
        Snapshot snapshot;
        for (const int tick : {50, 0, 31, 59, 7}) {
            history.restore(tick);
            ASSERT_OK(snapshot.capture(app.world()));
            EXPECT_EQ(app.world().state_hash(), hashes[tick]);
            EXPECT_EQ(run(app, 10), hashes[tick + 10]) << seed << " " << tick;
            snapshot.restore(other.world());
            EXPECT_EQ(run(other, 10), hashes[tick + 10]) << seed << " " << tick;
        }
    }
}

TEST_F(Saves, AHistoryCountsTheMemoryThatValuesOwn) {
    World world;
    const Entity entity = world.spawn(Diary{});
    History history(world, {.max_bytes = 350'000});
    for (char letter = 0; letter < 10; ++letter) {
        world.get<Diary>(entity).volumes = {Diary{std::string(100'000, letter)}};
        ASSERT_OK(history.record(letter));
    }
    EXPECT_EQ(history.ticks().size(), 3U);
}

TEST_F(Saves, TheFrozenSaveOfVersion1GoesOnAsItDid) {
    App app({.threads = 1});
    add_systems(app);
    const Result<LoadReport> loaded = load_world(app.world(), SAMPLES "version1.save");
    ASSERT_OK(loaded);
    EXPECT_EQ(loaded->label, "game");
    EXPECT_EQ(support::plain_hash(app.world()), 0x29bf891e175e8045U);
    run(app, 20);
    EXPECT_EQ(hash_with_count(app.world(), 1164), 0x97bb98761014a7f7U);
}

TEST_F(Saves, TheFrozenSaveOfVersion2GoesOnAsItDid) {
    App app({.threads = 1});
    add_systems(app);
    ASSERT_OK(load_world(app.world(), SAMPLES "version2.save"));
    EXPECT_EQ(support::plain_hash(app.world()), 0x65b53fe533730863U);
    run(app, 20);
    EXPECT_EQ(hash_with_count(app.world(), 505), 0x7c6b0faf05196c26U);
}

TEST_F(Saves, PaddingNeverReachesTheFileAndEveryFloatKeepsItsBits) {
    const auto bytes_with = [&](int filler) {
        World world;
        Padded& value = world.get<Padded>(world.spawn(Padded{}));
        std::memset(static_cast<void*>(&value), filler, sizeof value);
        value.small = 1;
        value.large = 2;
        EXPECT_TRUE(save_world(world, path));
        return *read_file(path, 1 << 20);
    };
    EXPECT_EQ(bytes_with(0), bytes_with(0xff));

    World world;
    const std::array<std::uint32_t, 3> odd{0x7fa00001, 0x80000000, 1};
    const Entity entity = world.spawn(Position{std::bit_cast<vec3>(odd)});
    ASSERT_OK(save_world(world, path));
    World loaded;
    ASSERT_OK(load_world(loaded, path));
    EXPECT_EQ(std::bit_cast<decltype(odd)>(loaded.get<Position>(entity).value), odd);
}

TEST_F(Saves, TheirSingletonsCanBeReadBeforeTheWorldIsBuilt) {
    World world;
    world.set_singleton(Storm{3});
    world.set_singleton(Tally{4});
    ASSERT_OK(save_world(world, path));
    const Result<SaveFile> file = SaveFile::read(path);
    ASSERT_OK(file);
    const auto found = file->peek_singletons([](const TypeInfo& type) { return type == type_info<Storm>; });
    ASSERT_OK(found);
    ASSERT_EQ(found->size(), 1U);
    EXPECT_EQ(reinterpret_cast<const Storm*>(found->front().at(0))->strength, 3);

    World loaded;
    ASSERT_OK(file->load_into(loaded));
    EXPECT_EQ(loaded.state_hash(), world.state_hash());
}

TEST_F(Saves, AReferenceToTheDeadStaysDead) {
    World world;
    const Entity dead = world.spawn();
    const Entity hunter = world.spawn(Hunts{dead});
    world.destroy(dead);
    ASSERT_OK(save_world(world, path));
    World loaded;
    ASSERT_OK(load_world(loaded, path));
    EXPECT_EQ(loaded.spawn().index, dead.index);
    EXPECT_FALSE(loaded.alive(loaded.get<Hunts>(hunter).prey));
}

TEST_F(Saves, FieldsAreMatchedByName) {
    World world;
    const Entity knight = world.spawn(before::Knight{-300, 1.5F, {1, 2}, "onward", 40}, Hungry{});
    const Entity other = world.spawn(before::Knight{5});
    const Entity remains = world.spawn(Grave{});
    world.destroy(remains);
    ASSERT_OK(save_world(world, path));

    World loaded;
    const Result<LoadReport> report =
        load_world(loaded, path,
                   {.renamed = {{"Knight", "Paladin"}, {"Knight.hp", "points"}, {"Hungry", ""}, {"game::Grave", ""}}});
    ASSERT_OK(report);
    const after::Paladin& paladin = loaded.get<after::Paladin>(knight);
    EXPECT_EQ(std::tie(paladin.level, paladin.points, paladin.home, paladin.speed, paladin.gold),
              std::tuple(7, 40, vec3(1, 2, 9), 1.5, -300));
    EXPECT_EQ(loaded.get<after::Paladin>(other).gold, 5);
    EXPECT_EQ(loaded.query<const after::Paladin>().count(), 2U);
    EXPECT_EQ(loaded.entity_count(), 2U);
    EXPECT_EQ(report->notes,
              (std::vector<std::string>{"Grave is left out", "Hungry is left out",
                                        "Knight.motto is in the file but not in this program, and is left out",
                                        "Paladin.level is not in the file, and takes its default"}));

    const std::uint64_t hash = loaded.state_hash();
    EXPECT_ERROR(load_world(loaded, path, {.renamed = {{"Knight", "Pauper"}}}), "Pauper.gold is -300", "cannot hold");
    EXPECT_ERROR(load_world(loaded, path, {.renamed = {{"Knight", "Poet"}}}),
                 "Poet.motto is text in the file, but a number");
    EXPECT_ERROR(load_world(loaded, path, {.renamed = {{"Knight", "Team"}}}),
                 "Team is kept for each entity in the file, but shared");
    EXPECT_ERROR(load_world(loaded, path, {.renamed = {{"Knight", "Hungry"}}}), "twice");
    EXPECT_ERROR(load_world(loaded, path, {.renamed = {{"Knight", "Paladine"}}}), "did you mean 'Paladin'");
    EXPECT_ERROR(load_world(loaded, path, {.renamed = {{"Knight", "Paladin"}, {"Paladin.hp", "pints"}}}),
                 "Paladin.hp: unknown field 'pints'; did you mean 'points'");
    EXPECT_EQ(loaded.state_hash(), hash);
}

TEST_F(Saves, ATypeThatHasMovedIsFoundAndOneThatIsGoneIsNamed) {
    World world;
    const Entity knight = world.spawn(before::Knight{3});
    const auto load_with = [&](std::string_view old_text, std::string_view new_text) {
        std::string contents = detail::encode_world(world, "", detail::SaveScope::world);
        for (std::size_t at = 0; (at = contents.find(old_text, at)) != std::string::npos;)
            contents.replace(at, old_text.size(), new_text);
        return load_bytes(*container::pack(container::save_format, contents), world);
    };
    ASSERT_OK(load_with("before::", "former::"));
    EXPECT_EQ(world.get<before::Knight>(knight).gold, 3);
    EXPECT_ERROR(load_with("Knight", "Squire"), "before::Squire, which this program lacks");

    // shoal::Scale must not stand in for a program's own Scale that has been removed.
    world.spawn(Scale{});
    EXPECT_ERROR(load_with("\x0cshoal::Scale", "\x05Scale"), "Scale, which this program lacks");
}

TEST_F(Saves, ASingletonThatTheSaveLacksStaysOnlyIfItIsNewOrNeeded) {
    World empty;
    ASSERT_OK(save_world(empty, path));
    App app({.threads = 1});
    app.world().set_singleton(Storm{});
    app.world().set_singleton(Tally{4});
    app.world().set_singleton(Secret{5});
    app.add_system("needs", [](const Tally& /*tally*/, const Storm* /*storm*/) {});
    const Result<LoadReport> report = load_world(app.world(), path);
    ASSERT_OK(report);
    EXPECT_FALSE(app.world().has_singleton<Storm>());
    EXPECT_EQ(app.world().singleton<Tally>().heard, 4U);
    EXPECT_EQ(app.world().singleton<Secret>().number, 5);
    EXPECT_EQ(report->notes.size(), 4U);
    app.tick();
    EXPECT_EQ(app.world().singleton<Time>().tick, 1U);
}

TEST_F(Saves, WhatCannotBeSavedIsNamedAndTheOldFileStays) {
    World world;
    const Entity entity = world.spawn(Cache{1}, Health{});
    world.set_singleton(Cache{2});
    ASSERT_OK(save_world(world, path));
    const std::string good = *read_file(path, 1 << 20);

    world.add(entity, Secret{});
    world.spawn(std::string("bare"));
    world.set_singleton(7);
    const EventReader<float> reader(world);
    send_event(world, 1.0F);
    for (const Status& status : {save_world(world, path), check_saveable(world)}) {
        EXPECT_ERROR(status, "Secret has no SHOAL_REFLECT", "basic_string", "the singleton int",
                     "the unread event float", "shoal_transient");
    }
    EXPECT_EQ(*read_file(path, 1 << 20), good);

    World loaded;
    ASSERT_OK(load_world(loaded, path));
    EXPECT_TRUE(loaded.has<Health>(entity) && !loaded.has_singleton<Cache>());
}

TEST_F(Saves, ATransientComponentKeepsItsEntityInPlace) {
    World world;
    world.spawn(Health{1});
    const Entity cached = world.spawn(Health{2}, Cache{5});
    world.spawn(Health{3});
    ASSERT_OK(save_world(world, path));
    World loaded;
    ASSERT_OK(load_world(loaded, path));
    EXPECT_EQ(loaded.state_hash(), world.state_hash());
    EXPECT_EQ(loaded.get<Cache>(cached).number, 0);
}

TEST_F(Saves, WhatAnAppReliesOnStaysAndWhatItHasNoPlaceForIsNoted) {
    World world;
    Schedule schedule(world);
    schedule.add("gone", [](EventReader<Shout>& /*shouts*/) {});
    schedule.run(groups::simulation);
    send_event(world, Shout{});
    schedule.set_enabled("gone", false);
    ASSERT_OK(save_world(world, path));

    App app({.threads = 1});
    add_player(app, 1);
    app.settings().add("game.title", app.world().set_singleton(Diary{std::string(50, 'x')}).title, "");
    const Result<LoadReport> report = load_world(app.world(), path);
    ASSERT_OK(report);
    EXPECT_TRUE(app.world().has_singleton<Seed>() && app.world().has_singleton<Controls>() &&
                app.world().has_singleton<Diary>());
    std::string notes;
    for (const std::string& note : report->notes) notes += note;
    EXPECT_TRUE(
        support::mentions(notes, {"'gone' was switched off", "Shout are left out", "Diary is not in the file"}));
}

TEST_F(Saves, ManySmallArchetypesAreChargedForWhatTheyTake) {
    World world;
    for (int team = 0; team < 100; ++team) world.spawn(Team{std::to_string(team)});
    ASSERT_OK(save_world(world, path));
    EXPECT_TRUE(load_world(world, path, {.max_bytes = 4 << 20}));
    EXPECT_ERROR(load_world(world, path, {.max_bytes = 1 << 20}), "bytes in memory");
}

TEST_F(Saves, NothingIsWrittenThatCouldNotBeLoaded) {
    World world;
    const Entity entity = world.spawn(Diary{});
    Diary* innermost = &world.get<Diary>(entity);
    for (int depth = 0; depth < 200; ++depth) innermost = &innermost->volumes.emplace_back();
    EXPECT_ERROR(save_world(world, path), "Diary", "more than 256 deep");
    world.destroy(entity);

    Commands commands(world);
    const Entity hunter = world.spawn(Hunts{commands.spawn()});
    EXPECT_ERROR(save_world(world, path), "Hunts", "placeholder");
    world.add(hunter, Hunts{});
    world.set_singleton(Time{.dt = 0});
    EXPECT_ERROR(save_world(world, path), "the singleton Time is wrong: dt must be");
}

TEST_F(Saves, EveryCutAndEveryFlippedBitIsRefused) {
    const std::string good = small_save();
    const auto refusal = [](std::string_view bytes) {
        return container::unpack(bytes, &container::save_format, 1 << 20);
    };
    ASSERT_OK(refusal(good));
    for (std::size_t size = 1; size < good.size(); ++size)
        ASSERT_TRUE(support::is_error(refusal(good.substr(0, size)), {"cut short"}));
    for (std::size_t bit = 0; bit < 8 * good.size(); bit += bit < 800 ? 1 : 13) {
        std::string flipped = good;
        flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
        ASSERT_TRUE(support::is_error(refusal(flipped), {bit < 64 ? "not a Shoal save" : "checksum is wrong"})) << bit;
    }
}

TEST_F(Saves, AFileThatIsNoSaveOfOursSaysWhy) {
    const std::string good = small_save();
    World world;
    const Entity kept = world.spawn(Health{3});
    EXPECT_ERROR(load_bytes("", world), folder.path("other"), "it is empty");
    EXPECT_ERROR(load_bytes("[settings]\n", world), "not a Shoal save");
    EXPECT_ERROR(load_bytes(good + "x", world), "1 bytes follow its end");
    EXPECT_ERROR(load_bytes(*container::pack({"SAVE", "", 4}, "?"), world), "version 4, from a newer Shoal",
                 "up to version 3");
    EXPECT_ERROR(load_bytes(*container::pack({"WHAT", "", 1}, "?"), world), "only a newer Shoal");
    EXPECT_ERROR(load_bytes(*container::pack(container::replay_format, "?"), world), "it is a replay, not a save");
    EXPECT_ERROR(load_bytes(*container::pack(container::save_format, "?"), world), "malformed");
    EXPECT_ERROR(load_bytes(good, world, {.max_bytes = 100}), "larger than the limit of 100 bytes");
    EXPECT_ERROR(load_bytes(good, world, {.max_bytes = good.size()}), "unpacks to", "more than the limit");
    EXPECT_ERROR(load_bytes(good, world, {.max_bytes = 200'000}), "more than the limit of 200000 bytes in memory");
    EXPECT_ERROR(load_world(world, folder.path()), "Is a directory");
    EXPECT_ERROR(load_world(world, folder.path("absent")), "No such file");
    EXPECT_ERROR(load_world(world, "/dev/zero"), "not a Shoal save");
    EXPECT_EQ(world.get<Health>(kept).points, 3);
}

/// Write access to a component that only the world may change, for a test that corrupts it.
template <class T>
T& corruptible(const World& world, Entity entity) {
    void* const value = const_cast<void*>(untyped::get(world, entity, type_info<T>));
    return *static_cast<T*>(value);
}

TEST_F(Saves, BrokenHierarchiesAndPoolsAreKeptOut) {
    const auto refusal = [](FunctionRef<void(World&, Entity, Entity)> spoil) {
        World world;
        const Entity parent = world.spawn(Prefab{}, Pool{});
        const Entity child = world.spawn(Prefab{});
        EXPECT_TRUE(world.set_parent(child, parent));
        const Entity loan = lend(world, parent);
        EXPECT_TRUE(save_world(world, "/dev/null"));
        spoil(world, child, loan);
        return save_world(world, "/dev/null");
    };
    EXPECT_ERROR(
        refusal([](World& world, Entity child, Entity) { corruptible<Parent>(world, child).next_sibling = child; }),
        "does not belong");
    EXPECT_ERROR(refusal([](World& world, Entity, Entity loan) { corruptible<Children>(world, loan).count = 2; }),
                 "miscounts");
    EXPECT_ERROR(refusal([](World& world, Entity child, Entity) {
                     // The parent's list ends at its first child, so that the second is missing from it.
                     const Entity parent = corruptible<Parent>(world, child).entity;
                     EXPECT_TRUE(world.set_parent(world.spawn(Prefab{}), parent));
                     corruptible<Parent>(world, child).next_sibling = {};
                     corruptible<Children>(world, parent).last = child;
                     corruptible<Children>(world, parent).count = 1;
                 }),
                 "does not list them");
    EXPECT_ERROR(refusal([](World& world, Entity, Entity loan) {
                     const std::vector<const TypeInfo*> types = untyped::archetype_of(world, loan).types();
                     untyped::remove(world, loan, **std::ranges::find(types, ComponentKind::cleanup, &TypeInfo::kind));
                 }),
                 "PoolStock", "slot 0");
}

TEST_F(Saves, AFullDiskLeavesThePreviousSave) {
    const std::string good = small_save();
    App app({.threads = 1});
    build(app, 3);
    run(app, 20);

    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit tight{300, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const Status status = save_world(app.world(), path);
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_ERROR(status, "cannot write", path);
    EXPECT_EQ(*read_file(path, 1 << 20), good);
    EXPECT_EQ(folder.file_count(), 1);
    EXPECT_ERROR(save_world(app.world(), "/dev/full"), "No space left");
}

}  // namespace
