#include <shoal/core/read_log.hpp>

#include <csignal>
#include <filesystem>

#include "support/checks.hpp"
#include "support/temp_folder.hpp"

#ifdef __unix__
#include <sys/resource.h>
#endif

namespace {

using namespace shoal;

TEST(Check, BuildsItsMessageFromTextsAndNumbers) {
    EXPECT_CHECK(SHOAL_REQUIRE(false, "{} %s ", -3, " ", 7U, " ", 0.1F, " ", 1e6, " ", 1e30),
                 "{} %s -3 7 0.1 1000000 1e+30");
}

TEST(Check, EvaluatesItsMessageOnlyOnFailure) {
    int evaluated = 0;
    SHOAL_REQUIRE(evaluated == 0, ++evaluated);
    EXPECT_EQ(evaluated, 0);
}

TEST(CheckDeathTest, PrintsAndAbortsByDefault) {
    const auto fail = [] {
        set_check_handler(nullptr);
        SHOAL_REQUIRE(false, "the cause");
    };
    EXPECT_DEATH(fail(), "check failed: the cause");
}

TEST(Result, HoldsAValueOrAnError) {
    const Result<int> good = 3;
    const Result<int> bad = Error{"no luck"};
    EXPECT_EQ(*good, 3);
    EXPECT_ERROR(bad, "no luck");
    EXPECT_CHECK((void)*bad, "no luck");
    EXPECT_CHECK((void)good.error(), "no error");
}

TEST(Status, RequireFailsACheckWithTheError) {
    Status().require();
    EXPECT_CHECK(Status(Error{"no such key"}).require(), "no such key");
}

TEST(UnknownName, SuggestsTheNearest) {
    const std::string_view known[] = {"boids.count", "boids.wall_scale", "boids.wall_weight", "app.tick_rate"};
    const auto message = [&](std::string_view name) { return unknown_name("setting", name, known).message; };
    EXPECT_EQ(message("boid.count"), "unknown setting 'boid.count'; did you mean 'boids.count'?");
    EXPECT_TRUE(support::mentions(message("WALL-SCALE"), {"'boids.wall_scale'"}));
    EXPECT_TRUE(support::mentions(message("count"), {"'boids.count'"}));
    EXPECT_LT(message(std::string(1'000'000, 'x')).size(), 200U);
    EXPECT_EQ(unknown_name("flag", "x", {}).message, "unknown flag 'x'");
}

Status write_file(const std::string& path, std::string_view bytes) {
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();
    file->write(bytes);
    return std::move(*file).commit();
}

TEST(OutputFile, ReplacesAFileOnlyOnCommit) {
    const support::TempFolder folder;
    folder.write("魚.txt", "old");
    OutputFile::create(folder.path("魚.txt"))->write("abandoned");
    EXPECT_EQ(folder.read("魚.txt"), "old");
    EXPECT_TRUE(write_file(folder.path("魚.txt"), "new"));
    EXPECT_EQ(folder.read("魚.txt"), "new");
    EXPECT_EQ(folder.file_count(), 1);
}

#ifdef __unix__
TEST(OutputFile, WritesThroughALink) {
    const support::TempFolder folder;
    folder.write("real", "old");
    std::filesystem::create_symlink("real", folder.path("link"));
    EXPECT_TRUE(write_file(folder.path("link"), "new"));
    EXPECT_EQ(folder.read("real"), "new");
}
#endif

TEST(OutputFile, NamesThePathAndTheCause) {
    const support::TempFolder folder;
    EXPECT_ERROR(write_file(folder.path("missing/file"), ""), "missing/file", "No such file");
    EXPECT_ERROR(write_file(folder.path(), ""), folder.path(), "Is a directory");
    EXPECT_ERROR(write_file("", ""), "empty name");
}

#ifdef __unix__
TEST(OutputFile, KeepsTheOldFileWhenThereIsNoRoom) {
    const support::TempFolder folder;
    folder.write("file", "old");
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit small{1000, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const Status written = write_file(folder.path("file"), std::string(100'000, 'x'));
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_ERROR(written, "too large");
    EXPECT_EQ(folder.read("file"), "old");
    EXPECT_EQ(folder.file_count(), 1);
}
#endif

TEST(ReadLog, ListsAbsolutePathsUntilTheLastLogEnds) {
    shoal::ReadLog::note("too early");
    {
        const shoal::ReadLog outer;
        {
            const shoal::ReadLog inner;
            shoal::ReadLog::note("level.toml");
        }
        EXPECT_EQ(shoal::ReadLog::paths(), std::set{(std::filesystem::current_path() / "level.toml").string()});
    }
    EXPECT_TRUE(shoal::ReadLog::paths().empty());
}

}  // namespace
