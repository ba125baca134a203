#pragma once

#include <shoal/ecs.hpp>

#include <algorithm>
#include <atomic>
#include <ostream>

namespace parts {

struct Position {
    float x = 0, y = 0, z = 0;
};
SHOAL_REFLECT(Position, x, y, z);

struct Velocity {
    float x = 0, y = 0, z = 0;
};
SHOAL_REFLECT(Velocity, x, y, z);

struct Health {
    int points = 0;
};
SHOAL_REFLECT(Health, points);

struct Name {
    std::string text;
};
SHOAL_REFLECT(Name, text);

struct Hungry {};
SHOAL_REFLECT(Hungry);

struct Asleep {};

struct Target {
    shoal::Entity entity;
};
SHOAL_REFLECT(Target, entity);

struct Stunned {
    static constexpr auto shoal_kind = shoal::ComponentKind::enableable;
    int ticks = 0;
};
SHOAL_REFLECT(Stunned, ticks);

struct Team {
    static constexpr auto shoal_kind = shoal::ComponentKind::shared;
    int number = 0;
    bool operator==(const Team&) const = default;
};
SHOAL_REFLECT(Team, number);

struct Bounds {
    static constexpr auto shoal_kind = shoal::ComponentKind::chunk;
    static constexpr bool shoal_partial = true;
    int largest = -1;
};
SHOAL_REFLECT(Bounds);

struct Handle {
    static constexpr auto shoal_kind = shoal::ComponentKind::cleanup;
    int number = 0;
};
SHOAL_REFLECT(Handle, number);

struct Burning {
    static constexpr auto shoal_kind = shoal::ComponentKind::sparse;
    int heat = 0;
};
SHOAL_REFLECT(Burning, heat);

struct Marked {
    static constexpr auto shoal_kind = shoal::ComponentKind::sparse;
};
SHOAL_REFLECT(Marked);

struct Curse {
    static constexpr auto shoal_kind = shoal::ComponentKind::sparse;
    std::string words;
    shoal::Entity caster = {};
};
SHOAL_REFLECT(Curse, words, caster);

struct Likes {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
};
SHOAL_REFLECT(Likes);

struct Owes {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
    int coins = 0;
};
SHOAL_REFLECT(Owes, coins);

struct Holds {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.one_source = true, .target_dies_with_source = true};
    int count = 0;
};
SHOAL_REFLECT(Holds, count);

struct Aims {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.one_target = true};
    std::string reason;
};
SHOAL_REFLECT(Aims, reason);

struct Allied {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.symmetric = true};
    int trust = 0;
};
SHOAL_REFLECT(Allied, trust);

struct Wed {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.one_target = true, .symmetric = true};
};
SHOAL_REFLECT(Wed);

struct Leans {
    static constexpr auto shoal_kind = shoal::ComponentKind::relation;
    static constexpr shoal::RelationRules shoal_rules{.source_dies_with_target = true};
};
SHOAL_REFLECT(Leans);

inline std::vector<shoal::Entity> listed(const shoal::RelatedEntities& range) { return {range.begin(), range.end()}; }

/// The entities of a query that has only filters, in its order.
template <class... Terms>
std::vector<shoal::Entity> entities_of(const shoal::Query<Terms...>& query) {
    std::vector<shoal::Entity> entities;
    query.each([&](shoal::Entity entity) { entities.push_back(entity); });
    return entities;
}

inline std::vector<shoal::Entity> children_of(const shoal::World& world, shoal::Entity parent) {
    std::vector<shoal::Entity> children;
    world.each_child(parent, [&](shoal::Entity child) { children.push_back(child); });
    return children;
}

/// Counts its living copies, and knows if it was moved by copying its bytes.
class Tracked {
public:
    static constexpr bool shoal_partial = true;
    static inline std::atomic<int> alive = 0;
    /// The copy that takes this to zero throws.
    static inline std::atomic<int> copies_left = -1;

    explicit Tracked(int number = 0) : value(number) { ++alive; }
    Tracked(const Tracked& other) : value(other.value) {
        if (--copies_left == 0) throw std::bad_alloc();
        ++alive;
    }
    Tracked(Tracked&& other) noexcept : value(other.value) { ++alive; }
    ~Tracked() { alive -= intact() ? 1 : 1'000'000; }

    bool intact() const { return self_ == this; }

    std::int64_t value;  // With no padding after it, whose bytes could pass for an Entity.

private:
    const Tracked* self_ = this;
};
SHOAL_REFLECT(Tracked, value);

}  // namespace parts

namespace shoal {
inline std::ostream& operator<<(std::ostream& out, Entity entity) {
    return out << entity.index << ':' << entity.generation;
}
}  // namespace shoal
