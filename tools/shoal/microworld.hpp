#pragma once

#include "command_line.hpp"
#include "plugins.hpp"

// What the command does for the Microworld sample.
namespace tool {

shoal::Status open_microworld(shoal::App& app, const RunOptions& options, std::span<const shoal::Assignment> all);
std::string microworld_advice(const shoal::World& world);
std::vector<Stat> microworld_stats(const shoal::World& world);
shoal::Status close_microworld(shoal::App& app);

}  // namespace tool
