#pragma once

#include <shoal/ecs/untyped.hpp>
#include <shoal/ecs/world.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace shoal::detail {

/// Computes the checksums by which a replay detects a desync: one for each type, so that a difference can be named. It
/// covers what `World::state_hash` does, and is fast enough for every tick. Replay files store the results, so the
/// algorithm must never change.
class PerTypeHasher {
public:
    /// Hashes by name: a component's name, "the singleton NAME", or "the entities" for their ids and order.
    using Hashes = std::map<std::string, std::uint32_t, std::less<>>;

    Hashes hash_world(const World& world);

private:
    /// How to hash the values of one type without walking its schema for each of them.
    struct HashPlan {
        /// One 4-byte number within a value.
        struct Word {
            std::uint32_t offset;
            /// The word is a NaN if its bits, without the sign bit, exceed this. For an integer field, no value exceeds
            /// it.
            std::uint32_t nan_threshold;
            /// An odd multiplier that differs from word to word, so that swapping two fields changes the hash.
            std::uint64_t factor;
        };

        /// Whether all of the type's fields are 4-byte numbers. If not, values are hashed by their schema instead.
        bool flat = true;
        std::vector<Word> words;
    };

    /// The cached plan for a type. `sample` is any value of the type, from which the fields' offsets are taken.
    const HashPlan& plan_for(const TypeInfo& type, const void* sample);
    static std::uint64_t hash_one(const HashPlan& plan, const Schema& schema, const std::byte* value);
    std::uint64_t sum_column(JobSystem& jobs, const untyped::ArchetypeView& archetype, std::size_t column);

    std::unordered_map<const TypeInfo*, HashPlan> plans_;
};

}  // namespace shoal::detail
