#include <shoal/net.hpp>

#include "whales/looks.hpp"
#include "whales/view_parts.hpp"

namespace whales {
namespace {

using namespace shoal;

/// Of a fish: where it was last shown, and which way it has lately been going.
struct Wake {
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
    outfit<Herring, Rotation, LocalToWorld, Wake>(world, herring_look);
    outfit<Puff, LocalToWorld, ShaderValues>(world, puff_look);
    outfit<Splash, ShaderValues>(world, splash_look);
}

void face_ahead(Query<const Whale, Rotation> pod, Query<const Position, Wake, Rotation> fish) {
    pod.each([](const Whale& whale, Rotation& rotation) { rotation.value = whale.rotation(); });
    fish.each([](const Position& position, Wake& wake, Rotation& rotation) {
        wake.way += (position.value - wake.last.value_or(position.value) - wake.way) * 0.3F;
        wake.last = position.value;
        rotation.value = math::look_rotation(wake.way);
    });
}

}  // namespace

void add_outfits(App& app) {
    app.add_system("whales.outfit", outfit_newcomers).in(groups::replicas);
    app.add_system("whales.face", face_ahead).in(groups::replicas);
}

}  // namespace whales
