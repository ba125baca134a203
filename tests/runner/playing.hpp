#pragma once

#include <shoal/runner.hpp>

#include <gtest/gtest.h>

namespace playing {

struct Outcome {
    int status = 0;
    /// Empty if there was no summary.
    std::string hash;
    std::string errors;
    /// All of standard output.
    std::string output;
};

/// Calls `main(argc, argv)` with the program's name and `words`, and captures what it prints.
inline Outcome capture(std::vector<std::string> words, shoal::FunctionRef<int(int, const char* const*)> main) {
    words.insert(words.begin(), "game");
    std::vector<const char*> argv;
    for (const std::string& word : words) argv.push_back(word.c_str());
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status = main(static_cast<int>(argv.size()), argv.data());
    const std::string output = testing::internal::GetCapturedStdout();
    const std::size_t at = output.find("state_hash");
    return {status, at == std::string::npos ? "" : output.substr(at, 32), testing::internal::GetCapturedStderr(),
            output};
}

/// Calls `run_game` with exactly these arguments.
inline Outcome run(const shoal::Game& game, std::vector<std::string> words) {
    return capture(std::move(words),
                   [&](int argc, const char* const* argv) { return shoal::run_game(argc, argv, game); });
}

/// Runs a game with no window.
inline Outcome play(const shoal::Game& game, std::vector<std::string> words) {
    words.insert(words.begin(), {"--headless", "--json", "--threads", "1"});
    return run(game, std::move(words));
}

}  // namespace playing
