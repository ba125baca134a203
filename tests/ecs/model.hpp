#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "ecs/components.hpp"

namespace parts {

/// All that one entity has. A component's value is one number.
struct Record {
    std::map<const shoal::TypeInfo*, int> values;
    bool stunned_is_off = false;
    shoal::Entity target;
    std::vector<shoal::Entity> linked;
    shoal::Entity parent;
    std::vector<shoal::Entity> children;

    template <class T>
    bool has() const {
        return values.contains(&shoal::type_info<T>);
    }
    template <class T>
    int value() const {
        return has<T>() ? values.at(&shoal::type_info<T>) : -1;
    }
    bool hidden() const { return has<shoal::Prefab>() || has<shoal::Disabled>() || has<shoal::Destroyed>(); }
    bool stunned() const { return has<Stunned>() && !stunned_is_off; }

    bool operator==(const Record&) const = default;
};

/// One pair. Its value is one number.
struct Pair {
    const shoal::TypeInfo* relation;
    shoal::Entity source;
    shoal::Entity target;
    int value;

    bool joins(const shoal::TypeInfo& type, shoal::Entity from, shoal::Entity to) const {
        return relation == &type &&
               ((source == from && target == to) || (type.rules.symmetric && source == to && target == from));
    }
};

/// What the manual says that a World does, as a map of records. It foretells the ids too.
class Model {
public:
    using Entity = shoal::Entity;

    std::map<Entity, Record> records;
    /// In the order of relating.
    std::vector<Pair> pairs;

    bool alive(Entity entity) const { return records.contains(entity) && !records.at(entity).has<shoal::Destroyed>(); }

    Entity spawn(Record record) {
        if (free_.empty()) free_.push_back({next_index_++, 1});
        const Entity entity = free_.back();
        free_.pop_back();
        records[entity] = std::move(record);
        return entity;
    }

    std::vector<Entity> group_of(Entity root, bool dying = false) const {
        std::vector<Entity> members{root};
        for (std::size_t i = 0; i < members.size(); ++i) {
            const Record& record = records.at(members[i]);
            for (const std::vector<Entity>* list : {&record.linked, &record.children}) {
                for (const Entity other : *list) {
                    if (alive(other) && std::ranges::count(members, other) == 0) members.push_back(other);
                }
            }
            // The relations go by their names.
            for (const std::vector<Entity>& list :
                 {targets(shoal::type_info<Holds>, members[i]), sources(shoal::type_info<Leans>, members[i])}) {
                for (const Entity other : list) {
                    const bool joins = dying || records.at(other).has<shoal::Prefab>() == record.has<shoal::Prefab>();
                    if (joins && std::ranges::count(members, other) == 0) members.push_back(other);
                }
            }
        }
        return members;
    }

    Entity instantiate(Entity prefab) {
        const std::vector<Entity> members = group_of(prefab);
        std::map<Entity, Entity> copies;
        for (const Entity member : members) copies[member] = spawn(records[member]);
        const auto remap = [&](Entity& entity) { entity = copies.contains(entity) ? copies[entity] : entity; };
        for (const Entity member : members) {
            Record& copy = records[copies[member]];
            copy.values.erase(&shoal::type_info<shoal::Prefab>);
            copy.values.erase(&shoal::type_info<Handle>);
            remap(copy.target);
            std::ranges::for_each(copy.linked, remap);
            std::ranges::for_each(copy.children, remap);
            if (copies.contains(copy.parent)) {
                remap(copy.parent);
            } else if (const Entity parent = std::exchange(copy.parent, {}); parent) {
                if (!records[parent].has<shoal::Prefab>()) set_parent(copies[member], parent);
            }
        }
        for (Pair pair : std::vector(pairs)) {
            if (pair.relation->rules.symmetric && !copies.contains(pair.source)) std::swap(pair.source, pair.target);
            if (!copies.contains(pair.source) || (pair.relation->rules.one_source && !copies.contains(pair.target)))
                continue;
            remap(pair.source);
            remap(pair.target);
            pairs.push_back(pair);
        }
        return copies[prefab];
    }

