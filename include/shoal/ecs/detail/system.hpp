#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/jobs/scratch.hpp>

#include <tuple>

namespace shoal::detail {

/// What a system's arguments are made from.
struct Sources {
    World& world;
    Scratch& scratch;
};

/// One parameter of a system: what it declares, whether it has something to work on, and its argument for a run.
template <class P>
struct Parameter {
    static_assert(std::is_void_v<P>,
                  "A system's parameter must be a Query, a Lookup, a reference or pointer to a singleton, Scratch&, "
                  "JobSystem&, const World& or World&");
};

/// For a parameter that can always be supplied.
struct AlwaysMatched {
    static bool matched(const World& /*world*/) { return true; }
};

template <class T>
struct Parameter<T&> {
    Parameter(World& /*world*/, Access& access) { access.uses.push_back(singleton_use<T>()); }
    static bool matched(const World& world) { return world.has_singleton<T>(); }
    static T& argument(const Sources& sources) { return sources.world.singleton<T>(); }
};

template <class T>
struct Parameter<T*> : AlwaysMatched {
    Parameter(World& /*world*/, Access& access) { access.uses.push_back(singleton_use<T>()); }
    static T* argument(const Sources& sources) { return sources.world.try_singleton<T>(); }
};

template <class... Terms>
struct Parameter<Query<Terms...>> {
    Parameter(World& world, Access& access) : query(world.query<Terms...>()) {
        for (const Term& term : term_list<Terms...>) {
            if (term.fetch != Term::Fetch::nothing) {
                access.uses.push_back({term.types.front(), term.fetch == Term::Fetch::write});
            }
        }
    }
    bool matched(const World& /*world*/) const { return !query.empty(); }
    Query<Terms...>& argument(const Sources& /*sources*/) { return query; }

    Query<Terms...> query;
};

template <class T>
struct Parameter<Lookup<T>> : AlwaysMatched {
    Parameter(World& world, Access& access) : lookup(world.lookup<T>()) { access.uses.push_back(component_use<T>()); }
    Lookup<T>& argument(const Sources& /*sources*/) { return lookup; }

    Lookup<T> lookup;
};

template <>
struct Parameter<World&> : AlwaysMatched {
    Parameter(World& /*world*/, Access& access) { access.exclusive = true; }
    static World& argument(const Sources& sources) { return sources.world; }
};

template <>
struct Parameter<const World&> : AlwaysMatched {
    Parameter(World& /*world*/, Access& access) { access.reads_all = true; }
    static const World& argument(const Sources& sources) { return sources.world; }
};

template <>
struct Parameter<JobSystem&> : AlwaysMatched {
    Parameter(World& /*world*/, Access& /*access*/) {}
    static JobSystem& argument(const Sources& sources) { return sources.world.jobs(); }
};

template <>
struct Parameter<Scratch&> : AlwaysMatched {
    Parameter(World& /*world*/, Access& /*access*/) {}
    static Scratch& argument(const Sources& sources) { return sources.scratch; }
};

/// Queries and look-ups mean the same by value and by reference.
template <class P>
inline constexpr bool is_handle = false;
template <class... Terms>
inline constexpr bool is_handle<Query<Terms...>> = true;
template <class T>
inline constexpr bool is_handle<Lookup<T>> = true;

template <class P>
using ParameterFor = Parameter<std::conditional_t<is_handle<std::remove_cvref_t<P>>, std::remove_cvref_t<P>, P>>;

// Declared only, to read the parameters off a function's type.
template <class R, class... Ps>
Types<Ps...> parameters_of(R (*)(Ps...));
template <class R, class C, class... Ps>
Types<Ps...> parameters_of(R (C::*)(Ps...));
template <class R, class C, class... Ps>
Types<Ps...> parameters_of(R (C::*)(Ps...) const);

template <class S>
concept HasUpdate = requires { detail::parameters_of(&S::update); };

template <class S>
auto system_parameters() {
    if constexpr (std::is_pointer_v<S>) {
        return decltype(detail::parameters_of(S{})){};
    } else if constexpr (HasUpdate<S>) {
        return decltype(detail::parameters_of(&S::update)){};
    } else {
        static_assert(
            requires { detail::parameters_of(&S::operator()); },
            "A system is a function, a lambda, or an object with one public update(). Its parameters cannot be auto");
        return decltype(detail::parameters_of(&S::operator())){};
    }
}

/// A system, without its C++ type.
class System {
public:
    virtual ~System() = default;
    virtual void create(World& world) = 0;
    virtual bool matched(const World& world) const = 0;
    virtual void update(const Sources& sources) = 0;
    virtual void destroy(World& world) = 0;

    Access access;
};

template <class S, class Parameters = decltype(system_parameters<S>())>
class TypedSystem;

template <class S, class... Ps>
class TypedSystem<S, Types<Ps...>> final : public System {
public:
    template <class... Args>
    explicit TypedSystem([[maybe_unused]] World& world, Args&&... args)
        : system_(std::forward<Args>(args)...), parameters_{ParameterFor<Ps>(world, access)...} {}

    void create([[maybe_unused]] World& world) override {
        if constexpr (requires { system_.create(); }) {
            system_.create();
        } else if constexpr (requires { &S::create; } || requires { system_.create(world); }) {
            system_.create(world);
        }
    }

    bool matched(const World& world) const override {
        return std::apply([&](const auto&... parameter) { return (parameter.matched(world) && ...); }, parameters_);
    }

    void update(const Sources& sources) override {
        const auto call = [&](auto&... parameter) {
            if constexpr (HasUpdate<S>) {
                system_.update(parameter.argument(sources)...);
            } else {
                system_(parameter.argument(sources)...);
            }
        };
        std::apply(call, parameters_);
    }

    void destroy([[maybe_unused]] World& world) override {
        if constexpr (requires { system_.destroy(); }) {
            system_.destroy();
        } else if constexpr (requires { &S::destroy; } || requires { system_.destroy(world); }) {
            system_.destroy(world);
        }
    }

private:
    S system_;
    std::tuple<ParameterFor<Ps>...> parameters_;
};

}  // namespace shoal::detail
