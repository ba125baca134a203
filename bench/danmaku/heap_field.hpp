#pragma once

#include <memory>

#include "danmaku/flight.hpp"

namespace bench {

/// What a tick's bullets have done to the ship.
struct Touches {
    danmaku::vec2 ship;
    std::uint64_t grazes = 0;
    bool is_hit = false;
};

/// Anything in the game, as an object-oriented engine has it.
class Actor {
public:
    virtual ~Actor() = default;

    /// Runs one tick of the actor, and returns whether it lives on.
    virtual bool update(Touches& touches) = 0;
    virtual danmaku::vec2 place() const = 0;
};

/// The baseline: a stress run with one heap object a bullet, and a virtual update. It has the game's arithmetic and
/// random numbers, so its bullets are the game's to the last bit.
class HeapField {
public:
    /// Copies the set-up from `world`, which holds a stress run before its first tick.
    explicit HeapField(const shoal::World& world);

    void tick(danmaku::vec2 ship);

    const std::vector<std::unique_ptr<Actor>>& actors() const { return actors_; }
    /// The player, of which only the grazes, hits and shield are kept up to date.
    const danmaku::Player& player() const { return player_; }

private:
    danmaku::Script script_;
    int wanted_;
    danmaku::Game game_;
    danmaku::Player player_;
    /// The motion of each of the Script's kinds of bullet.
    std::vector<danmaku::BulletMotion> courses_;
    std::vector<std::unique_ptr<Actor>> actors_;
};

}  // namespace bench
