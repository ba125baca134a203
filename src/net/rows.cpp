#include "net/rows.hpp"

#include <shoal/ecs/untyped.hpp>

#include <algorithm>

namespace shoal::detail::net {
namespace {

bool is_switched_off(const World& world, Entity entity, const TypeInfo& type) {
    return type.kind == ComponentKind::enableable && !untyped::enabled(world, entity, type);
}

/// The world keeps this component itself. A parent that has not arrived, or would close a cycle, is none for now.
void put_parent(World& world, Entity child, Entity parent) {
    const auto* const had = world.try_get<const Parent>(child);
    if ((had ? had->entity : Entity()) == parent) return;
    if (!world.alive(parent) || !world.set_parent(child, parent)) static_cast<void>(world.set_parent(child, {}));
}

void put_singleton(World& world, const Layout& layout, const Word* row, EntityOf entity_of) {
    const LayoutPart& part = layout.parts()[0];
    if ((row[0] & Layout::present(0)) == 0) return;  // The client's systems may rely on its own.
    if (!untyped::singleton(world, *part.type.info))
        part.type.with_default([&](void* value) { untyped::set_singleton(world, *part.type.info, value); });
    const TypeInfo& type = *part.type.info;
    layout.write(part, const_cast<void*>(untyped::singleton(world, type)), row, nullptr, entity_of,
                 [&] { untyped::singleton_to_write(world, type); });
}

}  // namespace

void take_row(const World& world, Entity entity, const Layout& layout, Word* row, IdOf id_of) {
    row[0] = 0;
    for (std::size_t i = 0; i < layout.parts().size(); ++i) {
        const LayoutPart& part = layout.parts()[i];
        const TypeInfo& type = *part.type.info;
        const void* const value = entity ? untyped::get(world, entity, type) : untyped::singleton(world, type);
        if (!value) {
            std::fill_n(row + part.first, part.count, 0);
            continue;
        }
        row[0] |= Layout::present(i) | (entity && is_switched_off(world, entity, type) ? Layout::switched_off(i) : 0);
        layout.read(part, value, row, id_of);
    }
}

void put_row(World& world, Entity entity, const Layout& layout, const Word* row, Word skipped, const double* reals,
             EntityOf entity_of) {
    if (!entity) return skipped == 0 ? put_singleton(world, layout, row, entity_of) : void();
    // A hook may have destroyed it.
    for (std::size_t i = 0; i < layout.parts().size() && world.alive(entity); ++i) {
        const LayoutPart& part = layout.parts()[i];
        const TypeInfo& type = *part.type.info;
        if ((skipped & Layout::present(i)) != 0) continue;
        const bool wanted = (row[0] & Layout::present(i)) != 0;
        if (type == type_info<Parent>) {
            put_parent(world, entity, wanted ? entity_of(row[part.first]) : Entity());
            continue;
        }

        // It counts as written only if the row differs from it.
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
        const bool off = (row[0] & Layout::switched_off(i)) != 0;
        if (is_switched_off(world, entity, type) != off) untyped::set_enabled(world, entity, type, !off);
    }
}

}  // namespace shoal::detail::net
