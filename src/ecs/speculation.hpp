#pragma once

#include <map>

#include "ecs/image.hpp"

namespace shoal::detail {

/// Runs a world ahead and then takes all of that back, as a client does to learn where its avatar would be by now.
///
/// Unlike capturing and restoring a Snapshot, this works on any world and leaves no trace. Hooks are not called, events
/// and commands that were waiting still wait, and those of the run ahead are dropped. Only a value that cannot be
/// copied keeps what was written to it, with a warning.
///
/// A program may hold pointers into the memory that its values own. So the run works on copies of the components, whose
/// originals come back, and a singleton that it has not written is left alone.
class Speculation {
public:
    explicit Speculation(World& world) : world_(world), storage_(Inside::editor(world).storage()) {}

    void run(FunctionRef<void()> work);

private:
    void copy_singletons();
    void restore_singletons();
    void keep_original_components();
    std::vector<const TypeInfo*> uncopyable_components() const;
    void rescue(Entity entity, const TypeInfo& type, void* value);
    void rescue_parked();
    void move_uncopyable_values_into_image();
    void warn_of_lasting_writes();
    void release_values();

    World& world_;
    Storage& storage_;
    /// It keeps its memory from one run to the next.
    Image image_;
    std::vector<ValueArray> singletons_;
    /// The values that cannot be copied, and that the run has taken from their entities. By the hash of their type.
    std::map<std::pair<Entity, std::uint64_t>, ValueArray> rescued_;
    TypeMap<bool> warned_of_;
};

}  // namespace shoal::detail
