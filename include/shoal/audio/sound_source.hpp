#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>

#include <string>
#include <vector>

namespace shoal {

/// Component: a sound that comes from its entity's LocalToWorld, for as long as that is there and enabled. It is saved
/// but not hashed. The fields are those of PlayOptions.
struct SoundSource {
    static constexpr bool shoal_transient = true;
    /// How many sources are heard at once: those of the highest priority, and of these the loudest.
    static constexpr std::size_t max_heard = 16;

    /// The name of a sound of the Speaker, or in a scene, a file.
    std::string sound = {};
    float volume = 1;
    float speed = 1;
    /// A source that does not loop plays once, when it appears or is enabled.
    bool loop = true;
    /// One that is not spatial sounds the same everywhere, as music does.
    bool is_spatial = true;
    float min_distance = 3;
    float max_distance = 100;
    int priority = 0;
    std::string bus = "effects";

    Status shoal_validate() const;
};
SHOAL_REFLECT(SoundSource, sound, volume, speed, loop, is_spatial, min_distance, max_distance, priority, bus);

/// Singleton: the entities that hear in place of the cameras, such as the heroes of a game that is seen from far above.
/// Left and right stay those of the nearest camera. It is no component, so that each machine of a session may have its
/// own.
struct SoundListeners {
    static constexpr bool shoal_transient = true;

    std::vector<Entity> entities = {};
};
SHOAL_REFLECT(SoundListeners, entities);

}  // namespace shoal
