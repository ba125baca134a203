#include "net/protocol/row_access.hpp"

#include <shoal/ecs/untyped.hpp>

#include <algorithm>

namespace shoal::detail::net {
namespace {

bool is_disabled(const World& world, Entity entity, const TypeInfo& type) {
    return type.kind == ComponentKind::enableable && !untyped::enabled(world, entity, type);
}

/// Sets a Parent through the world, which maintains the hierarchy. A parent that has not arrived, or would close a
/// cycle, counts as none for now.
void apply_parent(World& world, Entity child, Entity parent) {
    const auto* const had = world.try_get<const Parent>(child);
    if ((had ? had->entity : Entity()) == parent) return;
    if (!world.alive(parent) || !world.set_parent(child, parent)) static_cast<void>(world.set_parent(child, {}));
}

/// Sets a shared component, which cannot be written in place. It is never interpolated, since each value that lies
/// between would need an archetype.
void apply_shared(World& world, Entity entity, const RowLayout& layout, const LayoutPart& part, const Word* row,
                  EntityOf entity_of) {
    const TypeInfo& type = *part.type.info;
    part.type.with_default([&](void* fresh) {
        layout.write(part, fresh, row, nullptr, entity_of, [] {});
        if (!type.operations.equal(fresh, fresh)) return;  // It holds a NaN, which a world refuses to share.
        if (const void* const value = untyped::get(world, entity, type)) {
            Word had[RowLayout::max_columns];
            Word wanted[RowLayout::max_columns];
            const auto index_of = [](Entity named) { return named ? named.index + 1 : 0; };
            layout.read(part, value, had, index_of);
            layout.read(part, fresh, wanted, index_of);
            if (std::equal(had + part.first, had + part.first + part.count, wanted + part.first)) return;
        }
        untyped::add(world, entity, type, fresh);
    });
}

void apply_singleton(World& world, const RowLayout& layout, const Word* row, EntityOf entity_of) {
    const LayoutPart& part = layout.parts()[0];
    // A singleton that the server lacks is not removed, since the client's systems may rely on their own value.
    if ((row[0] & RowLayout::present(0)) == 0) return;
    if (!untyped::singleton(world, *part.type.info))
        part.type.with_default([&](void* value) { untyped::set_singleton(world, *part.type.info, value); });
    const TypeInfo& type = *part.type.info;
    layout.write(part, const_cast<void*>(untyped::singleton(world, type)), row, nullptr, entity_of,
                 [&] { untyped::singleton_to_write(world, type); });
}

}  // namespace

void read_row(const World& world, Entity entity, const RowLayout& layout, Word* row, IdOf id_of) {
    row[0] = 0;
    for (std::size_t i = 0; i < layout.parts().size(); ++i) {
        const LayoutPart& part = layout.parts()[i];
        const TypeInfo& type = *part.type.info;
        const void* const value = entity ? untyped::get(world, entity, type) : untyped::singleton(world, type);
        if (!value) {
            std::fill_n(row + part.first, part.count, 0);
            continue;
        }
        row[0] |= RowLayout::present(i) | (entity && is_disabled(world, entity, type) ? RowLayout::disabled(i) : 0);
        layout.read(part, value, row, id_of);
    }
}

void read_pair_row(const World& world, const PairEnds& ends, const RowLayout& layout, Word* row, IdOf id_of) {
    const LayoutPart& value = layout.parts()[0];
    row[0] = RowLayout::present(0) | RowLayout::present(1);
    layout.read(value, untyped::get(world, ends.source, *value.type.info, ends.target), row, id_of);
    layout.read(layout.parts()[1], &ends, row, id_of);
}

void apply_row(World& world, Entity entity, const RowLayout& layout, const Word* row, Word skipped, const double* reals,
               EntityOf entity_of) {
    if (!entity) return skipped == 0 ? apply_singleton(world, layout, row, entity_of) : void();
    // A component's hook may destroy the entity part way through.
    for (std::size_t i = 0; i < layout.parts().size() && world.alive(entity); ++i) {
        const LayoutPart& part = layout.parts()[i];
        const TypeInfo& type = *part.type.info;
        if ((skipped & RowLayout::present(i)) != 0) continue;
        const bool wanted = (row[0] & RowLayout::present(i)) != 0;
        if (type == type_info<Parent>) {
            apply_parent(world, entity, wanted ? entity_of(row[part.first]) : Entity());
            continue;
        }
        if (wanted && type.kind == ComponentKind::shared) {
            apply_shared(world, entity, layout, part, row, entity_of);
            continue;
        }

        // The component is marked as written only if the row differs from it.
        void* const value = const_cast<void*>(untyped::get(world, entity, type));
        if (wanted && value) {
            layout.write(part, value, row, reals, entity_of, [&] { untyped::get_to_write(world, entity, type); });
        } else if (wanted) {
            part.type.with_default([&](void* fresh) {
                layout.write(part, fresh, row, reals, entity_of, [] {});
                untyped::add(world, entity, type, fresh);
            });
        } else if (value) {
            untyped::remove(world, entity, type);
        }

        if (type.kind != ComponentKind::enableable || !untyped::get(world, entity, type)) continue;
        const bool off = (row[0] & RowLayout::disabled(i)) != 0;
        if (is_disabled(world, entity, type) != off) untyped::set_enabled(world, entity, type, !off);
    }
}

}  // namespace shoal::detail::net
