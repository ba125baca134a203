#include <shoal/core/detail/glue.hpp>
#include <shoal/debugger/extensions.hpp>
#include <shoal/debugger/widgets.hpp>
#include <shoal/pool/pool.hpp>

#include <imgui.h>

namespace shoal::detail {
namespace {

using namespace debug_ui;

void draw_pools(InspectedWorld& inspected) {
    ImGui::Spacing();
    const auto pools = inspected.world->query<const Pool, Including<Prefab, Disabled>>();
    if (pools.empty()) return show_note("No pools.");
    if (!begin_table("pools", {"pool", "capacity", "made", "lent", "peak", "reused"})) return;
    pools.each([&](Entity prefab, const Pool& pool) {
        const PoolCounts counts = pool_counts(*inspected.world, prefab);
        text_cell(inspected.label_of(prefab));
        for (const std::uint64_t number :
             {std::uint64_t{pool.capacity}, counts.made, counts.lent, counts.peak, counts.reused}) {
            number_cell(with_commas(number));
        }
    });
    end_table();
}

void attach(DebuggerExtensions& debugger) { debugger.tabs.push_back({"Memory", draw_pools}); }

}  // namespace
}  // namespace shoal::detail

SHOAL_DETAIL_GLUE(pool_debugger, shoal::detail::attach);
