#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "hexworld/edit_plan.hpp"
#include "hexworld/lands.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace lands;

/// A hexworld_editor, from its start to its death.
class Victim {
public:
    explicit Victim(std::string path) {
        int ends[2];
        SHOAL_REQUIRE(pipe(ends) == 0, "no pipe");
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        std::string program = EDITOR;
        char* const arguments[] = {program.data(), path.data(), nullptr};
        SHOAL_REQUIRE(posix_spawn(&id_, EDITOR, &actions, nullptr, arguments, environ) == 0, "cannot start ", EDITOR);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        out_ = fdopen(ends[0], "r");
    }
    Victim(const Victim&) = delete;
    Victim& operator=(const Victim&) = delete;
    ~Victim() { std::fclose(out_); }

    /// Waits for the editor's next report of saved edits.
    bool listen() {
        char line[32];
        if (!std::fgets(line, sizeof line, out_)) return false;
        reported = std::strtoull(line, nullptr, 10);
        return true;
    }

    /// Kills the editor, and returns whether it lived until then.
    bool kill() {
        ::kill(id_, SIGKILL);
        int status = 0;
        waitpid(id_, &status, 0);
        while (listen()) {
        }
        return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    }

    std::uint64_t reported = 0;

private:
    pid_t id_ = 0;
    std::FILE* out_ = nullptr;
};

TEST(Kills, EachLeavesAWholeWorldWithEveryEditThatWasReportedSaved) {
    const support::TempFolder folder;
    JobSystem jobs({.threads = 1});
    Random random(12);
    int with_saves = 0;
    for (int life = 0; life < (support::sanitized ? 2 : 20); ++life) {
        // Every tenth kill meets a new file, which may be half made.
        const std::string path = folder.path(std::to_string(life));
        HexWorld expected = *HexWorld::open(jobs, edit_plan::options(""));
        std::uint64_t done = 0;
        for (int round = 0; round < 10; ++round) {
            Victim victim(path);
            for (std::uint32_t reports = round == 0 ? 1 : 1 + random.below(4); reports > 0; --reports) victim.listen();
            std::this_thread::sleep_for(std::chrono::microseconds(random.below(6000)));
            ASSERT_TRUE(victim.kill());
            with_saves += victim.reported > done ? 1 : 0;

            const Result<HexWorld> left = HexWorld::open(jobs, edit_plan::options(path));
            ASSERT_TRUE(left) << left.error().message;
            ASSERT_GE(edit_plan::done(*left), std::max(victim.reported, done));
            for (; done < edit_plan::done(*left); ++done)
                expected.set(edit_plan::edit(done).first, edit_plan::edit(done).second);
            ASSERT_EQ(left->fingerprint(), expected.fingerprint());
            // What was not saved must be missing, too.
            for (std::uint64_t number = 0; number < done + 200; ++number) {
                const ivec3 cell = edit_plan::edit(number).first;
                ASSERT_EQ(left->block(cell), expected.block(cell)) << number;
            }
            ASSERT_TRUE(left->file_stats().damage.empty());
        }
    }
    EXPECT_GT(with_saves, support::sanitized ? 5 : 100);
}

TEST(Kills, ASecondWriterInAnotherProgramIsRefusedUntilTheFirstIsGone) {
    const support::TempFolder folder;
    JobSystem jobs({.threads = 1});
    Victim first(folder.path("world"));
    EXPECT_TRUE(first.listen() && first.listen());
    EXPECT_ERROR(HexWorld::open(jobs, {.path = folder.path("world")}), "open already");
    EXPECT_TRUE(first.listen());
    EXPECT_TRUE(first.kill());
    EXPECT_TRUE(HexWorld::open(jobs, {.path = folder.path("world")}));
}

TEST(Kills, AWriterThatCopiesItsFileStillHasItAlone) {
    const support::TempFolder folder;
    JobSystem jobs({.threads = 1});
    const HexWorld first = *HexWorld::open(jobs, edit_plan::options(folder.path("world")));
    std::filesystem::copy_file(folder.path("world"), folder.path("backup"));
    Victim second(folder.path("world"));
    EXPECT_FALSE(second.listen() && second.listen());
    second.kill();
}

}  // namespace
