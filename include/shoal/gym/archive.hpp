#pragma once

#include <shoal/learn/vector_environment.hpp>

namespace shoal {

/// The whole state of one world of an environment, as the bytes of a save. Any process on any platform can load them
/// into an environment of the same task.
Result<std::string> save_episode(VectorEnvironment& environment, std::size_t world);

/// Gives a world the state that `save_episode` has returned. On an error the world may need a reset.
Status load_episode(VectorEnvironment& environment, std::size_t world, std::string_view bytes);

}  // namespace shoal
