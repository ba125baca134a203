#pragma once

#include <shoal/ecs/world.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scene/saves/save_contents.hpp"

namespace shoal::detail {

/// The state of a world or of a save in one form, so that one comparison serves both: for each type, a list of its
/// values in the encoding of saves.
struct StateListing {
    struct Value {
        /// The owner, and for a pair its target. Both are default handles for a singleton or an event.
        Entity entity;
        Entity target;
        std::string_view bytes;
        bool enabled = true;
    };

    /// The part that a type plays. One type may play several.
    enum class Role : std::uint8_t { component, singleton, event };

    /// What finds the same type in another listing.
    struct Key {
        Role role;
        /// The type's name with its namespaces.
        std::string name;
        /// A hash of the names and types of its fields, at any depth.
        std::uint64_t layout;

        friend auto operator<=>(const Key&, const Key&) = default;
    };

    /// All values of one type. Pairs are in the order of relating.
    struct Series {
        std::string_view short_name;
        /// The index of the type's schema in `types`.
        std::uint32_t schema = 0;
        /// False for a component that the state hash leaves out. Only which entities have it is listed then, and its
        /// value if it is shared and reflected, since those decide the archetype.
        bool is_hashed = true;
        bool is_symmetric = false;
        std::vector<Value> values = {};
    };

    /// Lists what `World::state_hash` covers.
    explicit StateListing(const World& world);
    /// Lists a save, whose file must outlive the listing. Throws a Refusal if it is malformed or exceeds `memory`.
    StateListing(const SaveContents& save, Budget& memory);
    StateListing(const StateListing&) = delete;
    StateListing& operator=(const StateListing&) = delete;
    ~StateListing() = default;

    StoredTypes types;
    std::map<Key, Series> series;
    /// The entities of each archetype, in the order of queries.
    std::vector<std::vector<Entity>> tables;
    /// As `serialization::unused_ids` gives them.
    std::vector<Entity> unused_ids;
    /// The names of the systems and groups that are switched off. Only a save has them.
    std::set<std::string> switched_off;
    /// The memory behind the values of a world.
    std::deque<std::string> blocks;
};

}  // namespace shoal::detail
