#pragma once

#include <shoal/ecs/world.hpp>

namespace shoal {

/// Runs a world ahead and then rolls all of that back, as client-side prediction does to learn where an avatar would be
/// by now.
///
/// Unlike capturing and restoring a Snapshot, a speculation works on any world and leaves no trace. Hooks are not
/// called, events and commands that were waiting still wait, and those of the run ahead are dropped. Only a value that
/// cannot be copied keeps what was written to it, with a warning.
///
/// A program may hold pointers into the memory that its values own. So the run works on copies of the components, whose
/// originals come back, and a singleton that it has not written is left alone.
class Speculation {
public:
    /// `world` must outlive the speculation. Keep the object, since it reuses its memory from one run to the next.
    explicit Speculation(World& world);
    Speculation(const Speculation&) = delete;
    Speculation& operator=(const Speculation&) = delete;
    ~Speculation();

    /// Calls `work`, and then undoes what `work` did to the world, also if it throws. The call needs the world to
    /// itself. It fails a check inside another `run` of this object, or while events are being read.
    void run(FunctionRef<void()> work);

private:
    class State;

    std::unique_ptr<State> state_;
};

}  // namespace shoal
