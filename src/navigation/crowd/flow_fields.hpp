#pragma once

#include <shoal/ecs/world.hpp>

#include <map>

#include "navigation/search/flow_solver.hpp"
#include "navigation/search/world_frames.hpp"

namespace shoal::detail::nav {

/// The world's cache of the solutions of its flow fields. A FlowField holds only their inputs, and says when one
/// version replaces another. A warm cache spreads the work over the ticks until then; a cold one catches up at once.
class FlowFields {
public:
    /// Where a goal is now. The solution knows only where it was some ticks ago.
    struct LiveGoal {
        Place place;
        bool is_on_mesh = false;
    };
    /// A field that agents can follow.
    struct Field {
        Entity entity;
        FlowSolver followed;
        FlowSolver next;
        /// The versions that those two have replaced, the latest last, to which a rollback may return. A world that has
        /// never been restored keeps none.
        std::vector<FlowSolver> earlier;
        /// For each goal of `followed`. One that is gone has no place.
        std::vector<LiveGoal> goals;
        bool is_ready = false;
    };

    explicit FlowFields(const World& /*world*/) {}

    /// Does one tick's work on each field of the world. Returns false if it left one out for a wrong value.
    bool update(World& world, const Surface& surface, std::uint32_t budget, float dt);

    /// The field of an entity as of the last update, or null if it has none that is ready.
    const Field* find(Entity entity) const {
        const auto found = fields_.find(entity);
        return found != fields_.end() && found->second.is_ready ? &found->second : nullptr;
    }

private:
    void request(const World& world, const Surface& surface, WorldFrames& frames, FlowField& field, float seconds);
    void measure_crowding(const World& world, const Mesh& mesh);

    std::map<Entity, Field> fields_;
    /// How much of each polygon agents cover in this tick. It is empty until a field asks.
    std::vector<float> coverage_;
};

}  // namespace shoal::detail::nav
