#pragma once

#include <optional>

#include "debugger/profile.hpp"

namespace shoal::detail {

/// The graph of frame times, and the timeline of the latest frame or of one that is picked.
class ProfileView {
public:
    void draw(const Profile& profile);

    /// While a frame is picked, the graph is to stand still.
    bool has_pick() const { return picked_.has_value(); }

private:
    void draw_graph(const Profile& profile);
    void draw_timeline(const Profile& profile, const Profile::Frame& frame);
    void draw_costs() const;
    void pick(const Profile& profile, std::optional<Profile::Frame> frame);

    std::optional<Profile::Frame> picked_;
    std::vector<Profile::Cost> costs_;
    /// The part of the frame that the timeline shows, as shares of it.
    double view_begin_ = 0;
    double view_width_ = 1;
};

}  // namespace shoal::detail
