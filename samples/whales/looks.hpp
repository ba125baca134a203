#pragma once

#include <shoal/visual.hpp>

// The Look of each kind of entity. The simulation adds it at the spawn, and a client when the entity arrives.
namespace whales {

inline shoal::Look whale_look() {
    return {.model = "whales.whale", .shader = "whales.whale", .shine = 0.2F, .margin = 2, .max_glide = 2};
}

inline shoal::Look herring_look() {
    return {
        .model = "whales.herring", .shader = "whales.herring", .shine = 0.8F, .casts_shadow = false, .margin = 0.2F};
}

inline shoal::Look puff_look() {
    return {
        .model = "whales.bubbles", .shader = "whales.bubbles", .blend = shoal::Blend::add, .lit = false, .margin = 18};
}

inline shoal::Look splash_look() {
    return {
        .model = "whales.bubbles", .shader = "whales.splash", .blend = shoal::Blend::add, .lit = false, .margin = 10};
}

}  // namespace whales
