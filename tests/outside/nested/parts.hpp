#pragma once

#include <shoal/ecs.hpp>

struct Leaf {
    int drift = 0;
};
SHOAL_REFLECT(Leaf, drift);

struct Wind {
    int speed = 0;
};
SHOAL_REFLECT(Wind, speed);

struct Fallen {};
SHOAL_REFLECT(Fallen);

extern "C" [[gnu::visibility("default")]] void add_weather(shoal::Schedule& schedule);
