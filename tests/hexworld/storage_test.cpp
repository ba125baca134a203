#include <shoal/jobs/timeline.hpp>

#include <sys/resource.h>
#include <zstd.h>

#include <csignal>

#include "hexworld/lands.hpp"
#include "hexworld/storage/chunk_codec.hpp"
#include "hexworld/storage/database.hpp"
#include "support/temp_folder.hpp"
#include "support/waiting.hpp"

namespace {

using namespace lands;
using detail::hex::Database;

/// While it lasts, no file can grow past a size, as on a full disk.
class FullDisk {
public:
    explicit FullDisk(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &usual_);
        const rlimit tight{bytes, usual_.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &tight);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &usual_); }

private:
    rlimit usual_{};
};

class Stored : public testing::Test {
protected:
    Result<HexWorld> open() { return HexWorld::open(jobs, options); }
    void sql(const char* statement) { ASSERT_TRUE(Database::open(options.path, true)->run(statement)); }
    std::int64_t integer(const char* query) { return *Database::open(options.path, false)->integer(query); }

    void expect_refusal(std::initializer_list<std::string_view> phrases) {
        const std::string before = folder.read("world");
        EXPECT_TRUE(support::is_error(open(), phrases));
        EXPECT_TRUE(folder.read("world") == before);
    }

    support::TempFolder folder;
    JobSystem jobs{{.threads = 2}};
    HexWorldOptions options{.path = folder.path("world"), .generator = flat()};
};

TEST_F(Stored, OneFileKeepsEditsNotesSeedAndSizeAndOnlyChangedChunks) {
    const std::string awkward("'); DROP TABLE notes; --\0\xff", 26);
    options = {.path = folder.path("world"), .seed = ~0ULL, .grid = {{7, 3}}};
    std::uint64_t hash = 0;
    {
        HexWorld world = *open();
        catch_up(world, at_chunk({0, 0}, 2));
        world.set({-1, 200, -1}, brick);
        world.set_note(awkward, awkward);
        hash = hash_of(world, {5, 2}, {2, 1}) + world.fingerprint();
    }
    EXPECT_EQ(folder.file_count(), 1);
    EXPECT_EQ(check_world_file(options.path)->chunks, 1);

    options = {.path = folder.path("world"), .seed = 1};
    const HexWorld world = *open();
    EXPECT_EQ(world.seed(), ~0ULL);
    EXPECT_EQ(world.grid().chunks, ivec2(7, 3));
    EXPECT_EQ(hash_of(world, {5, 2}, {2, 1}) + world.fingerprint(), hash);
    EXPECT_EQ(world.note(awkward), awkward);
}

TEST_F(Stored, TheFrozenFileOfVersionOneOpensWhole) {
    std::filesystem::copy_file(SAMPLES "version1.world", options.path);
    options = {.path = options.path};
    const BlockKind copper = *options.kinds.add({.name = "copper"});
    const HexWorld world = *open();
    EXPECT_EQ(world.seed(), 3);
    EXPECT_EQ(world.block({-1, 255, -1}), Block::of(copper).with_pressure(9).with_celsius(-3.5F).with_amount(77));
    EXPECT_EQ(world.note("greeting"), "hello");
    EXPECT_EQ(hash_of(world, {-1, -1}, {2, 2}), 1665601082108709943U);
    EXPECT_EQ(world.fingerprint(), 3662914091667803657U);
    EXPECT_TRUE(world.file_stats().damage.empty());
}

TEST_F(Stored, SavesByItselfOffTheMainThread) {
    options.save_seconds = 0.01;
    HexWorld world = *open();
    std::atomic<int> in_background = 0;
    const auto listener = jobs.timeline().listen([&](const Span& span) {
        if (span.name == "hexworld.save" && span.thread_name.starts_with("background")) ++in_background;
    });
    world.set({0, 0, 0}, brick);
    world.set({99, 0, 0}, brick);
    EXPECT_EQ(world.file_stats().saved, 0);
    EXPECT_TRUE(support::eventually([&] {
        world.stream({});
        return world.file_stats().saved == 2;
    }));
    jobs.timeline().stop(listener);
    EXPECT_EQ(in_background, 1);
}

TEST_F(Stored, AnOldWorldIsMadeByTheGeneratorsOldVersion) {
    options.generator.fill = [](NewChunk& chunk) { chunk.fill_layers(0, 10 * chunk.version(), stone); };
    options.generator.version = 2;
    ASSERT_TRUE(open());
    options.generator.version = 3;
    EXPECT_EQ(surface_layer(*open(), {}), 20);
    options.generator.version = 1;
    expect_refusal({"version 2 of 'flat'", "up to 1"});
    options.generator = Generator::landscape();
    expect_refusal({"'flat', not 'landscape'"});
}

