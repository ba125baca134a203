// The debugger's Blocks tab: a map of the chunks, the streaming queues, and the time of each stage.

#include <shoal/core/detail/glue.hpp>
#include <shoal/debugger/extensions.hpp>
#include <shoal/debugger/widgets.hpp>
#include <shoal/hexworld/world.hpp>
#include <shoal/render/plugin.hpp>

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace shoal::detail {
namespace {

using namespace debug_ui;

/// How the chunk map names and colours one ChunkStatus.
struct ChunkStyle {
    std::string_view name;
    ImU32 color;
};

ChunkStyle style_of(ChunkStatus status) {
    switch (status) {
        case ChunkStatus::queued: return {"queued", IM_COL32(200, 80, 70, 255)};
        case ChunkStatus::in_job: return {"in a job", IM_COL32(240, 200, 70, 255)};
        case ChunkStatus::loaded: return {"loaded", IM_COL32(70, 130, 200, 255)};
        case ChunkStatus::meshed: return {"meshed", IM_COL32(80, 170, 110, 255)};
        case ChunkStatus::unsaved: return {"unsaved", IM_COL32(220, 110, 220, 255)};
        case ChunkStatus::lingering: return {"lingering", IM_COL32(105, 115, 125, 255)};
        case ChunkStatus::absent: break;
    }
    return {"not in memory", IM_COL32(20, 28, 36, 255)};
}

/// Draws the status of each chunk round the observer with the largest radius, with north at the top.
void draw_chunk_map(const HexWorld& blocks) {
    const std::span<const Viewpoint> viewpoints = blocks.viewpoints();
    if (viewpoints.empty()) return show_note("Nothing has a BlockObserver and a Position.");
    const Viewpoint widest =
        std::ranges::max(viewpoints, {}, [](const Viewpoint& each) { return each.observer.radius; });
    const HexGrid& grid = blocks.grid();
    const ivec2 middle = grid.chunk_of(grid.cell_at(widest.position));
    const int reach = widest.observer.radius + BlockObserver::linger_margin + 2;
    const float pitch = std::max(std::floor(200 / static_cast<float>(2 * reach + 1)), 2.0F);

    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy(ImVec2(pitch * static_cast<float>(2 * reach + 1), pitch * static_cast<float>(2 * reach + 1)));
    for (int z = 0; z <= 2 * reach; ++z) {
        for (int x = 0; x <= 2 * reach; ++x) {
            const ivec2 chunk = grid.wrap_chunk(middle + ivec2(x, z) - reach);
            const ChunkStyle style = style_of(blocks.chunk_status(chunk));
            const ImVec2 low(corner.x + pitch * static_cast<float>(x), corner.y + pitch * static_cast<float>(z));
            const ImVec2 high(low.x + pitch - 1, low.y + pitch - 1);
            ImGui::GetWindowDrawList()->AddRectFilled(low, high, style.color);
            if (x == reach && z == reach) ImGui::GetWindowDrawList()->AddRect(low, high, IM_COL32_WHITE);
            if (!ImGui::IsItemHovered() || !ImGui::IsMouseHoveringRect(low, high)) continue;
            ImGui::BeginTooltip();
            show_text(concat({"chunk ", chunk.x, ", ", chunk.y, ": ", style.name}));
            ImGui::EndTooltip();
        }
    }
    ImGui::SameLine();
    ImGui::BeginGroup();
    using enum ChunkStatus;
    for (const ChunkStatus status : {queued, in_job, loaded, meshed, unsaved, lingering}) {
        const ChunkStyle style = style_of(status);
        const ImVec4 color = ImGui::ColorConvertU32ToFloat4(style.color);
        show_text(style.name, {color.x, color.y, color.z, color.w});
    }
    ImGui::EndGroup();
}

void draw_queues(const StreamStats& stats) {
    if (!begin_table("queues", {"chunks", "now", "since opening", "in all"})) return;
    const auto row = [](std::string_view name, std::uint64_t now, std::string_view counted, std::uint64_t total) {
        text_cell(name);
        number_cell(with_commas(now));
        text_cell(counted);
        number_cell(with_commas(total));
    };
    row("To load", stats.to_load, "Loaded", stats.loaded);
    row("To mesh", stats.to_mesh, "Released", stats.released);
    row("In jobs", stats.jobs, "Cancelled", stats.canceled);
    row("To save", stats.to_save, "Stalls", stats.stalls);
    end_table();
}

void draw_stages(const StreamStats& stats, bool in_frame, const RenderStats* render_stats) {
    const char* const heading = in_frame ? "in the frame, ms" : "in the background, ms";
    if (!begin_table(heading, {heading, "last", "mean", "worst"})) return;
    for (const StageTime& stage : stats.stages) {
        if (stage.in_frame != in_frame) continue;
        text_cell(stage.name);
        for (const double ms : {stage.last_ms, stage.total_ms / static_cast<double>(stage.runs), stage.worst_ms})
            number_cell(stage.runs > 0 ? with_decimals(ms, 3) : "");
    }
    if (render_stats) {
        text_cell("hexworld.upload");
        number_cell(with_decimals(render_stats->block_upload_ms, 3));
    }
    end_table();
}

void draw_blocks(const World& world) {
    const auto& blocks = world.singleton<HexWorld>();
    const StreamStats stats = blocks.stats();
    const FileStats file = blocks.file_stats();
    if (!file.problem.empty()) show_note(file.problem, warning_color);
    for (const std::string& damage : file.damage) show_note(damage, warning_color);
    show_text(concat({with_commas(stats.chunks), " chunks in memory, ", as_size(stats.bytes)}));
    draw_chunk_map(blocks);
    draw_queues(stats);
    draw_stages(stats, true, world.try_singleton<RenderStats>());
    draw_stages(stats, false, nullptr);
}

void attach(DebuggerExtensions& debugger) {
    debugger.tabs.push_back({"Blocks", [](InspectedWorld& inspected) { draw_blocks(*inspected.world); },
                             [](const World& world) { return world.has_singleton<HexWorld>(); }});
}

}  // namespace
}  // namespace shoal::detail

SHOAL_DETAIL_GLUE(hexworld_debugger, shoal::detail::attach);
