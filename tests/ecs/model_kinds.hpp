#pragma once

#include "ecs/model.hpp"

// Each kind of component, made from a number and read back as one.
namespace parts {

/// So large that a chunk needs a slab of its own, and a short test crosses several slabs.
struct Bulky {
    std::array<int, 40> numbers;
};
SHOAL_REFLECT(Bulky, numbers);

struct Trail {
    shoal::Buffer<int, 2> points;
};
SHOAL_REFLECT(Trail, points);

template <class T>
T make(int number) {
    if constexpr (std::is_same_v<T, Name> || std::is_same_v<T, Curse> || std::is_same_v<T, Aims>) {
        return {std::string(number % 40, ' ') + std::to_string(number)};
    } else if constexpr (std::is_same_v<T, Trail>) {
        Trail trail;
        for (int i = 0; i <= number % 5; ++i) trail.points.push_back(number);
        return trail;
    } else if constexpr (std::is_same_v<T, Bulky>) {
        Bulky bulky{};
        bulky.numbers.fill(number);
        return bulky;
    } else if constexpr (std::is_same_v<T, Team>) {
        return {number % 3};
    } else if constexpr (std::is_empty_v<T> || std::is_same_v<T, Target> || std::is_same_v<T, shoal::Linked>) {
        return {};
    } else {
        return T{number};
    }
}

inline int read(const Health& health) { return health.points; }
inline int read(const Name& name) { return std::stoi(name.text); }
inline int read(const Trail& trail) { return trail.points.back(); }
inline int read(const Bulky& bulky) {
    return bulky.numbers.front() == bulky.numbers.back() ? bulky.numbers.back() : -2;
}
inline int read(const Tracked& tracked) { return tracked.intact() ? static_cast<int>(tracked.value) : -2; }
inline int read(const Stunned& stunned) { return stunned.ticks; }
inline int read(const Team& team) { return team.number; }
inline int read(const Handle& handle) { return handle.number; }
inline int read(const Burning& burning) { return burning.heat; }
inline int read(const Curse& curse) { return std::stoi(curse.words); }
inline int read(const Owes& owes) { return owes.coins; }
inline int read(const Holds& holds) { return holds.count; }
inline int read(const Aims& aims) { return std::stoi(aims.reason); }
inline int read(const Allied& allied) { return allied.trust; }
/// Tags, references, and the value of a chunk, which the model knows nothing of.
inline int read(const auto& /*other*/) { return 0; }

inline constexpr int kind_count = 17;

/// Calls `visit.operator()<T>(index)`.
template <class F>
void for_each_kind(const F& visit) {
    [&]<class... Ts>(shoal::detail::Types<Ts...>) {
        static_assert(sizeof...(Ts) == kind_count);
        int index = 0;
        (visit.template operator()<Ts>(index++), ...);
    }(shoal::detail::Types<Health, Name, Trail, Bulky, Tracked, Hungry, Stunned, Team, Bounds, Handle, Target,
                           shoal::Linked, shoal::Prefab, shoal::Disabled, Burning, Marked, Curse>{});
}

inline constexpr int relation_count = 7;

/// Calls `visit.operator()<R>(index)`.
template <class F>
void for_each_relation(const F& visit) {
    [&]<class... Rs>(shoal::detail::Types<Rs...>) {
        static_assert(sizeof...(Rs) == relation_count);
        int index = 0;
        (visit.template operator()<Rs>(index++), ...);
    }(shoal::detail::Types<Likes, Owes, Holds, Aims, Allied, Wed, Leans>{});
}

inline Record record_of(const shoal::World& world, shoal::Entity entity) {
    Record record;
    for_each_kind([&]<class T>(int /*index*/) {
        if (const T* value = world.try_get<T>(entity)) record.values[&shoal::type_info<T>] = read(*value);
    });
    if (world.has<shoal::Destroyed>(entity)) record.values[&shoal::type_info<shoal::Destroyed>] = 0;
    record.stunned_is_off = world.has<Stunned>(entity) && !world.enabled<Stunned>(entity);
    if (const auto* target = world.try_get<Target>(entity)) record.target = target->entity;
    if (const auto* linked = world.try_get<shoal::Linked>(entity)) {
        record.linked.assign(linked->members.begin(), linked->members.end());
    }
    if (const auto* parent = world.try_get<shoal::Parent>(entity)) record.parent = parent->entity;
    record.children = children_of(world, entity);
    return record;
}

inline std::ostream& operator<<(std::ostream& out, const Record& record) {
    for (const auto& [type, value] : record.values) out << type->name << '=' << value << ' ';
    out << "off " << record.stunned_is_off << " target " << record.target << " parent " << record.parent;
    for (const shoal::Entity entity : record.linked) out << " linked " << entity;
    for (const shoal::Entity entity : record.children) out << " child " << entity;
    return out;
}

}  // namespace parts