TEST_F(Stored, KindsMayBeAddedButNotMovedOrLost) {
    const auto use = [&](std::initializer_list<const char*> names) {
        options.kinds = {};
        for (const char* name : names) ASSERT_TRUE(options.kinds.add({.name = name}));
    };
    use({"tin"});
    ASSERT_TRUE(open());
    use({"tin", "lead", "zinc"});
    open()->set({0, 0, 0}, brick);
    use({"tin", "lead"});  // No block is of lead or zinc yet, so the file can do without both.
    open()->set({0, 0, 0}, brick.with_constituent(*options.kinds.find("lead")));
    use({"lead", "tin"});
    expect_refusal({"'tin' where this program has 'lead'"});
    use({"tin"});
    expect_refusal({"'lead', which is not added"});
}

TEST_F(Stored, OtherFilesAreRefusedAndLeftAlone) {
    for (const char* text : {"Dear diary, this is no database.", "x"}) {
        folder.write("world", text);
        expect_refusal({options.path, "not a block world"});
    }
    folder.write("world", "");
    sql("CREATE TABLE recipes (name)");
    expect_refusal({"not a block world"});

    folder.write("world", "");
    ASSERT_TRUE(open());
    sql("UPDATE world SET chunks_x = 4294967297");
    expect_refusal({"'world' is damaged"});
    sql("UPDATE world SET chunks_x = 256, seed = 1");
    expect_refusal({"'world' or 'chunks' is damaged"});
    sql("PRAGMA user_version = 2");
    expect_refusal({"format version 2"});
    std::filesystem::resize_file(options.path, 5000);
    expect_refusal({"damaged"});

    EXPECT_ERROR(HexWorld::open(jobs, {.path = folder.path()}), "not a plain file");
    EXPECT_ERROR(HexWorld::open(jobs, {.path = folder.path("no/world")}), "No such file");
    EXPECT_ERROR(HexWorld::open(jobs, {.path = folder.path("none"), .read_only = true}), "No such file");
    EXPECT_EQ(folder.file_count(), 1);
}

TEST_F(Stored, ASecondWriterIsRefusedAndAReaderWritesNothing) {
    {
        HexWorld first = *open();
        EXPECT_ERROR(open(), "open already");
        first.set({0, 0, 0}, brick);
        EXPECT_TRUE(first.save());
    }
    const std::string before = folder.read("world");
    {
        HexWorld reader = *HexWorld::open(jobs, {.path = options.path, .read_only = true, .generator = flat()});
        reader.set({1, 0, 0}, brick);
        EXPECT_TRUE(reader.save());
        for (int frame = 0; frame < 120; ++frame) reader.stream({});
        EXPECT_EQ(reader.stats().chunks, 0);
        EXPECT_TRUE(reader.block({0, 0, 0}) == brick && reader.block({1, 0, 0}) == brick);
        EXPECT_EQ(reader.file_stats().saved, 0);
        EXPECT_TRUE(check_world_file(options.path));
        EXPECT_ERROR(open(), "open already");
    }
    EXPECT_TRUE(folder.read("world") == before);
}

