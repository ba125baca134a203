#include <shoal/physics.hpp>

#include "whales/online.hpp"
#include "whales/seabed.hpp"
#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

/// The source of a replicating client's input. It asks for a round by a message, which cannot be missed.
class ClientInput {
public:
    Helm operator()(World& world) {
        const int place = world.singleton<const Peers>().all.at(0).id;
        const Pilot pilot = source_(world, {place, world.singleton<const Input>()});
        const bool asks = !std::exchange(was_asking_, pilot.start) && pilot.start;
        // A Start that is refused for coming too often does no harm.
        if (asks && world.singleton<const Round>().stage != Stage::playing)
            static_cast<void>(world.singleton<Client>().send(Start{}));
        return pilot.helm;
    }

private:
    PilotSource source_;
    bool was_asking_ = false;
};

/// Client-side prediction: gives the client's own whale a body and its helm. No other whale has a body, so the shared
/// systems move none.
void take_own_helm(World& world) {
    const std::vector<Peer>& peers = world.singleton<const Peers>().all;
    const Entity own = peers.empty() ? Entity() : peers[0].avatar;
    Buffer<Entity, 2> swimmers;
    world.query<With<Whale, Body>>().each([&](Entity whale) { swimmers.push_back(whale); });
    for (const Entity whale : swimmers) set_swimming(world, whale, whale == own);
    if (!world.has<Whale>(own)) return;
    set_swimming(world, own, true);
    world.get<Whale>(own).helm = peers[0].input<Helm>();
}

/// Singleton: the size of the sea that the sea bed was laid for.
struct LaidSeabed {
    float extent = 0;
};
SHOAL_REFLECT(LaidSeabed, extent);

/// The sea bed follows from the size of the sea, so it need not be sent.
void lay_seabed(World& world, const Round& round, LaidSeabed& laid) {
    if (std::exchange(laid.extent, round.extent) == round.extent) return;
    world.destroy(world.query<Seabed>());
    spawn_seabed(world, round.extent);
}

void meet_the_crew(EventReader<Received<Crew>>& news, const Peers& peers, LocalPlayer& local) {
    for (const Received<Crew>& crew : news.read()) local.crew = crew.message.names;
    for (const Peer& self : peers.all) local.place = self.id % max_whales;
}

}  // namespace

void add_client(App& app) {
    add_basics(app);
    app.world().singleton<Client>().set_input(ClientInput());
    app.add_system("whales.crew", meet_the_crew).in(groups::initialization);
    app.world().set_singleton(LaidSeabed());
    app.add_system("whales.seabed", lay_seabed);
    app.add_system("whales.own_helm", take_own_helm);
    add_swimming(app);
    app.add_plugin(PhysicsPlugin{});
}

Status join_server(App& app, const ClientOptions& options) {
    if (Status joined = join(app, protocol(), options); !joined) return joined;
    add_client(app);
    return {};
}

}  // namespace whales
