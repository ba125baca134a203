#include <shoal/physics.hpp>

#include "whales/online.hpp"

namespace whales {

using namespace shoal;

Status Crew::shoal_validate() const {
    const auto is_long = [](const std::string& name) { return name.size() > 128; };
    return names.size() > max_whales || std::ranges::any_of(names, is_long) ? Error{"it is too long"} : Status();
}

Protocol protocol() {
    constexpr float centimetre = 0.01F;
    constexpr float turn = 2 * math::pi;
    // The range of interest covers all of the usual sea, and further than one can see in a larger.
    constexpr float sight = 150;

    Protocol protocol("whales 1");
    protocol.input<Helm>({{.step = 1.0F / 128}}).message<Start>(Sender::client).message<Crew>(Sender::server);
    protocol.singleton<Round>({{"stage"},
                               {"seconds", 0.05F},
                               {"number"},
                               {"extent"},
                               {"scores"},
                               {"best"},
                               {"caught"},
                               {"caught_at_surface"},
                               {"lunges"}});
    protocol.singleton<Ocean>().singleton<PhysicsSettings>().singleton<Hunts>({{"teams.prey"}});

    // A whale sends all that its swimming depends on, since its player predicts that.
    protocol.entities<Whale>({.importance = 3})
        .with<Whale>({{"place"},
                      {"played"},
                      {"yaw", 0.002F, turn},
                      {"pitch", 0.002F},
                      {"bank", 0.004F},
                      {"stroke", 0.02F, turn},
                      {"breath", 0.01F},
                      {"blowing"},
                      {.name = "since_lunge", .step = 0.02F, .jump = 1},
                      {"mouthful"}})
        .with<Position>({{.step = centimetre, .jump = 10}})
        .with<Velocity>({{.step = 0.05F}});
    // A fish faces where it goes, which a client can see for itself.
    protocol.entities<Herring>({.range = sight, .remembered = true})
        .with<Position>({{.step = centimetre}})
        .with<Scale>({{.step = 0.02F}});
    protocol.entities<Swarm>({.importance = 2})
        .with<Swarm>({{"size"}, {.name = "center", .step = 0.05F, .jump = 5}, {"drift", 0.05F}});
    // Puffs and splashes change at a steady rate, which a client can extrapolate for long.
    protocol.entities<Puff>({.importance = 0.4F, .range = sight / 2})
        .with<Puff>({{.step = 0.02F}})
        .with<Position>({{.step = 0.05F}});
    protocol.entities<Splash>({.range = sight}).with<Splash>({{.step = 0.02F}}).with<LocalToWorld>({{.step = 0.05F}});
    return protocol;
}

}  // namespace whales
