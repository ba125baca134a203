#pragma once

#include <shoal/core/hash.hpp>
#include <shoal/physics/detail/collider_rows.hpp>

namespace shoal {

struct Collision;

namespace detail {

template <class A, class B>
std::uint64_t sets_id() {
    static const std::uint64_t id = Hasher().add(schema_of<A>().name).add(schema_of<B>().name).value() | 1;
    return id;
}

/// What an `add_collisions` system works with.
class ColliderSets {
public:
    ColliderSets(Binding binding, std::uint64_t id, bool same, ColliderLister first, ColliderLister second);
    ~ColliderSets();

    void report_collisions(EventWriter<Collision>& events);

private:
    class Finder;

    std::unique_ptr<Finder> finder_;
};

template <class A, class B>
struct SetsOf : ColliderSets {
    explicit SetsOf(Binding binding)
        : ColliderSets(binding, sets_id<A, B>(), std::is_same_v<A, B>, with<A>(binding), with<B>(binding)) {}

private:
    template <class T>
    static ColliderLister with(Binding binding) {
        const auto query = collider_query<With<T>>(binding.world);
        binding.declare(query);
        return lister_of(query);
    }
};

template <class A, class B>
struct Parameter<SetsOf<A, B>&> : ParameterDefaults {
    explicit Parameter(Binding binding) : sets(binding) {}
    SetsOf<A, B>& argument(const Sources& /*sources*/) { return sets; }

    SetsOf<A, B> sets;
};

}  // namespace detail
}  // namespace shoal
