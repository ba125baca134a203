#include <shoal/physics.hpp>

#include "whales/online.hpp"
#include "whales/seabed.hpp"
#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

/// For so many seconds the computer leaves the results to people who want to read them. The title is its host's.
constexpr double results_courtesy = 10;

/// The source of a client's input: the person at its Station, or else the computer.
class Helmsman {
public:
    Helm operator()(World& world) {
        const auto& station = world.singleton<const Station>();
        const Player player = station.manned ? read_station(world) : stand_in(world);
        // One that is refused for coming too often changes nothing.
        if (player.start && world.singleton<const Round>().stage != Stage::playing)
            static_cast<void>(world.singleton<Client>().send(Start{}));
        return station.paused ? Helm() : player.helm;
    }

private:
    Player stand_in(const World& world) {
        const Round& round = world.singleton<Round>();
        const bool has_waited = round.stage == Stage::results && round.seconds > results_courtesy;
        Player player{.start = has_waited && world.singleton<Time>().tick % 30 == 0};
        const Entity own = world.singleton<Peers>().all.at(0).avatar;
        if (world.has<Whale>(own) && world.has<Position>(own))
            player.helm = hunt_alone(world, world.get<Whale>(own), world.get<Position>(own).value, hunt_);
        return player;
    }

    Hunt hunt_;
};

/// A client's part of the muster. Only its own whale gets a body, so the systems that it shares move no other.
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

void meet_the_crew(EventReader<Received<Crew>>& news, const Peers& peers, Station& station) {
    for (const Received<Crew>& crew : news.read()) station.crew = crew.message.names;
    for (const Peer& self : peers.all) station.place = self.id % max_whales;
}

}  // namespace

Status join_server(App& app, const ClientOptions& options) {
    if (Status dialling = join(app, protocol(), options); !dialling) return dialling;
    add_basics(app);
    app.world().singleton<Client>().set_input(Helmsman());
    app.add_system("whales.crew", meet_the_crew).in(groups::initialization);
    app.world().set_singleton(LaidSeabed());
    app.add_system("whales.seabed", lay_seabed);
    app.add_system("whales.own_helm", take_own_helm);
    add_swimming(app);
    app.add_plugin(PhysicsPlugin{});
    return {};
}

}  // namespace whales
