#include "layout.hpp"
#include "looks.hpp"
#include "view_parts.hpp"

namespace horde {

using namespace shoal;

void draw_radar(const World& world, const SeatView& view, Canvas& canvas, vec2 middle, float radius) {
    // The map is a grid of cells, so that it costs the HUD the same for any number of enemies.
    constexpr int side = 64;
    enum class Mark : std::uint8_t { none, wall, waiting, charging };
    constexpr vec4 colors[] = {{}, {0.8F, 0.8F, 0.8F, 0.9F}, {0.5F, 0.65F, 0.4F, 0.55F}, {1, 0.25F, 0.15F, 1}};

    const vec2 right = flat(view.camera.axes()[0]);
    const auto on_map = [&](vec3 point) {
        return vec2(glm::dot(flat(point), right), point.z * right.x - point.x * right.y) / layout::field;
    };
    std::vector<Mark> cells(std::size_t{side} * side);
    const auto mark = [&](vec3 point, Mark kind) {
        const vec2 at = on_map(point);
        if (!(glm::length(at) < 0.999F)) return;
        const ivec2 cell((at + 1.0F) * (side / 2.0F));
        cells[cell.y * side + cell.x] = std::max(cells[cell.y * side + cell.x], kind);
    };
    constexpr float wall = (layout::wall_inner + layout::wall_outer) / 2;
    for (int step = -side; step <= side; ++step) {
        const float along = wall * static_cast<float>(step) / side;
        for (const float out : {-wall, wall}) {
            mark({along, 0, out}, Mark::wall);
            mark({out, 0, along}, Mark::wall);
        }
    }
    world.query<const Enemy, const Position>().each([&](const Enemy& enemy, const Position& position) {
        mark(position.value, enemy.charges ? Mark::charging : Mark::waiting);
    });

    const float size = 2 * radius / side;
    for (int y = 0; y < side; ++y) {
        const float across = static_cast<float>(y) * size - radius;
        const float half = std::sqrt(radius * radius - (across + size / 2) * (across + size / 2));
        canvas.rectangle(middle + vec2(-half, across), middle + vec2(half, across + size), ink::panel);
        for (int x = 0; x < side; ++x) {
            const Mark kind = cells[y * side + x];
            const vec2 corner = middle - radius + vec2(x, y) * size;
            if (kind != Mark::none) canvas.rectangle(corner, corner + size, colors[static_cast<std::size_t>(kind)]);
        }
    }
    world.query<With<Warlord>, const Position>().each([&](const Position& position) {
        const vec2 at = middle + on_map(position.value) * radius;
        canvas.rectangle(at - 6.0F, at + 6.0F, {0.75F, 0.4F, 1, 1}, 6);
    });
    world.query<const Player, const Position>().each([&](const Player& player, const Position& position) {
        const vec2 at = middle + on_map(position.value) * radius;
        if (player.seat == view.seat) canvas.rectangle(at - 4.5F, at + 4.5F, vec4(1));
        canvas.rectangle(at - 3.0F, at + 3.0F, vec4(seat_colors[player.seat], 1));
    });
}

}  // namespace horde
