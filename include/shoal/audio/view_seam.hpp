#pragma once

#include <shoal/audio/speaker.hpp>

namespace shoal {
class World;
}

namespace shoal::detail {

/// What sound needs to know of the picture. These defaults are for a program that draws none.
struct AudioViewSeam {
    bool (*is_on_screen)(const World& world) = [](const World& /*world*/) { return false; };
    /// Appends the cameras through which players look.
    void (*find_cameras)(const World& world, std::vector<ListenerPose>& cameras) =
        [](const World& /*world*/, std::vector<ListenerPose>& /*cameras*/) {};
    /// The world of the local objects, or null.
    const World* (*local_objects)(const World& world) = [](const World& /*world*/) -> const World* { return nullptr; };
};

}  // namespace shoal::detail
