#pragma once

#include <shoal/audio/sound.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

namespace shoal::detail {

/// A parameter that one thread aims at a value, and that the audio thread moves there in a straight line.
class Ramp {
public:
    /// A gain that changed faster than this would click.
    static constexpr float shortest_seconds = 0.005F;

    explicit Ramp(float value) : goal_(std::bit_cast<std::uint64_t>(Goal{value, 0})), value_(value) {}

    void aim(float value, float seconds = 0) {
        const Goal goal{value, seconds > shortest_seconds ? std::min(seconds, 1e4F) : shortest_seconds};
        goal_.store(std::bit_cast<std::uint64_t>(goal), std::memory_order_relaxed);
    }
    float goal() const { return std::bit_cast<Goal>(goal_.load(std::memory_order_relaxed)).value; }

    // For the audio thread.

    float value() const { return static_cast<float>(value_); }
    void advance(std::size_t frames) {
        const std::uint64_t bits = goal_.load(std::memory_order_relaxed);
        const auto [goal, seconds] = std::bit_cast<Goal>(bits);
        if (value_ == goal) return void(seen_ = bits);
        if (std::exchange(seen_, bits) != bits) per_frame_ = std::abs(goal - value_) / (seconds * Sound::rate);
        const double most = per_frame_ * static_cast<double>(frames);
        value_ = std::abs(goal - value_) <= most ? goal : value_ + std::copysign(most, goal - value_);
    }

private:
    struct Goal {
        float value;
        float seconds;
    };

    std::atomic<std::uint64_t> goal_;
    std::uint64_t seen_ = 0;
    double value_;
    double per_frame_ = 0;
};

}  // namespace shoal::detail
