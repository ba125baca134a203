// A library that is loaded at run time, with its own copy of all that the headers define.

#include "parts.hpp"

void add_weather(shoal::Schedule& schedule) {
    schedule.add("blow", [](shoal::Query<Leaf> leaves, const Wind& wind, shoal::Commands& commands) {
        leaves.par_each(
            [&](shoal::Entity self, Leaf& leaf) {
                leaf.drift += wind.speed;
                if (self.index % 2 == 0) commands.add(self, Fallen{});
            },
            64);
    });
}
