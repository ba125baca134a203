#include "microworld/instruments.hpp"

#include <shoal/render.hpp>
#include <shoal/visual.hpp>

#include "microworld/hud.hpp"
#include "microworld/life.hpp"
#include "microworld/microworld.hpp"
#include "microworld/player.hpp"
#include "microworld/scenarios.hpp"

namespace microworld {
namespace {

using namespace shoal;

void press_instrument_keys(const Input& input, const Frame& frame, LocalState& local) {
    if (input.frame("microworld.overlay").pressed())
        local.overlay = overlays[(static_cast<int>(local.shown_overlay()) + 1) % overlays.size()];
    local.cut_away = local.cut_away != input.frame("microworld.cut_away").pressed();
    local.plot = local.plot != input.frame("microworld.plot").pressed();
    if (local.cut_away)
        local.cut = std::clamp(
            local.cut + 0.3F * static_cast<float>(frame.dt) * input.frame("microworld.forward").value, 0.0F, 0.95F);
}

/// Keeps the BlockView in step with the chosen overlay and cut-away. A cut-away shows a closed world whole, or the land
/// round the player.
class BlockViewControl {
public:
    void update(Query<const Position, With<Player>> players, const HexWorld& blocks, const Microworld& settings,
                const LocalState& local, const Nature& nature, BlockView& view, Camera& camera, Input& input) {
        view.overlay = local.shown_overlay();
        const float warm = std::round(nature.air_celsius);
        const vec2 scales[] = {{0, 1}, {warm - 24, warm + 12}, {0, 48}, {0, settings.is_closed() ? 4 : 16}};
        view.low = scales[static_cast<int>(view.overlay)].x;
        view.high = scales[static_cast<int>(view.overlay)].y;
        input.captures_mouse = local.manned && !local.cut_away;

        if (local.cut_away && (!view.cut_away || is_closed_ != settings.is_closed())) {
            is_closed_ = settings.is_closed();
            players.each([&](const Position& player) { frame_box(blocks, player.value, camera); });
        }
        view.cut_away = local.cut_away;
        view.cut_corner = corner_;
        view.cut_size = {size_.x, size_.y, size_.z - static_cast<int>(local.cut * static_cast<float>(size_.z))};
    }

private:
    void frame_box(const HexWorld& blocks, vec3 player, Camera& camera) {
        const HexGrid& grid = blocks.grid();
        const ivec3 cell = grid.cell_at(player);
        const ivec2 chunks = is_closed_ ? grid.chunks : glm::min(grid.chunks, 5);
        const ivec2 first = is_closed_ ? ivec2(0) : grid.chunk_of(cell) - chunks / 2;
        const int floor = is_closed_ ? 0 : std::max(std::min(surface_layer(blocks, cell), 64) - 24, 0);
        corner_ = ivec3(16 * first.x, floor, 16 * first.y);
        size_ = ivec3(16 * chunks.x, is_closed_ ? Scenario::roof : 100, 16 * chunks.y);
        const vec3 extent = vec3(size_) * cell_metres;
        camera = {.target = vec3(corner_) * cell_metres + extent * vec3(0.5F, 0.38F, 0.5F),
                  .distance = std::max(1.3F * extent.x, 2 * extent.y),
                  .yaw = 0.3F,
                  .pitch = 0.3F,
                  .field_of_view = 0.62F};
    }

    bool is_closed_ = false;
    ivec3 corner_{0};
    ivec3 size_{0};
};

void draw_scale(const BlockView& view, Canvas& canvas) {
    if (view.overlay == BlockOverlay::none) return;
    constexpr std::string_view titles[] = {"", "temperature, °C", "water, of 255", "pressure, m of water"};
    constexpr int bands = 40;
    const vec2 corner(canvas.size().x - 6 * bands - 24, view.cut_away ? canvas.size().y - 54 : 250);
    canvas.rectangle(corner - vec2(12, 32), corner + vec2(6 * bands + 12, 42), panel_color);
    canvas.text(titles[static_cast<int>(view.overlay)], corner + vec2(3 * bands, -4),
                {.size = 19, .anchor = {0.5F, 1}});
    for (int band = 0; band < bands; ++band) {
        const vec2 low = corner + vec2(6 * band, 0);
        canvas.rectangle(low, low + vec2(6, 14), vec4(BlockView::color((static_cast<float>(band) + 0.5F) / bands), 1));
    }
    for (const float place : {0.0F, 0.5F, 1.0F}) {
        canvas.text(std::to_string(std::lround(glm::mix(view.low, view.high, place))),
                    corner + vec2(6 * bands * place, 17), {.size = 18, .color = label_color, .anchor = {place, 0}});
    }
}

/// Singleton: the history of the water budget, for the plot. When it is full it keeps every other sample.
struct WaterLog {
    static constexpr bool shoal_transient = true;
    static constexpr std::size_t capacity = 128;

