#pragma once

#include <shoal/jobs/timeline.hpp>

#include <deque>
#include <mutex>
#include <vector>

namespace shoal::detail {

/// The last frames, and what each thread did in them.
class Profile {
public:
    static constexpr std::size_t max_frames = 600;
    static constexpr std::size_t max_spans = 100'000;

    struct Frame {
        std::int64_t begin = 0;
        std::int64_t end = 0;
        /// `Time::tick` at its end.
        std::uint64_t tick = 0;
        /// Whether its spans are known.
        bool traced = false;

        double ms() const { return static_cast<double>(end - begin) * 1e-6; }
    };

    /// What one system, background job or activity took in a frame.
    struct Cost {
        std::string_view name;
        Span::Kind kind;
        double ms = 0;
        /// Its mean over the other traced frames.
        double usual_ms = 0;
    };

    /// The timeline must outlive it.
    explicit Profile(Timeline& timeline) : timeline_(timeline) {}
    Profile(const Profile&) = delete;
    Profile& operator=(const Profile&) = delete;
    ~Profile() { set_tracing(false); }

    /// Ends the frame that is under way, at a reading of `Timeline::now`. One that is not to be kept leaves no trace.
    void end_frame(std::int64_t now, std::uint64_t tick, bool keep);

    /// From the next frame on.
    void set_tracing(bool tracing);

    const std::deque<Frame>& frames() const { return frames_; }
    /// How many spans the last traced frame had.
    std::size_t spans_a_frame() const { return spans_a_frame_; }

    /// Those that overlap it, outer ones first.
    std::vector<Span> spans_of(const Frame& frame) const;

    /// What took longest compared with its usual time comes first.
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
    /// Since the last frame, from any thread.
    std::vector<Span> arrived_;
};

}  // namespace shoal::detail
