#pragma once

#include <shoal/ecs/snapshot.hpp>

#include "net/rollback/rollback_codec.hpp"
#include "net/security/rate_limit.hpp"

namespace shoal::detail::net {

/// What a server sends in one transfer. Several clients may share it.
struct Transfer {
    /// All but `transfer` is filled in.
    Offer offer;
    std::string bytes;
};

/// Makes the saves from which clients start. Each stalls the server for a moment, so a recent one is shared, and those
/// of the past are rationed.
class SaveSource {
public:
    SaveSource(App& app, InputAdapter& inputs, const FrameLog& log);

    /// Call this before each tick that the server simulates. It keeps a snapshot (a keyframe) of some, and warns
    /// if the world can no longer be saved.
    void before_tick();
    /// Call this when the world has been edited, so that nothing earlier leads to it.
    void forget_past();
    /// Frees a shared save that has grown too old.
    void expire();

    /// A save of the present, or of a moment ago.
    Result<std::shared_ptr<const Transfer>> recent();
    /// For a desync: the save at the start of a past tick, and a replay that leads to it. Null if that tick is out of
    /// reach, or too many have been asked for. Spectators get only half of the ration.
    std::shared_ptr<const Transfer> past(Tick tick, bool is_for_player, double now);

private:
    /// Saves the world, which is at the start of `tick`.
    Result<std::shared_ptr<const Transfer>> save(Tick tick, std::string_view replay);

    App& app_;
    InputAdapter& inputs_;
    const FrameLog& log_;
    History keyframes_;
    std::shared_ptr<const Transfer> recent_;
    bool has_warned_ = false;
    TokenBucket past_limit_{0.2, 4};
};

}  // namespace shoal::detail::net
