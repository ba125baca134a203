#pragma once

namespace shoal::detail {

/// Chooses the sample count of multisample anti-aliasing (MSAA) from what frames cost to draw. It turns MSAA off where
/// the driver cannot afford it, and tries again once frames are cheap, each time after twice as long.
class AdaptiveMsaa {
public:
    static constexpr int full_samples = 4;
    static constexpr double slow_seconds = 0.05;

    int samples() const { return is_reduced_ ? 1 : full_samples; }

    /// Records the time that a frame took to draw, leaving out any long wait for the display.
    void add_frame(double seconds) {
        const bool speaks_for_change = is_reduced_ ? seconds < cheap_seconds : seconds > slow_seconds;
        frames_in_a_row_ = speaks_for_change ? frames_in_a_row_ + 1 : 0;
        if (frames_in_a_row_ < (is_reduced_ ? cheap_frames_needed_ : slow_frames_tolerated)) return;
        if (is_reduced_ && cheap_frames_needed_ < most_cheap_frames_needed) cheap_frames_needed_ *= 2;
        is_reduced_ = !is_reduced_;
        frames_in_a_row_ = 0;
    }

private:
    /// A frame under this time is cheap. It is just over one refresh of a 30 Hz display.
    static constexpr double cheap_seconds = 0.035;
    static constexpr int slow_frames_tolerated = 6;
    static constexpr int most_cheap_frames_needed = 30'000;

    bool is_reduced_ = false;
    int frames_in_a_row_ = 0;
    int cheap_frames_needed_ = 120;
};

}  // namespace shoal::detail
