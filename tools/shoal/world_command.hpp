#pragma once

#include "command_line.hpp"
#include "runner/words.hpp"

namespace tool {

/// The words of `shoal run`, `serve` or `join`.
class WorldCommand {
public:
    enum class Role : std::uint8_t { alone, server, client };

    WorldCommand(Words& parent, Role role);
    WorldCommand(const WorldCommand&) = delete;
    WorldCommand& operator=(const WorldCommand&) = delete;

    const Words& words() const { return words_; }

    /// After the parent has split the line.
    shoal::Result<Command> finish();

private:
    void add_online_flags(Role role);

    Words& words_;
    WorldOptions options_;
};

}  // namespace tool
