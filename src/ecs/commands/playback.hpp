#pragma once

#include <shoal/ecs/commands.hpp>

namespace shoal::detail {

/// Plays back one command buffer, once. Consecutive commands of the same kind are batched where that gives the same
/// result.
class CommandPlayer {
public:
    explicit CommandPlayer(Commands& buffer)
        : buffer_(buffer),
          structural_(WorldInternals::structural_changes(buffer.world_)),
          storage_(structural_.storage()) {}

    SkippedCommands run();

    /// Makes all commands that the buffer gets from now on sort after those that it has.
    static void seal(Commands& buffer) { buffer.log_.seal(); }
    /// Cancels the commands that were recorded since the last `seal`.
    static void cancel_unsealed(Commands& buffer);

private:
    using Records = std::span<void* const>;

    // Each of the next three applies the first of `records`, with any that can join its batch, and returns how many it
    // applied.
    std::size_t step(Records records);
    std::size_t spawn(Records records);
    std::size_t instantiate(Records records);

    void spawn_one(Command& command);
    void change(Command& command);

    Entity resolve(Entity entity) const;
    void resolve_fields(Command& command) const;
    bool holds_placeholder(Command& command) const;
    bool is_placeholder(const EntityReference& reference) const;
    bool is_own_placeholder(Entity entity) const;

    /// Returns whether the entity is alive, and counts the present command as skipped if not.
    bool check_alive(Entity entity, std::string_view action, const TypeInfo* type = nullptr);
    void skip(std::initializer_list<Text> reason);

    Commands& buffer_;
    StructuralChanges& structural_;
    Storage& storage_;
    SkippedCommands skipped_;
};

}  // namespace shoal::detail
