#pragma once

#include <shoal/ecs/detail/parameters.hpp>
#include <shoal/ecs/detail/signature.hpp>

#include <tuple>

namespace shoal::detail {

template <class S>
concept HasUpdate = requires { detail::parameters_of(&S::update); };

template <class S>
concept IsSystem = HasUpdate<S> || requires(S& system) { detail::parameters_of(system); };

template <class S>
auto system_parameters() {
    if constexpr (HasUpdate<S>) {
        return decltype(detail::parameters_of(&S::update)){};
    } else {
        return decltype(detail::parameters_of(std::declval<S&>())){};
    }
}

/// The type-erased interface through which a schedule runs a system.
class System : public SystemRequirements {
public:
    virtual ~System() = default;
    virtual void create(World& world) = 0;
    virtual bool matched(const World& world) const = 0;
    virtual void update(const RunContext& sources) = 0;
    /// Called after each `update`. `completed` is false if the update threw.
    virtual void finish(World& world, bool completed) = 0;
    virtual void destroy(World& world) = 0;
};

template <class S, class Parameters = decltype(system_parameters<S>())>
class TypedSystem;

template <class S, class... Ps>
class TypedSystem<S, Types<Ps...>> final : public System {
public:
    template <class... Args>
    explicit TypedSystem([[maybe_unused]] World& world, Args&&... args)
        : system_(std::forward<Args>(args)...), parameters_{binding_for<Ps>(world)...} {}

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

    void update(const RunContext& sources) override {
        const auto call = [&](auto&... parameter) {
            if constexpr (HasUpdate<S>) {
                system_.update(parameter.argument(sources)...);
            } else {
                system_(parameter.argument(sources)...);
            }
        };
        std::apply(call, parameters_);
    }

    void finish(World& world, bool completed) override {
        std::apply([&](auto&... parameter) { (parameter.finish(world, completed), ...); }, parameters_);
    }

    void destroy([[maybe_unused]] World& world) override {
        if constexpr (requires { system_.destroy(); }) {
            system_.destroy();
        } else if constexpr (requires { &S::destroy; } || requires { system_.destroy(world); }) {
            system_.destroy(world);
        }
    }

private:
    template <class P>
    ParameterContext binding_for(World& world) {
        return {world, static_cast<SystemRequirements&>(*this)};
    }

    S system_;
    std::tuple<ParameterFor<Ps>...> parameters_;
};

}  // namespace shoal::detail