TEST_F(Stored, OnAFullDiskChangesStayInMemoryUntilThereIsRoom) {
    options.save_seconds = 0;
    Random random(5);
    std::uint64_t hash = 0;
    {
        HexWorld world = *open();
        for (const rlim_t room : {100, 40'000}) {
            const FullDisk full(room);
            for (int i = 0; i < 20'000; ++i)
                world.set(any_cell(random, {{2, 2}}), Block{static_cast<std::uint32_t>(random.bits())}.with_kind({}));
            world.set_note("kept", "too");
            ASSERT_TRUE(support::eventually([&] {
                world.stream({});
                return !world.file_stats().problem.empty();
            }));
            for (int frame = 0; frame < 200; ++frame) world.stream({});
            EXPECT_ERROR(world.save(), "cannot save the world", options.path);
            EXPECT_EQ(world.file_stats().saved, 0);
            EXPECT_EQ(world.stats().to_save, 4);
            EXPECT_ERROR(open(), "open already");
        }
        hash = hash_of(world, {0, 0}, {2, 2});
        ASSERT_TRUE(support::eventually([&] {
            world.stream({});
            return world.file_stats().saved == world.file_stats().edits;
        }));
        EXPECT_EQ(world.file_stats().problem, "");
    }
    EXPECT_EQ(hash_of(*open(), {0, 0}, {2, 2}), hash);
    EXPECT_EQ(open()->note("kept"), "too");
}

TEST_F(Stored, ADamagedChunkIsReportedAndSetAsideAndNeverOverwritten) {
    {
        HexWorld world = *open();
        for (const int x : {0, 16, 32}) world.set({x, 5, 0}, brick);
    }
    sql("UPDATE contents SET data = 'rubbish' WHERE x = 0");
    sql("UPDATE contents SET (checksum, data) = (SELECT checksum, data FROM contents WHERE x = 2) WHERE x = 1");
    EXPECT_EQ(check_world_file(options.path)->damaged, 2);
    {
        HexWorld world = *open();
        catch_up(world, at_chunk({1, 0}, 1));
        EXPECT_EQ(world.block({0, 5, 0}), stone);
        EXPECT_EQ(world.block({16, 5, 0}), stone);
        EXPECT_EQ(world.block({32, 5, 0}), brick);
        std::vector<std::string> damage = world.file_stats().damage;
        std::ranges::sort(damage);
        ASSERT_EQ(damage.size(), 2);
        EXPECT_TRUE(support::mentions(damage[0], {"chunk 0, 0", options.path, "checksum"}));
        world.set({1, 5, 0}, brick);
    }
    EXPECT_EQ(integer("SELECT count(*) FROM damaged JOIN contents ON content = id WHERE data = 'rubbish'"), 1);
    const WorldFileInfo info = *check_world_file(options.path);
    EXPECT_EQ(std::tuple(info.chunks, info.damaged, info.set_aside), std::tuple(2, 0, 2));
    EXPECT_EQ(open()->block({1, 5, 0}), brick);

    HexWorld alike = *HexWorld::open(jobs, {.generator = flat()});
    for (const int x : {1, 32}) alike.set({x, 5, 0}, brick);
    EXPECT_EQ(open()->fingerprint(), alike.fingerprint());
}

TEST_F(Stored, AChunkOnPagesThatCannotBeReadStopsNoSave) {
    {
        HexWorld world = *open();
        Random random(7);
        for (int i = 0; i < 20'000; ++i) world.set(any_cell(random, {{1, 1}}), brick.with_amount(i % 256));
    }
    // This page is in the middle of the chunk's chain, and the zeros end that early.
    std::string bytes = folder.read("world");
    folder.write("world", bytes.replace(bytes.size() - 2 * std::size_t{4096}, 4096, 4096, '\0'));
    {
        HexWorld world = *open();
        world.set({0, 99, 0}, stone);
        EXPECT_TRUE(support::mentions(world.file_stats().damage.at(0), {"the file is damaged"}));
        EXPECT_TRUE(world.save());
    }
    EXPECT_EQ(open()->block({0, 99, 0}), stone);
    EXPECT_EQ(integer("SELECT count(*) FROM contents"), 2);
}

TEST_F(Stored, NothingCountsAsSavedToAFileThatHasBeenMovedOrReplaced) {
    HexWorld world = *open();
    world.set({0, 0, 0}, brick);
    ASSERT_TRUE(world.save());
    world.set({1, 0, 0}, brick);
    std::filesystem::rename(options.path, folder.path("moved"));
    EXPECT_ERROR(world.save(), "moved, deleted or replaced");
    std::filesystem::copy_file(folder.path("moved"), options.path);
    EXPECT_ERROR(world.save(), "moved, deleted or replaced");
    EXPECT_EQ(world.file_stats().saved, 1);
    std::filesystem::rename(folder.path("moved"), options.path);
    EXPECT_TRUE(world.save());
    EXPECT_EQ(world.file_stats().saved, 2);
}

TEST_F(Stored, AGeneratorThatFailsHalfWayLeavesNoHalfMadeChunk) {
    options.generator.fill = [](NewChunk& chunk) {
        chunk.fill_layers(0, 8, brick);
        throw std::range_error("");
    };
    EXPECT_THROW(open()->set({0, 0, 0}, stone), std::range_error);
    EXPECT_EQ(check_world_file(options.path)->chunks, 0);
}

TEST_F(Stored, NoDamageToTheFileChangesABlockUnreported) {
    {
        HexWorld world = *open();
        for (int x = 0; x < 64; ++x) world.set({x, 5, 0}, brick);
    }
    const std::string whole = folder.read("world");
    std::vector<std::size_t> used;
    for (std::size_t at = 0; at < whole.size(); ++at) {
        if (whole[at] != 0) used.push_back(at);
    }
    Random random(6);
    int noticed = 0;
    for (int round = 0; round < 150; ++round) {
        std::string broken = whole;
        broken[used[random.below(static_cast<std::uint32_t>(used.size()))]] = static_cast<char>(random.bits());
        folder.write("world", broken);
        const Result<HexWorld> world = open();
        for (int x = 0; world && x < 64; ++x) {
            const Block found = world->block({x, 5, 0});
            ASSERT_TRUE(found == brick || (found == stone && !world->file_stats().damage.empty())) << round;
        }
        ASSERT_TRUE(!world || world->seed() == 0);
        noticed += !world || !world->file_stats().damage.empty() ? 1 : 0;
    }
    EXPECT_GT(noticed, 50);
}

TEST(Codec, RefusesWrongContentsThatHaveARightChecksum) {
    using namespace detail::hex;
    const auto unpacked = [](const std::string& plain) {
        std::string bytes(ZSTD_compressBound(plain.size()), '\0');
        bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), plain.data(), plain.size(), 1));
        return unpack({{}, bytes, checksum_of({}, bytes)});
    };
    const std::string all_uniform(80, '\0');
    EXPECT_TRUE(unpacked(all_uniform));
    EXPECT_ERROR(unpacked(""), "cut short");
    EXPECT_ERROR(unpacked(all_uniform.substr(1)), "cut short");
    EXPECT_ERROR(unpacked(all_uniform + "x"), "after its last");
    EXPECT_ERROR(unpacked(std::string(20'000, '\2')), "unknown");
    EXPECT_ERROR(unpacked(std::string(300'000, '\1')), "not a compressed chunk");
}

}  // namespace
