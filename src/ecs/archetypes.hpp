#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <array>
#include <map>
#include <memory>
#include <unordered_map>

namespace shoal::detail {

class QueryCache;

/// The archetypes of one world, each made when it is first needed.
class Archetypes {
public:
    explicit Archetypes(QueryCache& queries) : queries_(queries) {}

    /// For a list that is a constant, so that its address identifies it. Shared types are left out.
    Archetype& of_constant(TypeList types) {
        Recent& recent = recent_[reinterpret_cast<std::uintptr_t>(types.data()) / sizeof(void*) % recent_.size()];
        if (recent.list != types.data() || !recent.archetype) [[unlikely]] {
            recent = {types.data(), &find_unshared(types)};
        }
        return *recent.archetype;
    }

    /// `from` with `type` removed if it has it, or else added. To add a shared type, use `with_shared`.
    Archetype& toggled(Archetype& from, const TypeInfo& type) {
        Archetype* const* known = from.toggled.find(type);
        return known ? **known : find_toggled(from, type);
    }

    /// `from` with this shared value, in place of any other of its type.
    Archetype& with_shared(Archetype& from, const Part& part);

    /// Where copies of its entities go: it has no Prefab tag and no cleanup components.
    Archetype& of_instances(Archetype& from) { return from.of_instances ? *from.of_instances : find_instances(from); }

    /// Where its entities go when they are destroyed: it has the cleanup components and Destroyed.
    Archetype& of_remains(Archetype& from);

    /// Says which types have hooks.
    void watch(std::vector<const TypeInfo*> types);

    /// In the order of their making.
    std::span<const std::unique_ptr<Archetype>> all() const { return all_; }

private:
    struct Recent {
        const TypeInfo* const* list = nullptr;
        Archetype* archetype = nullptr;
    };

    Archetype& of(std::span<const Part> parts);
    Archetype& find_unshared(TypeList types);
    Archetype& find_toggled(Archetype& from, const TypeInfo& type);
    Archetype& find_instances(Archetype& from);
    bool is_watched(const Archetype& archetype) const;

    QueryCache& queries_;
    std::vector<std::unique_ptr<Archetype>> all_;
    std::unordered_multimap<std::uint64_t, Archetype*> by_hash_;
    std::map<std::pair<const Archetype*, const void*>, Archetype*> shared_edges_;
    std::vector<const TypeInfo*> watched_;
    std::array<Recent, 128> recent_;
};

}  // namespace shoal::detail
