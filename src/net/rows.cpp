#include "net/rows.hpp"

#include <algorithm>

namespace shoal::detail::net {
namespace {

bool is_switched_off(const Storage& storage, Place place, const TypeInfo& type) {
    if (type.kind != ComponentKind::enableable) return false;
    const ChunkSlot& chunk = storage.chunk(place.chunk());
    return !Bit(chunk.bits(*chunk.archetype->sites.find(type)), place.row()).get();
}

/// The world keeps this component itself. A parent that has not arrived, or would close a cycle, is none for now.
void put_parent(World& world, Entity child, Entity parent) {
    const auto* const had = world.try_get<const Parent>(child);
    if ((had ? had->entity : Entity()) == parent) return;
    if (!world.alive(parent) || !world.set_parent(child, parent)) static_cast<void>(world.set_parent(child, {}));
}

void put_singleton(World& world, const Layout& layout, const Word* row, EntityOf entity_of) {
    const LayoutPart& part = layout.parts()[0];
    Singletons& singletons = Inside::singletons(world);
    if ((row[0] & Layout::present(0)) == 0) return;  // The client's systems may rely on its own.
    if (!singletons.find(*part.type.info))
        part.type.with_default([&](void* value) { singletons.set(*part.type.info, value); });
    layout.write(part, singletons.find(*part.type.info), row, nullptr, entity_of, [] {});
}

}  // namespace

void take_row(const World& world, Entity entity, const Layout& layout, Word* row, IdOf id_of) {
    const Storage& storage = Inside::storage(world);
    const Place place = storage.place_of(entity);
    row[0] = 0;
    for (std::size_t i = 0; i < layout.parts().size(); ++i) {
        const LayoutPart& part = layout.parts()[i];
        const TypeInfo& type = *part.type.info;
        const void* const value = entity ? storage.find(place, type) : Inside::singletons(world).find(type);
        if (!value) {
            std::fill_n(row + part.first, part.count, 0);
            continue;
        }
        row[0] |= Layout::present(i) | (entity && is_switched_off(storage, place, type) ? Layout::switched_off(i) : 0);
        layout.read(part, value, row, id_of);
    }
}

void put_row(World& world, Entity entity, const Layout& layout, const Word* row, Word skipped, const double* reals,
             EntityOf entity_of) {
    if (!entity) return skipped == 0 ? put_singleton(world, layout, row, entity_of) : void();
    const Storage& storage = Inside::storage(world);
    Editor& editor = Inside::editor(world);
    // A hook may have destroyed it.
    for (std::size_t i = 0; i < layout.parts().size() && storage.alive(entity); ++i) {
        const LayoutPart& part = layout.parts()[i];
        const TypeInfo& type = *part.type.info;
        if ((skipped & Layout::present(i)) != 0) continue;
        const bool wanted = (row[0] & Layout::present(i)) != 0;
        if (type == type_info<Parent>) {
            put_parent(world, entity, wanted ? entity_of(row[part.first]) : Entity());
            continue;
        }

        const Place place = storage.place_of(entity);
        void* const value = storage.find(place, type);
        if (wanted && value) {
            layout.write(part, value, row, reals, entity_of, [&] { storage.find(place, type, true); });
        } else if (wanted) {
            part.type.with_default([&](void* fresh) {
                layout.write(part, fresh, row, reals, entity_of, [] {});
                editor.add(entity, type, fresh);
            });
        } else if (value) {
            editor.remove(entity, type);
        }

        if (type.kind != ComponentKind::enableable || !storage.archetype_of(entity).has(type)) continue;
        const bool off = (row[0] & Layout::switched_off(i)) != 0;
        if (is_switched_off(storage, storage.place_of(entity), type) != off)
            storage.bit_to_write(entity, type).set(!off);
    }
}

}  // namespace shoal::detail::net
