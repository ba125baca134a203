#include <shoal/navigation/plugin.hpp>

#include <shoal/core/warning.hpp>
#include <shoal/transform/plugin.hpp>

#include "navigation/crowd/crowd.hpp"
#include "navigation/crowd/path_planning.hpp"
#include "navigation/search/passages.hpp"
#include "navigation/validation.hpp"

namespace shoal {
namespace detail::nav {
namespace {

/// The system "navigation.step". All state is in components and singletons, and its members are only memory to reuse.
class NavigationStep {
public:
    void update(World& world, const NavigationSettings& settings, NavigationStats& stats, const Time& time) {
        stats = {};
        const Mesh* const mesh = usable_mesh(world);
        if (mesh && settings.shoal_validate() && run(world, *mesh, settings, stats, time.dt)) return;
        const Status checked = check_navigation(world);
        if (checked) return;
        // A problem is warned of once, though the wrong value that it quotes may differ from tick to tick.
        stats.problem = checked.error().message;
        const std::string cause = stats.problem.substr(0, stats.problem.find(", not "));
        if (std::exchange(reported_, cause) != cause) warn("navigation: " + stats.problem);
    }

private:
    /// Returns false if it left something out.
    bool run(World& world, const Mesh& mesh, const NavigationSettings& settings, NavigationStats& stats, float dt) {
        add_missing<Position>(world);
        add_missing<Velocity>(world);
        const bool has_all_passages = find_passages(world, mesh, passages_);
        const Surface surface{mesh, passages_};
        auto& fields = world.cache<FlowFields>();
        const bool has_all_fields = fields.update(world, surface, settings.flow_budget, dt);
        plan_paths(world, surface, settings.path_budget, stats);
        return crowd_.step({world, surface, fields, dt, settings.gravity}, stats) && has_all_passages && has_all_fields;
    }

    template <class T>
    static void add_missing(World& world) {
        for (const Entity agent : world.query<With<NavAgent>, Without<T>, WithoutOtherMover>().entities())
            world.add<T>(agent);
    }

    Passages passages_;
    Crowd crowd_;
    std::string reported_;
};

}  // namespace
}  // namespace detail::nav

void set_nav_mesh(World& world, NavMesh mesh) {
    const auto* const digest = world.try_singleton<detail::nav::NavMeshDigest>();
    if (!digest || digest->value != mesh.digest()) {
        world.query<NavAgent, Including<Disabled>, Including<Prefab>>().each(
            [](NavAgent& agent) { agent.leave_link(); });
        world.query<NavDestination, Including<Disabled>, Including<Prefab>>().each(
            [](NavDestination& destination) { destination = {destination.point, destination.target}; });
        world.query<FlowField, Including<Disabled>, Including<Prefab>>().each(
            [](FlowField& field) { field.memory = {}; });
    }
    world.set_singleton(detail::nav::NavMeshDigest{mesh.digest()});
    world.set_singleton(std::move(mesh));
}

void NavigationPlugin::build(App& app) {
    World& world = app.world();
    if (!world.has_singleton<NavigationSettings>()) world.set_singleton(NavigationSettings());
    if (!world.has_singleton<NavMesh>()) set_nav_mesh(world, {});
    world.set_singleton(NavigationStats());
    auto& values = world.singleton<NavigationSettings>();
    app.settings().add("navigation.flow_budget", values.flow_budget, 1, NavigationSettings::max_budget,
                       "polygons of each flow field that are worked out in a tick");
    app.settings().add("navigation.path_budget", values.path_budget, 1, NavigationSettings::max_budget,
                       "nodes of agents' path searches in a tick");
    app.settings().add("navigation.gravity", values.gravity, 0.01F, 1000.0F, "how fast a knocked back agent falls");
    app.schedule().emplace<detail::nav::NavigationStep>("navigation.step");
    app.add_plugin(TransformPlugin{});
    app.run_hooks().add_assets([&world] {
        const auto* const mesh = world.try_singleton<const NavMesh>();
        return std::vector<AssetDigest>{{"the navigation mesh", mesh ? mesh->digest() : 0}};
    });
}

}  // namespace shoal
