#include <shoal/net.hpp>

#include "whales/looks.hpp"
#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

/// Where a replicated fish was last shown, and its smoothed direction. Rotations are not sent, so a client derives
/// them.
struct SmoothedHeading {
    static constexpr bool shoal_transient = true;

    std::optional<vec3> last;
    vec3 way{0};
};

template <class Key, class... Parts>
void outfit(World& world, Look (*look)()) {
    const auto bare = world.query<With<Key>, Without<Look>>();
    if (bare.empty()) return;
    (world.add<Parts>(bare), ...);
    world.add(bare, look());
}

void outfit_newcomers(World& world) {
    outfit<Whale, Rotation, LocalToWorld, ShaderValues>(world, whale_look);
    outfit<Herring, Rotation, LocalToWorld, SmoothedHeading>(world, herring_look);
    outfit<Puff, LocalToWorld, ShaderValues>(world, puff_look);
    outfit<Splash, ShaderValues>(world, splash_look);
}

void face_ahead(Query<const Whale, Rotation> pod, Query<const Position, SmoothedHeading, Rotation> fish) {
    pod.each([](const Whale& whale, Rotation& rotation) { rotation.value = whale.rotation(); });
    fish.each([](const Position& position, SmoothedHeading& heading, Rotation& rotation) {
        heading.way += (position.value - heading.last.value_or(position.value) - heading.way) * 0.3F;
        heading.last = position.value;
        rotation.value = math::look_rotation(heading.way);
    });
}

}  // namespace

void add_outfits(App& app) {
    app.add_system("whales.outfit", outfit_newcomers).in(groups::replicas);
    app.add_system("whales.face", face_ahead).in(groups::replicas);
}

}  // namespace whales
