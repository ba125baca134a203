#pragma once

#include <shoal/ecs/untyped.hpp>

#include <map>
#include <string>

namespace shoal::detail {

/// Hashes a world type by type, so that a difference has a name, and quickly enough to do it every tick. It covers what
/// the state hash does. Replays store the results, so they must never change.
class Digester {
public:
    /// By the name of a component, "the singleton NAME", or "the entities" for their ids and order.
    using Digests = std::map<std::string, std::uint32_t, std::less<>>;

    Digests digest(const World& world);

private:
    /// How to hash one type without walking its schema for each value.
    struct Recipe {
        /// A part of a value that is four bytes long.
        struct Word {
            std::uint32_t offset;
            /// Above this, less its sign, it is a NaN.
            std::uint32_t largest_number;
            std::uint64_t factor;
        };

        /// Whether it consists of words alone.
        bool flat = true;
        std::vector<Word> words;
    };

    const Recipe& recipe_for(const TypeInfo& type, const void* sample);
    static std::uint64_t hash_one(const Recipe& recipe, const Schema& schema, const std::byte* value);
    std::uint64_t sum_column(JobSystem& jobs, const untyped::ArchetypeView& archetype, std::size_t column);

    TypeMap<Recipe> recipes_;
};

}  // namespace shoal::detail
