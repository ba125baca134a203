#include "whales/hints.hpp"

#include "whales/whales.hpp"

namespace whales {

std::string_view hint_for(const shoal::World& world, const Whale& whale, vec3 place, const Swarm* prey) {
    if (!whale.lunging() && whale.since_lunge < Whale::lunge_interval && whale.mouthful < 10 && place.y < -5)
        return "In open water they get away. Trap them against the surface first.";
    if (place.y > Whale::breathing_height && whale.breath < 0.95F) return "Stay up here until your breath is full.";
    const float closed = prey ? enclosure(world, prey->center) : 0;
    const float away = prey ? glm::distance(chart(place), chart(prey->center)) : INFINITY;
    if (closed > 0.9F && away < 16 && whale.breath > 0 && place.y < prey->center.y) {
        if (away > 5) return "The net is closed. Turn in under its middle.";
        return prey->center.y > -5 && glm::distance(place, prey->center) < 13
                   ? "They are against the surface. Lunge! (Shift)"
                   : "Rise through the net (W), and drive them up.";
    }
    if (whale.breath < 0.15F) return "Out of breath. Go up for air (W).";
    if (!prey) return {};
    if (away > 16) return "Swim to the marked school, and get below it (S).";
    if (place.y > prey->center.y - 5) return "Dive below the school (S), where it does not see you.";
    return whale.blowing ? "Keep turning and blowing (Space) until the ring is closed."
                         : "Circle under the school (hold A or D), and blow bubbles (hold Space).";
}

}  // namespace whales
