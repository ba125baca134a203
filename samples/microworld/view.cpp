#include "microworld/view.hpp"

#include <shoal/render.hpp>
#include <shoal/visual.hpp>

#include "microworld/hud.hpp"
#include "microworld/microworld.hpp"
#include "microworld/player.hpp"

namespace microworld {
namespace {

using namespace shoal;

constexpr Environment daylight{.above = {0.25F, 0.5F, 0.88F},
                               .horizon = {0.76F, 0.86F, 0.95F},
                               .below = {0.76F, 0.86F, 0.95F},
                               .ambient = {0.66F, 0.69F, 0.77F},
                               .sun_color = {0.92F, 0.86F, 0.72F},
                               .towards_sun = {-0.35F, 0.7F, 0.62F},
                               .shadow_reach = 0,
                               .fog_start = 40,
                               .fog_depth = 1100};

/// What it is like to have one's head in a translucent block.
Environment inside(const KindDefinition& kind) {
    Environment murk = daylight;
    murk.above = murk.horizon = vec3(kind.color);
    murk.below = 0.7F * vec3(kind.color);
    murk.sun_size = 0;
    murk.fog_start = 0;
    murk.fog_depth = 5 / kind.color.a;
    return murk;
}

class Eyes {
public:
    void update(Query<const Player, const Position> players, const HexWorld& blocks, const Input& input,
                const Station& station, const Frame& frame, const Time& time, Camera& camera,
                Environment& environment) {
        players.each([&](const Player& player, const Position& position) {
            if (time.tick != tick_) {
                const auto ticks = static_cast<float>(time.tick - std::exchange(tick_, time.tick));
                step_ = ticks <= 8 ? blocks.grid().offset(feet_, position.value) / ticks : vec3(0);
                feet_ = position.value;
            }
            // The head follows the mouse at once, and does not wait for the next tick.
            const vec2 look = player.turned(station.manned && frame.lag > 0 ? mouse_turn(input) : vec2(0));
            camera.target = position.value - step_ * frame.lag + vec3(0, eye_height, 0);
            camera.yaw = look.x;
            camera.pitch = -look.y;
        });
        const BlockKind round_head = blocks.block(blocks.grid().cell_at(camera.target)).kind();
        const bool is_inside = blocks.kinds().translucent().has(round_head);
        if (is_inside && !outside_) outside_ = environment;
        if (is_inside) environment = inside(blocks.kinds()[round_head]);
        if (!is_inside && outside_) environment = std::exchange(outside_, {}).value_or(daylight);
    }

private:
    /// Where the feet were at that tick, and how far they had come in it.
    std::uint64_t tick_ = -100;
    vec3 feet_{0};
    vec3 step_{0};
    std::optional<Environment> outside_;
};

}  // namespace

void View::build(App& app) {
    World& world = app.world();
    const bool manned = world.singleton<Station>().manned = world.singleton<Window>().on_screen();
    world.singleton<Streaming>().waits = !manned;
    world.singleton<Input>().captures_mouse = manned;
    world.set_singleton(daylight);
    world.set_singleton(Camera{.distance = 0.001F,
                               .field_of_view = 1.15F,
                               .nearest = 0.12F,
                               .furthest = 1400,
                               .control = CameraControl::none});
    app.add_system("microworld.eyes", Eyes()).in(groups::presentation);
    add_hud(app);
}

}  // namespace microworld
