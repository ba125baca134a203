#pragma once

#include <shoal/runner/program.hpp>

// A sample is a plugin of a Program that has a scene of its own, and so can be run by name.
namespace shoal::detail::runner {

std::vector<std::string_view> sample_names(const cli::Program& program);

/// The sample of this name, or null.
const Game* find_sample(const cli::Program& program, std::string_view name);

/// The game whose own scene a name stands for, or null if the name is that of a scene file.
Result<const Game*> find_built_in(const cli::Program& program, const std::string& scene);

/// Parses a game's own scene, or with no game, reads the scene file at `path`.
Result<Scene> read_scene(const Game* built_in, const std::string& path);

/// The name of a run in saves and recordings. It leaves out the scene's folder, which is private to the user.
std::string label_of(const std::string& scene);

/// A command that runs the program's first sample, for messages: "shoal run boids".
std::string example_run(const cli::Program& program);

/// Whether an argument is meant as a path, and not as the name of a sample or a subcommand.
bool looks_like_file(const std::string& word);

}  // namespace shoal::detail::runner
