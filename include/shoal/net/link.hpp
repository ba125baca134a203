#pragma once

#include <shoal/app/settings.hpp>
#include <shoal/core/reflect.hpp>

namespace shoal {

/// Singleton: the settings of the network simulator, which adds latency, jitter and packet loss to this server or
/// client in both directions, over any transport. It may be set at any time.
struct LinkConditions {
    static constexpr bool shoal_transient = true;

    /// The added latency. Each direction takes half of it.
    float round_trip_ms = 0;
    /// The most by which a packet is earlier or later than the latency says.
    float jitter_ms = 0;
    /// The share of packets that are lost, from 0 to 1. A lost reliable packet comes a round trip later, and holds up
    /// those behind it.
    float loss = 0;
    /// The share of unreliable packets that arrive twice.
    float duplication = 0;
    /// The share of unreliable packets that are held back for 50 ms, so that later ones overtake them.
    float reordering = 0;
    /// Seeds the random choice of the packets that are affected.
    int seed = 0;

    /// Offers each field as the setting "link." + its name.
    void add_to(Settings& settings);
};
SHOAL_REFLECT(LinkConditions, round_trip_ms, jitter_ms, loss, duplication, reordering, seed);

}  // namespace shoal
