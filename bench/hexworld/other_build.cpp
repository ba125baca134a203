#include "other_build.hpp"

#include <signal.h>  // NOLINT(modernize-deprecated-headers): it declares POSIX's kill.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <sstream>

namespace {

/// Reads the table of `time_agents` up to the row for this many worlds, and returns that row's last figure.
std::optional<double> read_rate(int table, std::size_t worlds) {
    std::string line;
    for (char next = 0; read(table, &next, 1) == 1;) {
        line += next;
        if (next != '\n') continue;
        std::size_t row = 0;
        double one_chunk = 0;
        double four_chunks = 0;
        if (std::istringstream(line) >> row >> one_chunk >> four_chunks && row == worlds) return four_chunks;
        line.clear();
    }
    return std::nullopt;
}

}  // namespace

shoal::Result<double> steps_a_second_of(const std::string& program, std::size_t worlds) {
    int ends[2];
    if (pipe(ends) != 0) return shoal::Error{"no pipe could be made"};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    // Without stdbuf the rows would all come through the pipe at the program's end.
    std::array<std::string, 4> words{"stdbuf", "-oL", program, "agents"};
    char* const arguments[] = {words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
    pid_t child = 0;
    const bool has_started = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    const std::optional<double> rate = read_rate(ends[0], worlds);
    close(ends[0]);
    if (!has_started) return shoal::Error{"stdbuf, of GNU coreutils, could not be started"};
    // The later rows take twice as long as all before them, in which time the machine's speed may change.
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    if (!rate)
        return shoal::Error{"'" + program + " agents' has printed no row for " + std::to_string(worlds) + " worlds"};
    return *rate;
}
