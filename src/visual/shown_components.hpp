#pragma once

#include <shoal/ecs/untyped.hpp>
#include <shoal/visual/local_objects.hpp>
#include <shoal/visual/smoothing.hpp>

namespace shoal::detail {

/// Visits the components of one type in a world and among its local objects, each with the matrix that the picture
/// shows. Interpolating makes the world remember the past of all its entities, so that starts only once one of these
/// has moved.
template <class T>
class ShownComponents {
public:
    /// Calls `visit(entity, is_local, component, matrix)`.
    void each(const World& world, const auto& visit) {
        const Checkpoint since = std::exchange(seen_until_, world.checkpoint());
        each_chunk(world, [&](const untyped::ChunkView& chunk, const T* values, std::size_t matrices) {
            has_moved_ |= chunk.written(matrices) > since && !(chunk.rearranged() > since);
            const auto* const own = static_cast<const LocalToWorld*>(chunk.column(matrices).at(0));
            for (std::size_t row = 0; row < chunk.size(); ++row) {
                const Entity entity = chunk.entities()[row];
                visit(entity, false, values[row],
                      (has_moved_ ? shown_transform(world, entity).value_or(own[row]) : own[row]).value);
            }
        });
        const auto* const locals = world.try_singleton<LocalObjects>();
        if (!locals) return;
        each_chunk(locals->world(), [&](const untyped::ChunkView& chunk, const T* values, std::size_t matrices) {
            const auto* const own = static_cast<const LocalToWorld*>(chunk.column(matrices).at(0));
            for (std::size_t row = 0; row < chunk.size(); ++row)
                visit(chunk.entities()[row], true, values[row], own[row].value);
        });
    }

private:
    static void each_chunk(const World& world, const auto& visit) {
        static constexpr untyped::Term terms[] = {{untyped::Term::Kind::with, &type_info<T>},
                                                  {untyped::Term::Kind::with, &type_info<LocalToWorld>}};
        untyped::Query(world, terms).each_archetype([&](const untyped::ArchetypeView& archetype) {
            const std::size_t values = archetype.column_of(type_info<T>).value_or(0);
            const std::size_t matrices = archetype.column_of(type_info<LocalToWorld>).value_or(0);
            for (std::size_t index = 0; index < archetype.chunk_count(); ++index) {
                const untyped::ChunkView chunk = archetype.chunk(index);
                visit(chunk, static_cast<const T*>(chunk.column(values).at(0)), matrices);
            }
        });
    }

    Checkpoint seen_until_ = {};
    bool has_moved_ = false;
};

}  // namespace shoal::detail
