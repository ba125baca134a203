#pragma once

#include <shoal/app/players.hpp>

#include "net/protocol/compiled_protocol.hpp"

namespace shoal::detail::net {

/// All players' inputs for one tick, as the server has confirmed them or as a client predicts them.
struct InputFrame {
    /// By player. The row of one who is absent is empty.
    std::vector<Row> inputs;
    /// The server's `short_hash` after the tick. A relay has none.
    std::optional<std::uint32_t> hash = {};
};

/// The part of the state hash that peers compare.
inline std::uint32_t short_hash(const World& world) { return static_cast<std::uint32_t>(world.state_hash()); }

/// Encodes a frame as its difference from the one before. A player whose input is unchanged takes no bit.
void write_frame(BitWriter& out, const InputFrame& frame, const InputFrame& previous, const CompiledProtocol& protocol);
/// Turns the previous frame into the next. Fails the reader if that is malformed, or has an input that is not valid.
void read_frame(BitReader& in, InputFrame& frame, const CompiledProtocol& protocol);

/// Carries inputs between the rows of the network and the singletons of an app.
class InputAdapter {
public:
    InputAdapter(App& app, const CompiledProtocol& protocol);

    /// A frame in which nobody is present.
    InputFrame blank_frame() const { return {std::vector<Row>(source_.max_players)}; }
    /// Reads the devices, and returns the input of the player at this machine. Fails a check if it is not valid.
    Row sample(int player);
    /// Sets all inputs of the app for the next tick. Those that are not the players' get their default values, since
    /// their sources would give each peer another.
    void apply(const InputFrame& frame);

private:
    World& world_;
    const CompiledProtocol& protocol_;
    PlayerInputSource& source_;
    std::vector<const TypeRegistration*> other_inputs_;
};

}  // namespace shoal::detail::net
