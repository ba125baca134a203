#pragma once

#include <shoal/ecs/detail/component.hpp>

namespace shoal {
class World;
}

namespace shoal::detail {

/// Describes the values that follow a Command in memory: their types, and their offsets from the start of the command.
struct CommandPayload {
    TypeList types;
    const std::uint32_t* offsets = nullptr;
    /// The size and alignment of the whole record: the Command and its values.
    std::size_t size = 0;
    std::size_t alignment = 0;
    bool needs_destroying = false;
    bool has_shared = false;
    bool has_sparse = false;
};

/// One recorded structural change in a command buffer.
struct Command {
    enum class Action : std::uint8_t {
        spawn,
        instantiate,
        destroy,
        add,
        set,
        remove,
        toggle,
        enable,
        parent,
        relate,
        unrelate,
        call,
        cancelled
    };

    Action action;
    /// For `toggle` and `enable`, the new state. For `call`, whether the function takes an entity.
    bool on = false;
    const CommandPayload* payload = nullptr;
    /// The entity that the command changes. For `spawn`, `instantiate` and `call`, the entity that the command made,
    /// once it has been applied.
    Entity target = {};
    /// The prefab of `instantiate`, the new parent of `parent`, the target of a pair, or the entity that `call` passes
    /// to its function.
    Entity other = {};
    union {
        std::size_t count;
        const TypeInfo* type;
        void (*call)(Command& self, World& world, Entity given);
    } extra = {};

    void* value(std::size_t index) { return reinterpret_cast<std::byte*>(this) + payload->offsets[index]; }
};

template <class... Ts>
constexpr std::array<std::uint32_t, sizeof...(Ts) + 1> payload_offsets() {
    std::size_t end = sizeof(Command);
    [[maybe_unused]] const auto place = [&](const TypeInfo& type) {
        const std::size_t offset = align_up(end, type.alignment);
        end = offset + type.size;
        return static_cast<std::uint32_t>(offset);
    };
    return {place(type_info<Ts>)..., static_cast<std::uint32_t>(end)};
}

template <class... Ts>
inline constexpr std::array offsets_of = payload_offsets<Ts...>();

template <class... Ts>
constexpr std::size_t payload_alignment() {
    std::size_t alignment = alignof(Command);
    ((alignment = alignof(Ts) > alignment ? alignof(Ts) : alignment), ...);
    return alignment;
}

template <class... Ts>
inline constexpr CommandPayload payload_of{type_list<Ts...>,
                                           offsets_of<Ts...>.data(),
                                           offsets_of<Ts...>.back(),
                                           payload_alignment<Ts...>(),
                                           (!std::is_trivially_destructible_v<Ts> || ...),
                                           (is_shared<Ts> || ...),
                                           (is_sparse<Ts> || ...)};

}  // namespace shoal::detail
