#pragma once

#include "danmaku/state.hpp"

namespace danmaku {

/// Singleton: a prefab for each of the Script's kinds of bullet, in their order. While `Rules::pooled`, each has a
/// Pool, which all who fire that kind share.
struct Armory {
    /// Patterns hold their fire at this many bullets, whatever a Script asks for.
    static constexpr std::size_t most_bullets = 200'000;

    std::vector<shoal::Entity> prefabs = {};
    std::uint64_t fired = 0;
    /// The bullets that were reused by pools which have since been closed.
    std::uint64_t once_reused = 0;
};
SHOAL_REFLECT(Armory, prefabs, fired, once_reused);

/// Makes one bullet, or takes it from its pool. The caller counts it in `Armory::fired`.
void launch(shoal::World& world, shoal::Entity prefab, vec2 place, vec2 velocity, int expiry);

/// Records commands that fire the volleys which the named patterns have due at `age`.
void fire_patterns(shoal::Commands& commands, const Script& script, std::span<const std::string> patterns, vec2 place,
                   int age);

}  // namespace danmaku
