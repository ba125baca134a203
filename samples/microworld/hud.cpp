#include "microworld/hud.hpp"

#include <shoal/math.hpp>
#include <shoal/render.hpp>

#include <cstdio>

#include "microworld/microworld.hpp"
#include "microworld/player.hpp"

namespace microworld {
namespace {

using namespace shoal;

constexpr vec4 alarm_color{1, 0.72F, 0.5F, 1};

std::string tenths(float number) {
    std::array<char, 48> text{};
    std::snprintf(text.data(), text.size(), "%.1f", double{number});
    return text.data();
}

std::string listed(std::initializer_list<int> numbers) {
    std::string text;
    for (const int number : numbers) text.append(text.empty() ? "" : ", ").append(std::to_string(number));
    return text;
}

void outline(const HexGrid& grid, ivec3 cell, vec3 eye, Canvas& canvas) {
    const vec3 middle = eye + grid.offset(eye, grid.center(cell));
    const auto corner = [&](int number, float rise) {
        const float angle = math::pi / 3 * static_cast<float>(number);
        return middle + 1.012F * vec3(math::sin(angle), rise, math::cos(angle));
    };
    constexpr vec4 ink{0.02F, 0.02F, 0.04F, 0.85F};
    for (int number = 0; number < 6; ++number) {
        for (const float rise : {-0.5F, 0.5F}) canvas.line(corner(number, rise), corner(number + 1, rise), ink);
        canvas.line(corner(number, -0.5F), corner(number, 0.5F), ink);
    }
}

void draw_readings(const HexWorld& blocks, const Player& player, vec3 feet, const BlockHit& hit, Canvas& canvas) {
    const ivec2 chunk = blocks.grid().chunk_of(blocks.grid().cell_at(feet));
    const std::string_view gait = player.walker.swims ? "swimming at" : "walking at";
    std::vector<std::pair<std::string_view, std::string>> rows{
        {player.flying ? "flying at" : gait, tenths(feet.x) + ", " + tenths(feet.y) + ", " + tenths(feet.z)},
        {"chunk", listed({chunk.x, chunk.y})}};
    if (hit) {
        const Block block = hit.block;
        rows.insert(rows.end(), {{"block", blocks.kinds()[block.kind()].name},
                                 {"cell", listed({hit.cell.x, hit.cell.y, hit.cell.z})},
                                 {"temperature", tenths(block.celsius()) + " °C"},
                                 {"pressure", listed({block.pressure()}) + " m"},
                                 {"constituent", blocks.kinds()[block.constituent()].name},
                                 {"amount", listed({block.amount()}) + " of 255"}});
    }
    const float right = canvas.size().x - 12;
    canvas.rectangle({right - 290, 12}, {right, 24 + 22 * static_cast<float>(rows.size())}, panel_color);
    for (float y = 18; const auto& [name, value] : rows) {
        canvas.text(name, {right - 280, y}, {.size = 19, .color = label_color});
        canvas.text(value, {right - 10, y}, {.size = 19, .anchor = {1, 0}});
        y += 22;
    }
}

void draw_hotbar(const BlockKinds& kinds, int held, Canvas& canvas) {
    const std::vector<BlockKind> slots = hotbar_kinds(kinds);
    const float pitch = std::min(50.0F, (canvas.size().x - 24) / static_cast<float>(slots.size()));
    vec2 low((canvas.size().x - pitch * static_cast<float>(slots.size())) / 2, canvas.size().y - pitch - 12);
    for (int slot = 0; const BlockKind kind : slots) {
        const KindDefinition& look = kinds[kind];
        const vec2 high = low + pitch - 3.0F;
        canvas.rectangle(low, high, slot == held ? vec4(1) : panel_color);
        canvas.rectangle(low + 4.0F, high - 4.0F, vec4(vec3(look.color), 1));
        canvas.rectangle(low + vec2(4, 0.4F * pitch), high - 4.0F, look.under);
        if (slot < 10) canvas.text(std::to_string((slot + 1) % 10), low + vec2(7, 4), {.size = 16});
        if (slot == held) canvas.text(look.name, {(low.x + high.x) / 2, low.y - 4}, {.size = 20, .anchor = {0.5F, 1}});
        low.x += pitch;
        ++slot;
    }
}

void draw_crosshair(Canvas& canvas) {
    const vec2 middle = canvas.size() / 2.0F;
    for (const vec2 arm : {vec2(8, 1), vec2(1, 8)})
        canvas.rectangle(middle - arm - 1.0F, middle + arm + 1.0F, panel_color);
    for (const vec2 arm : {vec2(8, 1), vec2(1, 8)}) canvas.rectangle(middle - arm, middle + arm, vec4(1));
}

void draw_hud(Query<const Player, const Position> players, const HexWorld& blocks, const Controls& controls,
              const LocalState& local, const Camera& camera, Canvas& canvas) {
    if (local.cut_away) return;
    players.each([&](const Player& player, const Position& feet) {
        const BlockHit hit = aim(blocks, feet.value, {camera.yaw, -camera.pitch});
        if (hit) outline(blocks.grid(), hit.cell, camera.target, canvas);
        draw_readings(blocks, player, feet.value, hit, canvas);
        if (!controls.manned) return;
        draw_hotbar(blocks.kinds(), player.slot, canvas);
        draw_crosshair(canvas);
    });
}

/// Shows the help on the keys for the first seconds, and whatever is wrong with the world's file.
class Notices {
public:
    void update(const HexWorld& blocks, const LocalState& local, const Controls& controls, const Frame& frame,
                Canvas& canvas) {
        has_built_ = has_built_ || controls.dig || controls.place;
        const FileStats file = blocks.file_stats();
        shown_for_ += frame.dt;
        damage_shown_for_ =
            std::exchange(damaged_, file.damage.size()) == file.damage.size() ? damage_shown_for_ + frame.dt : 0;
        auto show = [&, y = 230.0F](std::string_view text) mutable {
            canvas.rectangle({0, y - 4}, {canvas.size().x, y + 50}, panel_color);
            canvas.text(text, {canvas.size().x / 2, y}, {.size = 21, .color = alarm_color, .anchor = {0.5F, 0}});
            y += 60;
        };
        if (!file.problem.empty()) {
            show(file.problem + ".\nYour changes are only in memory until that is put right.");
            if (local.warned) show("Quitting now loses them.\nPress Esc again to quit all the same.");
        }
        if (damaged_ > 0 && damage_shown_for_ < 10) show(broken_after_cause(file.damage.back()));

        if (!local.manned) return;
        const vec2 foot(14, canvas.size().y - 100);
        if (local.cut_away) {
            canvas.text(
                "Drag: turn    Wheel: zoom    W S: move the cut\nO: overlay    T: faster    P: plot    X: walk in it",
                {foot.x, canvas.size().y - 14}, {.size = 20, .anchor = {0, 1}});
        } else if (shown_for_ < 15) {
            canvas.text(
                "W A S D: walk    Space: jump    Shift: hurry\nF: fly, with Space and C\n"
                "Left click: dig    Right click: place    Wheel: choose\n"
                "O: overlay    X: cut-away    T: faster    P: plot",
                foot, {.size = 20, .anchor = {0, 1}});
        }
        if (local.path.empty() && has_built_)
            canvas.print("not kept: to save a world, start with --set microworld.path=FILE");
    }

private:
    static std::string broken_after_cause(std::string sentences) {
        if (const std::size_t end = sentences.rfind(". "); end != std::string::npos) sentences[end + 1] = '\n';
        return sentences;
    }

    bool has_built_ = false;
    double shown_for_ = 0;
    double damage_shown_for_ = 0;
    std::size_t damaged_ = 0;
};

/// The first try at leaving a world that cannot be saved only brings up the warning.
void guard_exit(HexWorld& blocks, LocalState& local, Quit& quit) {
    if (quit.requested && !local.warned && !blocks.save()) {
        quit.requested = false;
        local.warned = true;
    }
    local.warned = local.warned && !blocks.file_stats().problem.empty();
}

}  // namespace

void add_hud(App& app) {
    app.add_system("microworld.hud", draw_hud).in(groups::presentation);
    app.add_system("microworld.notices", Notices()).in(groups::presentation);
    app.add_system("microworld.exit", guard_exit).in(groups::initialization);
}

}  // namespace microworld
