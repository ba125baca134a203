#pragma once

#include <shoal/app/settings.hpp>
#include <shoal/core/reflect.hpp>

namespace shoal {

/// Singleton: makes the network of this server or client worse than it is, in both directions, to try a game with. It
/// may be set at any time.
struct LinkConditions {
    static constexpr bool shoal_transient = true;

    /// Each way takes half of the first, give or take up to the second.
    float round_trip_ms = 0;
    float jitter_ms = 0;
    /// The shares of packets that are lost, come twice, and are overtaken by those of the next 50 ms. A reliable packet
    /// that is lost comes a round trip later, and holds up those behind it.
    float loss = 0;
    float duplication = 0;
    float reordering = 0;
    int seed = 0;

    /// Offers each field as the setting "link." + its name.
    void add_to(Settings& settings);
};
SHOAL_REFLECT(LinkConditions, round_trip_ms, jitter_ms, loss, duplication, reordering, seed);

}  // namespace shoal
