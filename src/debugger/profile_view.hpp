#pragma once

#include <optional>

#include "debugger/profile.hpp"

namespace shoal::detail {

/// The graph of frame times, and the timeline of the latest frame or of one that is picked.
class ProfileView {
public:
    void draw(const Profile& profile);

    /// Whether the user has picked a frame. The caller then keeps no new frames, so that the graph stands still.
    bool has_pick() const { return picked_.has_value(); }

private:
    void draw_graph(const Profile& profile);
    void draw_timeline(const Profile& profile, const Profile::Frame& frame);
    void draw_costs() const;
    void pick(const Profile& profile, std::optional<Profile::Frame> frame);

    std::optional<Profile::Frame> picked_;
    std::vector<Profile::Cost> costs_;
    /// The part of the frame that the timeline shows, as fractions of the frame's length.
    double view_begin_ = 0;
    double view_width_ = 1;
};

}  // namespace shoal::detail
