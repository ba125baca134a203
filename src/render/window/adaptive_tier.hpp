#pragma once

#include <shoal/visual/quality.hpp>

#include <algorithm>

namespace shoal::detail {

/// Chooses the QualityTier from what frames cost to draw. It steps down while they are slow, and up while they are
/// cheap, but waits four times as long for that after each step down.
class AdaptiveTier {
public:
    static constexpr double slow_seconds = 0.05;

    explicit AdaptiveTier(QualityTier first = QualityTier::high) : tier_(first) {}

    QualityTier tier() const { return tier_; }

    /// Records the time that a frame took to draw, leaving out any long wait for the display.
    void add_frame(double seconds) {
        slow_frames_ = seconds > slow_seconds && tier_ != QualityTier::low ? slow_frames_ + 1 : 0;
        cheap_frames_ = seconds < cheap_seconds && tier_ != QualityTier::high ? cheap_frames_ + 1 : 0;
        const bool drops = slow_frames_ >= slow_frames_tolerated;
        if (!drops && cheap_frames_ < cheap_frames_needed_) return;
        if (drops) cheap_frames_needed_ = std::min(4 * cheap_frames_needed_, most_cheap_frames_needed);
        tier_ = static_cast<QualityTier>(static_cast<int>(tier_) + (drops ? -1 : 1));
        slow_frames_ = cheap_frames_ = 0;
    }

private:
    /// A frame under this time is cheap. It is just over one refresh of a 50 Hz display.
    static constexpr double cheap_seconds = 0.021;
    /// A few slow frames may only have compiled shaders or uploaded a level.
    static constexpr int slow_frames_tolerated = 6;
    static constexpr int most_cheap_frames_needed = 30'000;

    QualityTier tier_;
    int slow_frames_ = 0;
    int cheap_frames_ = 0;
    int cheap_frames_needed_ = 60;
};

}  // namespace shoal::detail
