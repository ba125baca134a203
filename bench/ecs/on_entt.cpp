#include <entt/entity/registry.hpp>

#include "workloads.hpp"

namespace bench {
namespace {

class OnEntt {
public:
    using Id = entt::entity;

    Id spawn(Position position, Velocity velocity, Health health) {
        const Id id = registry_.create();
        positions_.emplace(id, position);
        velocities_.emplace(id, velocity);
        healths_.emplace(id, health);
        return id;
    }

    void spawn_all(const Values& values) {
        create(values.size());
        positions_.insert(made_.begin(), made_.end(), values.positions.begin());
        velocities_.insert(made_.begin(), made_.end(), values.velocities.begin());
        healths_.insert(made_.begin(), made_.end(), values.healths.begin());
    }

    /// EnTT has no prefabs; this is its way to give many entities the same values.
    void instantiate(std::size_t count) {
        create(count);
        const auto give = [&](auto... value) { (registry_.insert(made_.begin(), made_.end(), value), ...); };
        give(Position{}, Velocity{1, 2, 3}, Health{1}, Heading{}, Mass{1});
    }

    void destroy(Id id) { registry_.destroy(id); }

    void clear() {
        const auto view = registry_.view<Position>();
        registry_.destroy(view.begin(), view.end());
    }

    std::size_t count() const { return positions_.size(); }

    void add(Id id) { registry_.emplace<Burning>(id, 1.0F); }
    void remove(Id id) { registry_.erase<Burning>(id); }
    // Every component of EnTT is sparse. To keep its storage at hand spares a look-up by type.
    void add_sparse(Id id) { burnings_.emplace(id, 1.0F); }
    void remove_sparse(Id id) { burnings_.erase(id); }
    bool has_sparse(Id id) const { return burnings_.contains(id); }
    void add_tag(Id id, auto tag) { registry_.emplace<decltype(tag)>(id); }
    const Position& position(Id id) { return registry_.get<Position>(id); }

    /// An owning group is EnTT's fastest way to iterate two components.
    auto mover() {
        return [group = registry_.group<Position, Velocity>()] {
            group.each([](Position& position, const Velocity& velocity) { advance(position, velocity); });
        };
    }

private:
    void create(std::size_t count) {
        made_.resize(count);
        registry_.create(made_.begin(), made_.end());
    }

    entt::registry registry_;
    entt::storage_for_t<Position>& positions_ = registry_.storage<Position>();
    entt::storage_for_t<Velocity>& velocities_ = registry_.storage<Velocity>();
    entt::storage_for_t<Health>& healths_ = registry_.storage<Health>();
    entt::storage_for_t<Burning>& burnings_ = registry_.storage<Burning>();
    std::vector<Id> made_;
};

}  // namespace

void add_entt() { Workloads<OnEntt>::add("EnTT"); }

}  // namespace bench
