#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <array>
#include <memory>
#include <unordered_map>

namespace shoal::detail {

class QueryCache;

/// The archetypes of one world, each made when it is first needed.
class Archetypes {
public:
    explicit Archetypes(QueryCache& queries) : queries_(queries) {}

    /// For a list that is a constant, so that its address identifies it.
    Archetype& of_constant(TypeList types) {
        Recent& recent = recent_[reinterpret_cast<std::uintptr_t>(types.data()) / sizeof(void*) % recent_.size()];
        if (recent.list != types.data() || !recent.archetype) recent = {types.data(), &of(types)};
        return *recent.archetype;
    }

    /// `from` with `type` added if it lacks it, or removed if it has it.
    Archetype& toggled(Archetype& from, const TypeInfo& type) {
        Archetype* const* known = from.toggled.find(type);
        return known ? **known : find_toggled(from, type);
    }

    /// In the order of their making.
    std::span<const std::unique_ptr<Archetype>> all() const { return all_; }

private:
    struct Recent {
        const TypeInfo* const* list = nullptr;
        Archetype* archetype = nullptr;
    };

    Archetype& of(TypeList types);
    Archetype& find_toggled(Archetype& from, const TypeInfo& type);

    QueryCache& queries_;
    std::vector<std::unique_ptr<Archetype>> all_;
    std::unordered_multimap<std::uint64_t, Archetype*> by_hash_;
    std::array<Recent, 128> recent_;
};

}  // namespace shoal::detail
