#pragma once

#include "scene/game.hpp"
#include "support/plain_hash.hpp"

namespace game {

/// The hash of a world that has gone on from a frozen file, given the `changes_seen` that the file's maker reached.
///
/// That number counts the entities in the chunks that a change filter lets through, and a chunk of such a program had
/// as many rows as fitted in 16 KiB. Everything else must be as it was then.
inline std::uint64_t hash_with_count(shoal::World& world, std::uint64_t changes_seen) {
    world.singleton<Tally>().changes_seen = changes_seen;
    return support::plain_hash(world);
}

}  // namespace game
