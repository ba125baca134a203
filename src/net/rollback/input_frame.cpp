#include "net/rollback/input_frame.hpp"

#include <shoal/core/type_registry.hpp>
#include <shoal/ecs/untyped.hpp>

namespace shoal::detail::net {
namespace {

/// All peers have the same entity ids, so an input names an entity by its index and the low bits of its generation.
constexpr unsigned entity_index_bits = 24;

NetId short_id(Entity entity) {
    return entity && entity.index + 1 < 1U << entity_index_bits
               ? entity.generation << entity_index_bits | (entity.index + 1)
               : 0;
}

Entity entity_with_short_id(const World& world, NetId id) {
    const std::uint32_t index = id % (1U << entity_index_bits) - 1;
    const Entity entity = index < untyped::index_count(world) ? untyped::entity_at(world, index) : Entity();
    return short_id(entity) == id ? entity : Entity();
}

}  // namespace

void write_frame(BitWriter& out, const InputFrame& frame, const InputFrame& previous,
                 const CompiledProtocol& protocol) {
    std::uint32_t unchanged = 0;
    for (std::size_t player = 0; player < frame.inputs.size(); ++player) {
        const Row& row = frame.inputs[player];
        if (row == previous.inputs[player]) {
            ++unchanged;
            continue;
        }
        out.flag(true);
        out.golomb(std::exchange(unchanged, 0));
        out.flag(!row.empty());
        const Row& before = previous.inputs[player].empty() ? protocol.default_input() : previous.inputs[player];
        for (std::size_t i = 1; i < row.size(); ++i) out.golomb(zigzag(row[i] - before[i]));
    }
    out.flag(false);
    out.flag(frame.hash.has_value());
    if (frame.hash) out.u32(*frame.hash);
}

void read_frame(BitReader& in, InputFrame& frame, const CompiledProtocol& protocol) {
    for (std::size_t player = 0; in.flag(); ++player) {
        player += in.golomb_below(frame.inputs.size() - player);
        if (!in.ok()) return;
        Row& row = frame.inputs[player];
        if (!in.flag()) {
            row.clear();
            continue;
        }
        if (row.empty()) row = protocol.default_input();
        for (std::size_t i = 1; i < row.size(); ++i) row[i] += unzigzag(in.golomb());
        if (!protocol.check_input(row)) in.fail();
    }
    frame.hash = in.flag() ? std::optional(in.u32()) : std::nullopt;
}

InputAdapter::InputAdapter(App& app, const CompiledProtocol& protocol)
    : world_(app.world()), protocol_(protocol), source_(world_.singleton<PlayerInputSource>()) {
    const TypeRegistry registry;
    for (const TypeInfo* input : app.inputs()) {
        if (*input != *source_.singleton) other_inputs_.push_back(registry.find(*input));
    }
}

Row InputAdapter::sample(int player) {
    auto& devices = world_.singleton<Input>();
    devices.set_player_count(1);
    Row row = protocol_.make_input([&](void* input) { source_.read(world_, {player, devices}, input); }, short_id);
    devices.end_tick();
    const Status valid = protocol_.nudge_input_into_range(row);
    SHOAL_REQUIRE(valid, "the server would refuse this client's input: ", valid.error().message);
    return row;
}

void InputAdapter::apply(const InputFrame& frame) {
    source_.advance(world_, source_.max_players, [&](int player, void* input) {
        const Row& row = frame.inputs[player];
        if (row.empty()) return false;
        protocol_.with_input(
            row, [&](NetId id) { return entity_with_short_id(world_, id); },
            [&](const void* value) { std::memcpy(input, value, source_.type->size); });
        return true;
    });
    for (const TypeRegistration* input : other_inputs_)
        untyped::set_singleton(world_, input->type, ValueArray(input->type, input->construct).at(0));
}

}  // namespace shoal::detail::net
