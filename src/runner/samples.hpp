#pragma once

#include <shoal/runner/program.hpp>

// A sample is a plugin of a Program that has a scene of its own, and so can be run by name.
namespace shoal::detail::runner {

std::vector<std::string_view> sample_names(const cli::Program& program);

/// The sample of this name, or null.
const Game* find_sample(const cli::Program& program, std::string_view name);

/// A command that runs the program's first sample, for messages: "shoal run boids".
std::string example_run(const cli::Program& program);

/// Whether an argument is meant as a path, and not as the name of a sample or a subcommand.
bool looks_like_file(const std::string& word);

}  // namespace shoal::detail::runner
