#pragma once

#include <shoal/jobs/timeline.hpp>

#include <deque>
#include <mutex>
#include <vector>

namespace shoal::detail {

/// The frame profiler's data: the last frames, and what each thread did in them.
class Profile {
public:
    static constexpr std::size_t max_frames = 600;
    static constexpr std::size_t max_spans = 100'000;

    struct Frame {
        std::int64_t begin = 0;
        std::int64_t end = 0;
        /// `Time::tick` at the end of the frame.
        std::uint64_t tick = 0;
        /// Whether the frame's spans were recorded, and are still held.
        bool traced = false;

        double ms() const { return static_cast<double>(end - begin) * 1e-6; }
    };

    /// What one system, background job or activity took in a frame.
    struct Cost {
        std::string_view name;
        Span::Kind kind;
        double ms = 0;
        /// The mean time that the same work took in each of the other traced frames, in milliseconds.
        double usual_ms = 0;
    };

    /// The timeline must outlive the profile.
    explicit Profile(Timeline& timeline) : timeline_(timeline) {}
    Profile(const Profile&) = delete;
    Profile& operator=(const Profile&) = delete;
    ~Profile() { set_tracing(false); }

    /// Ends the current frame at `now`, a reading of `Timeline::now`. The frame is discarded unless `keep` is set.
    void end_frame(std::int64_t now, std::uint64_t tick, bool keep);

    /// Starts or stops recording spans, from the next frame on.
    void set_tracing(bool tracing);

    const std::deque<Frame>& frames() const { return frames_; }
    /// How many spans the last traced frame had.
    std::size_t spans_a_frame() const { return spans_a_frame_; }

    /// The spans that overlap a frame, outer ones first.
    std::vector<Span> spans_of(const Frame& frame) const;

    /// What a frame was spent on, sorted by how far each cost is over its usual time.
    std::vector<Cost> costs_of(const Frame& frame) const;

private:
    Timeline& timeline_;
    Timeline::ListenerId listener_{};
    bool tracing_ = false;
    std::int64_t frame_begin_ = 0;
    std::size_t spans_a_frame_ = 20;
    std::deque<Frame> frames_;
    std::deque<Span> spans_;

    std::mutex mutex_;
    /// The spans that have ended since the last frame. Any thread adds to it, under `mutex_`.
    std::vector<Span> arrived_;
};

}  // namespace shoal::detail
