#pragma once

#include <shoal/ecs.hpp>

#include <atomic>

namespace parts {

struct Position {
    float x = 0, y = 0, z = 0;
};
SHOAL_REFLECT(Position, x, y, z);

struct Velocity {
    float x = 0, y = 0, z = 0;
};
SHOAL_REFLECT(Velocity, x, y, z);

struct Health {
    int points = 0;
};
SHOAL_REFLECT(Health, points);

struct Name {
    std::string text;
};
SHOAL_REFLECT(Name, text);

struct Hungry {};
SHOAL_REFLECT(Hungry);

struct Asleep {};

/// Counts its living copies, and knows if it was moved by copying its bytes.
class Tracked {
public:
    static inline std::atomic<int> alive = 0;
    /// The copy that takes this to zero throws.
    static inline std::atomic<int> copies_left = -1;

    explicit Tracked(int number = 0) : value(number) { ++alive; }
    Tracked(const Tracked& other) : value(other.value) {
        if (--copies_left == 0) throw std::bad_alloc();
        ++alive;
    }
    Tracked(Tracked&& other) noexcept : value(other.value) { ++alive; }
    ~Tracked() { alive -= intact() ? 1 : 1'000'000; }

    bool intact() const { return self_ == this; }

    int value;

private:
    const Tracked* self_ = this;
};

}  // namespace parts
