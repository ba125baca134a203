#include <shoal/ecs/untyped.hpp>
#include <shoal/pool/pool.hpp>

#include "debugger/entity_list.hpp"
#include "debugger/panels.hpp"
#include "debugger/widgets.hpp"

namespace shoal::detail {
namespace {

void draw_archetype(const untyped::ArchetypeView& archetype) {
    const double fill = static_cast<double>(archetype.size()) /
                        (static_cast<double>(archetype.chunk_count() * archetype.chunk_capacity()));
    const std::string components = components_of(archetype);
    text_cell(components);
    if (ImGui::IsItemHovered()) {
        ImGui::BeginTooltip();
        show_text(concat({components, "\n", archetype.chunk_capacity(), " entities a chunk; ",
                          archetype.reserved_chunks(), " chunks reserved"}));
        ImGui::EndTooltip();
    }
    number_cell(with_commas(archetype.size()));
    number_cell(with_commas(archetype.chunk_count()));
    number_cell(with_decimals(100 * fill, 0) + "%");
    number_cell(as_size(archetype.reserved_chunks() * untyped::chunk_bytes));
}

void draw_pools(Subject& subject) {
    const auto pools = subject.world->query<const Pool, Including<Prefab, Disabled>>();
    if (pools.empty()) return show_note("No pools.");
    if (!begin_table("pools", {"pool", "capacity", "made", "lent", "peak", "reused"})) return;
    pools.each([&](Entity prefab, const Pool& pool) {
        const PoolCounts counts = pool_counts(*subject.world, prefab);
        text_cell(subject.label_of(prefab));
        for (const std::uint64_t number :
             {std::uint64_t{pool.capacity}, counts.made, counts.lent, counts.peak, counts.reused}) {
            number_cell(with_commas(number));
        }
    });
    ImGui::EndTable();
}

}  // namespace

void draw_memory(Subject& subject) {
    const std::vector<untyped::ArchetypeView> occupied = untyped::archetypes(*subject.world);
    const untyped::TableMemory memory = untyped::table_memory(*subject.world);
    show_note(concat({"Archetypes: ", with_commas(occupied.size()), " in use and ",
                      with_commas(memory.archetypes - occupied.size()), " empty, in ",
                      as_size(memory.chunks * untyped::chunk_bytes), " of chunks."}));
    if (begin_table("archetypes", {"components", "entities", "chunks", "fill", "memory"})) {
        ImGuiListClipper visible;
        visible.Begin(static_cast<int>(occupied.size()));
        while (visible.Step()) {
            for (int row = visible.DisplayStart; row < visible.DisplayEnd; ++row) draw_archetype(occupied[row]);
        }
        ImGui::EndTable();
    }
    ImGui::Spacing();
    draw_pools(subject);
}

}  // namespace shoal::detail
