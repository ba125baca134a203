#pragma once

#include <shoal/ecs/detail/component.hpp>

namespace shoal {
class World;
}

namespace shoal::detail {

/// The types of the values that follow a Command in memory, and where each lies from the start of that command.
struct Payload {
    TypeList types;
    const std::uint32_t* offsets = nullptr;
    /// Of the whole record.
    std::size_t size = 0;
    std::size_t alignment = 0;
    bool needs_destroying = false;
    bool has_shared = false;
};

/// One recorded change.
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
        call,
        cancelled
    };

    Action action;
    /// The new state of a switch. For a call, whether it is given an entity.
    bool on = false;
    const Payload* payload = nullptr;
    /// For a spawn, an instantiate or a call: the entity that it made, once it has been applied.
    Entity target = {};
    /// The prefab, the parent, or what a call is given.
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
inline constexpr Payload payload_of{type_list<Ts...>,
                                    offsets_of<Ts...>.data(),
                                    offsets_of<Ts...>.back(),
                                    payload_alignment<Ts...>(),
                                    (!std::is_trivially_destructible_v<Ts> || ...),
                                    (is_shared<Ts> || ...)};

}  // namespace shoal::detail
