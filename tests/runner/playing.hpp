#pragma once

#include <shoal/runner.hpp>

#include <gtest/gtest.h>

namespace playing {

struct Outcome {
    int status = 0;
    /// Empty if there was no summary.
    std::string hash;
    std::string errors;
};

/// Runs a game with no window.
inline Outcome play(const shoal::Game& game, std::vector<std::string> words) {
    words.insert(words.begin(), {"game", "--headless", "--json", "--threads", "1"});
    std::vector<const char*> argv;
    for (const std::string& word : words) argv.push_back(word.c_str());
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int status = shoal::run_game(static_cast<int>(argv.size()), argv.data(), game);
    const std::string summary = testing::internal::GetCapturedStdout();
    const std::size_t at = summary.find("state_hash");
    return {status, at == std::string::npos ? "" : summary.substr(at, 32), testing::internal::GetCapturedStderr()};
}

}  // namespace playing
