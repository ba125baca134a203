#pragma once

#include <shoal/app/settings.hpp>
#include <shoal/simd.hpp>

#include <optional>

namespace shoal::detail::runner {

/// What a run was asked to do.
struct RunOptions {
    /// The name of a sample or a game, or the path of a scene.
    std::string scene;
    bool headless = false;
    /// It has no window, and yet ticks by the real clock.
    bool is_server = false;
    bool json = false;
    bool list_settings = false;
    bool print_scene = false;
    bool debugger = false;
    std::optional<int> ticks;
    int threads = 0;
    std::optional<std::uint64_t> seed;
    SimdTarget simd;
    /// In the order given.
    std::vector<Assignment> settings;
    std::optional<std::string> screenshot;
    std::optional<std::string> dump;
    std::optional<std::string> save;
    std::optional<std::string> load;
    std::optional<std::string> record;
    std::optional<std::string> replay;
    std::optional<std::string> trace;
};

}  // namespace shoal::detail::runner
