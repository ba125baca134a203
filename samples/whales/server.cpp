#include <shoal/flock.hpp>
#include <shoal/transform.hpp>

#include "whales/online.hpp"

namespace whales {
namespace {

using namespace shoal;

/// Turns the peers into Players before each tick, and gives them their whales after it.
class PeerInputs final : public AppObserver {
public:
    PeerInputs(App& app, float max_rewind) : world_(app.world()), max_rewind_(max_rewind) {}

private:
    bool supply_input() override {
        Players players;
        for (const Peer& peer : peers_.all) {
            players.seat(peer.id, {.present = true, .helm = peer.input<Helm>(), .remote = true});
            find_bites(peer, players.bites);
        }
        for (const Received<Start>& start : starts_.read()) {
            if (players.at(start.from).present) players.places[start.from].start = true;
        }
        world_.set_singleton(std::move(players));
        return true;
    }

    /// Lag compensation: finds the fish that were in a lunging whale's mouth as its player saw them. They have moved on
    /// by the time that the server hears of the lunge.
    void find_bites(const Peer& peer, std::vector<Bite>& bites) const {
        const auto* const whale = world_.try_get<const Whale>(peer.avatar);
        const auto* const body = world_.try_get<const Position>(peer.avatar);
        if (!whale || !body || !whale->lunging()) return;
        const vec3 mouth = body->value + whale->heading() * Whale::to_mouth;
        const float reach = Whale::mouth_radius + Herring::radius;
        const float furthest = reach + world_.singleton<const FlockSettings>().max_speed * max_rewind_;
        world_.query<Herring, const Position>().each([&](Entity fish, const Position& now) {
            if (glm::distance(now.value, mouth) > furthest) return;
            const std::optional<PastPose> seen = server_.seen_by(peer.id, fish);
            if (seen && glm::distance(seen->position, mouth) < reach) bites.push_back({peer.avatar, fish});
        });
    }

    /// Between rounds the computer steers, so there is nothing for a player to predict.
    void after_tick(double /*seconds*/) override {
        world_.query<const Whale, const Position>().each([&](Entity entity, const Whale& whale, const Position& at) {
            server_.set_avatar(whale.place, whale.played ? entity : Entity());
            server_.set_viewpoint(whale.place, at.value);
        });
        const auto changes_crew = [](const PeerEvent& event) { return event.kind != PeerEvent::Kind::refused; };
        if (std::ranges::none_of(comings_.read(), changes_crew)) return;
        Crew crew;
        for (const Peer& peer : peers_.all) {
            crew.names.resize(peer.id + 1);
            crew.names.back() = peer.name;
        }
        SHOAL_REQUIRE(server_.broadcast(crew), "the crew must fit a message");
    }

    World& world_;
    float max_rewind_;
    Server& server_ = world_.singleton<Server>();
    const Peers& peers_ = world_.singleton<const Peers>();
    EventReader<Received<Start>> starts_{world_};
    EventReader<PeerEvent> comings_{world_};
};

}  // namespace

Status check_seats(const ServerOptions& options) {
    if (options.max_clients <= max_whales) return {};
    return Error{"net.max_clients must be 64 at most, since a pod has no more places"};
}

void add_server(App& app, const ServerOptions& options) { app.observe<PeerInputs>(options.max_rewind); }

Status open_server(App& app, const ServerOptions& options) {
    if (Status fits = check_seats(options); !fits) return fits;
    if (Status listening = serve(app, protocol(), options); !listening) return listening;
    add_server(app, options);
    return {};
}

}  // namespace whales