    struct Sample {
        std::uint64_t age;
        decltype(Waters::amounts) amounts;
        std::uint64_t total;
    };

    std::vector<Sample> samples;
    std::uint64_t interval = 15;
};

/// Samples the water budget. It is an AppObserver, so that it also follows ticks that no frame shows.
class WaterLogger final : public AppObserver {
public:
    explicit WaterLogger(App& app) : world_(app.world()), log_(app.world().set_singleton(WaterLog())) {}

private:
    void between_ticks() override { sample(); }
    void before_presentation() override { sample(); }

    void sample() {
        const std::uint64_t age = world_.singleton<const HexWorld>().age();
        std::vector<WaterLog::Sample>& samples = log_.samples;
        while (!samples.empty() && samples.back().age > age) samples.pop_back();
        if (!world_.singleton<const LocalState>().plot ||
            (!samples.empty() && age < samples.back().age + log_.interval))
            return;
        if (samples.size() == WaterLog::capacity) {
            for (std::size_t i = 0; i < WaterLog::capacity / 2; ++i) samples[i] = samples[2 * i];
            samples.resize(WaterLog::capacity / 2);
            log_.interval *= 2;
        }
        const Waters waters = find_waters(world_);
        samples.push_back({age, waters.amounts, waters.total()});
    }

    const World& world_;
    WaterLog& log_;
};

void draw_plot(const WaterLog& log, const LocalState& local, const FairySpeed& speed, Canvas& canvas) {
    if (speed.steps != 1) canvas.print("fairies at " + std::to_string(speed.steps) + "x");
    if (!local.plot || log.samples.empty()) return;
    constexpr vec4 colors[] = {{0.16F, 0.48F, 0.86F, 1},
                               {0.6F, 0.88F, 0.92F, 1},
                               {0.6F, 0.44F, 0.28F, 1},
                               {0.95F, 0.72F, 0.35F, 1},
                               {0.96F, 0.97F, 1, 1}};
    constexpr vec2 size(2 * WaterLog::capacity, 110);
    const vec2 foot(canvas.size().x - size.x - 200, local.cut_away ? size.y + 46 : canvas.size().y - 112);
    canvas.rectangle(foot - vec2(10, size.y + 34), foot + vec2(size.x + 188, 10), panel_color);
    const WaterLog::Sample& now = log.samples.back();
    canvas.text("water: " + std::to_string(now.total) + ", after " + std::to_string(now.age) + " steps",
                foot - vec2(0, size.y + 28), {.size = 19});
    const float width = size.x / static_cast<float>(log.samples.size());
    const auto share = [](const WaterLog::Sample& sample, std::size_t place) {
        return static_cast<float>(sample.amounts[place]) / static_cast<float>(std::max<std::uint64_t>(sample.total, 1));
    };
    for (vec2 column = foot; const WaterLog::Sample& sample : log.samples) {
        float y = foot.y;
        for (std::size_t place = 0; place < sample.amounts.size(); ++place) {
            const float bottom = std::exchange(y, y - size.y * share(sample, place));
            canvas.rectangle({column.x, y}, {column.x + width, bottom}, colors[place]);
        }
        column.x += width;
    }
    for (std::size_t place = 0; place < now.amounts.size(); ++place) {
        const vec2 key = foot + vec2(size.x + 10, -22 * static_cast<float>(place + 1));
        canvas.rectangle(key + vec2(0, 5), key + vec2(12, 17), colors[place]);
        canvas.text(Waters::places[place], key + vec2(18, 2), {.size = 17, .color = label_color});
        canvas.text(std::to_string(std::lround(100 * share(now, place))) + "%", key + vec2(172, 2),
                    {.size = 17, .anchor = {1, 0}});
    }
}

}  // namespace

void add_instruments(App& app) {
    app.observe<WaterLogger>();
    app.add_system("microworld.keys", press_instrument_keys).in(groups::presentation);
    app.add_system("microworld.lenses", BlockViewControl()).in(groups::presentation).before("hexworld.stream");
    app.add_system("microworld.scale", draw_scale).in(groups::presentation);
    app.add_system("microworld.plot", draw_plot).in(groups::presentation);
}

}  // namespace microworld
