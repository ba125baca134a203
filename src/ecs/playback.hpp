#pragma once

#include <shoal/ecs/commands.hpp>

namespace shoal::detail {

/// One application of a buffer. Like commands in a row are carried out together, where that gives the same result.
class CommandPlayer {
public:
    explicit CommandPlayer(Commands& buffer)
        : buffer_(buffer), editor_(Inside::editor(buffer.world_)), storage_(editor_.storage()) {}

    SkippedCommands run();

    /// Puts what the buffer gets from now on after all that it has.
    static void seal(Commands& buffer) { buffer.journal_.seal(); }
    /// Undoes the recording since the last `seal`.
    static void cancel_unsealed(Commands& buffer);

private:
    using Records = std::span<void* const>;

    // These carry out the first of the records, and perhaps some more, and return how many.
    std::size_t step(Records records);
    std::size_t spawn(Records records);
    std::size_t instantiate(Records records);

    void spawn_one(Command& command);
    void change(Command& command);

    Entity resolve(Entity entity) const;
    void resolve_fields(Command& command) const;
    bool holds_placeholder(Command& command) const;
    bool is_placeholder(const Reference& reference) const;
    bool is_own_placeholder(Entity entity) const;

    /// Counts the command as skipped unless the entity is alive.
    bool check_alive(Entity entity, std::string_view action, const TypeInfo* type = nullptr);
    void skip(std::initializer_list<Text> reason);

    Commands& buffer_;
    Editor& editor_;
    Storage& storage_;
    SkippedCommands skipped_;
};

}  // namespace shoal::detail
