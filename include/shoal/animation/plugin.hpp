#pragma once

#include <shoal/app/app.hpp>

namespace shoal {

/// Adds the VisualPlugin, and systems at the end of each tick, before the group "transform". The group
/// "animation.layers" plays each Animator, "animation.ragdolls" has bones follow their bodies, and
/// "animation.attachments" has entities follow their bones. It also gives live poses to drawing. Ragdolls need the
/// PhysicsPlugin too.
struct AnimationPlugin {
    static void build(App& app);
};

}  // namespace shoal