    bool destroy(Entity entity) {
        if (!alive(entity)) return false;
        const std::vector<Entity> members = group_of(entity, true);
        for (const Entity member : members) {
            set_parent(member, {});
            std::erase_if(pairs, [&](const Pair& pair) { return pair.source == member || pair.target == member; });
        }
        for (const Entity member : members) {
            if (Record& record = records[member]; record.has<Handle>()) {
                record = {
                    {{&shoal::type_info<Handle>, record.value<Handle>()}, {&shoal::type_info<shoal::Destroyed>, 0}}};
            } else {
                release(member);
            }
        }
        return true;
    }

    template <class T>
    bool remove(Entity entity) {
        if (!records.contains(entity) || records[entity].values.erase(&shoal::type_info<T>) == 0) return false;
        Record& record = records[entity];
        if constexpr (std::is_same_v<T, Stunned>) record.stunned_is_off = false;
        if constexpr (std::is_same_v<T, Target>) record.target = {};
        if constexpr (std::is_same_v<T, shoal::Linked>) record.linked.clear();
        if (!alive(entity)) release(entity);
        return true;
    }

    void set_enabled(Entity entity, bool enabled) {
        for (const Entity member : group_of(entity)) {
            records[member].values.erase(&shoal::type_info<shoal::Disabled>);
            if (!enabled) records[member].values[&shoal::type_info<shoal::Disabled>] = 0;
        }
    }

    bool set_parent(Entity child, Entity parent) {
        for (Entity ancestor = parent; ancestor; ancestor = records[ancestor].parent) {
            if (ancestor == child) return false;
        }
        const Entity former = std::exchange(records[child].parent, parent);
        if (former == parent) return true;
        if (former) std::erase(records[former].children, child);
        if (parent) records[parent].children.push_back(child);
        return true;
    }

    void relate(const shoal::TypeInfo& type, Entity source, Entity target, int value) {
        const auto known =
            std::ranges::find_if(pairs, [&](const Pair& pair) { return pair.joins(type, source, target); });
        if (known != pairs.end()) return void(known->value = value);
        for (const Entity old : type.rules.one_target ? targets(type, source) : std::vector<Entity>())
            unrelate(type, source, old);
        for (const Entity old : type.rules.one_source ? sources(type, target) : std::vector<Entity>())
            unrelate(type, old, target);
        pairs.push_back({&type, source, target, value});
    }

    bool unrelate(const shoal::TypeInfo& type, Entity source, Entity target) {
        return std::erase_if(pairs, [&](const Pair& pair) { return pair.joins(type, source, target); }) > 0;
    }

    std::vector<Entity> targets(const shoal::TypeInfo& type, Entity source) const {
        return others(type, source, false);
    }
    std::vector<Entity> sources(const shoal::TypeInfo& type, Entity target) const { return others(type, target, true); }

    template <class F>
    std::set<Entity> select(const F& matches) const {
        std::set<Entity> found;
        for (const auto& [entity, record] : records) {
            if (matches(record)) found.insert(entity);
        }
        return found;
    }

private:
    std::vector<Entity> others(const shoal::TypeInfo& type, Entity entity, bool backwards) const {
        std::vector<Entity> found;
        for (const Pair& pair : pairs) {
            if (pair.relation != &type) continue;
            if (pair.source == entity && (!backwards || type.rules.symmetric)) {
                found.push_back(pair.target);
            } else if (pair.target == entity && (backwards || type.rules.symmetric)) {
                found.push_back(pair.source);
            }
        }
        return found;
    }

    void release(Entity entity) {
        records.erase(entity);
        free_.push_back({entity.index, entity.generation + 1});
    }

    std::vector<Entity> free_;
    std::uint32_t next_index_ = 0;
};

}  // namespace parts
