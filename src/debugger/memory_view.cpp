#include <shoal/ecs/untyped.hpp>

#include "debugger/entity_list.hpp"
#include "debugger/panels.hpp"
#include "debugger/widgets.hpp"

namespace shoal::detail {
namespace {

void draw_archetype(const untyped::ArchetypeView& archetype) {
    const double fill =
        static_cast<double>(archetype.size()) / (static_cast<double>(archetype.chunk_count() * untyped::chunk_rows));
    const std::string components = components_of(archetype);
    text_cell(components);
    if (ImGui::IsItemHovered()) {
        ImGui::BeginTooltip();
        show_text(concat({components, "\n", as_size(archetype.chunk_bytes()), " a chunk; ", archetype.reserved_chunks(),
                          " chunks reserved"}));
        ImGui::EndTooltip();
    }
    number_cell(with_commas(archetype.size()));
    number_cell(with_commas(archetype.chunk_count()));
    number_cell(with_decimals(100 * fill, 0) + "%");
    number_cell(as_size(archetype.reserved_chunks() * archetype.chunk_bytes()));
}

}  // namespace

void draw_memory(DebugTarget& target) {
    const std::vector<untyped::ArchetypeView> occupied = untyped::archetypes(*target.world);
    const untyped::TableMemory memory = untyped::table_memory(*target.world);
    show_note(concat(
        {"Archetypes: ", with_commas(occupied.size()), " in use and ", with_commas(memory.archetypes - occupied.size()),
         " empty, in ", as_size(memory.chunk_bytes), " of chunks",
         memory.sparse_bytes > 0 ? ", with " + as_size(memory.sparse_bytes) + " of sparse columns." : "."}));
    if (begin_table("archetypes", {"components", "entities", "chunks", "fill", "memory"})) {
        ImGuiListClipper visible;
        visible.Begin(static_cast<int>(occupied.size()));
        while (visible.Step()) {
            for (int row = visible.DisplayStart; row < visible.DisplayEnd; ++row) draw_archetype(occupied[row]);
        }
        ImGui::EndTable();
    }
}

}  // namespace shoal::detail
