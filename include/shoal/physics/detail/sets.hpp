#pragma once

#include <shoal/core/hash.hpp>
#include <shoal/physics/detail/collider_rows.hpp>

namespace shoal {

struct Collision;

namespace detail {

/// The `Collision::sets` of `add_collisions<A, B>`: a hash of the two type names, never 0.
template <class A, class B>
std::uint64_t sets_id() {
    static const std::uint64_t id = Hasher().add(schema_of<A>().name).add(schema_of<B>().name).value() | 1;
    return id;
}

/// The state of an `add_collisions` system, which tests one set of colliders against another.
class ColliderSets {
public:
    /// `same` says that the two sets are one.
    ColliderSets(ParameterContext binding, std::uint64_t id, bool same, ColliderLister first, ColliderLister second);
    ~ColliderSets();

    void report_collisions(EventWriter<Collision>& events);

private:
    class TouchFinder;

    std::unique_ptr<TouchFinder> finder_;
};

/// The ColliderSets of the entities with an A and those with a B, as a system parameter.
template <class A, class B>
struct SetsOf : ColliderSets {
    explicit SetsOf(ParameterContext binding)
        : ColliderSets(binding, sets_id<A, B>(), std::is_same_v<A, B>, with<A>(binding), with<B>(binding)) {}

private:
    template <class T>
    static ColliderLister with(ParameterContext binding) {
        const auto query = collider_query<With<T>>(binding.world);
        binding.declare(query);
        return lister_of(query);
    }
};

template <class A, class B>
struct Parameter<SetsOf<A, B>&> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) : sets(binding) {}
    SetsOf<A, B>& argument(const RunContext& /*sources*/) { return sets; }

    SetsOf<A, B> sets;
};

}  // namespace detail
}  // namespace shoal
