#include "microworld/view.hpp"

#include <shoal/math.hpp>
#include <shoal/render.hpp>
#include <shoal/visual.hpp>

#include "microworld/hud.hpp"
#include "microworld/instruments.hpp"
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
                               .towards_sun = {-0.85F, 0.7F, 0.1F},
                               .shadow_reach = 0,
                               .fog_start = 40,
                               .fog_depth = 1100};

/// The sky for a height of the sun. The night has a bright moon, in the sun's place.
Environment sky_at(float sun_height) {
    const float day = glm::smoothstep(-0.25F, 0.3F, sun_height);
    const float dusk = std::max(1 - 4 * std::abs(sun_height), 0.0F);
    Environment sky = daylight;
    sky.above = glm::mix(vec3(0.02F, 0.04F, 0.12F), sky.above, day);
    sky.horizon = sky.below =
        glm::mix(glm::mix(vec3(0.08F, 0.12F, 0.22F), sky.horizon, day), vec3(0.95F, 0.58F, 0.4F), 0.7F * dusk);
    sky.ambient = glm::mix(vec3(0.28F, 0.33F, 0.48F), sky.ambient, day);
    sky.sun_color = glm::mix(glm::mix(vec3(0.3F, 0.35F, 0.46F), sky.sun_color, day), vec3(0.9F, 0.5F, 0.25F), dusk);
    sky.towards_sun.y = 0.05F + 0.75F * std::abs(sun_height);
    return sky;
}

/// The fog and sky that a camera sees from inside a translucent block, as under water.
Environment inside(const KindDefinition& kind, Environment murk) {
    murk.above = murk.horizon = vec3(kind.color) * murk.ambient / daylight.ambient;
    murk.below = 0.7F * murk.above;
    murk.sun_size = 0;
    murk.fog_start = 0;
    murk.fog_depth = 5 / kind.color.a;
    return murk;
}

void light(const HexWorld& blocks, const Nature& nature, const LocalState& local, const Camera& camera,
           const RenderStats& stats, Environment& environment) {
    environment = sky_at(nature.sun_height(blocks.age()));
    if (local.cut_away) {
        // A dark ground, for fog and cloud to show against.
        environment.above = {0.1F, 0.16F, 0.28F};
        environment.horizon = {0.2F, 0.3F, 0.44F};
        environment.below = {0.09F, 0.12F, 0.18F};
        environment.sun_size = environment.fog_depth = 0;
        return;
    }
    // At the lowest tier blocks have no shadows, and those of the agents would fall on nothing.
    if (stats.tier != QualityTier::low) environment.shadow_radius = 130;
    const BlockKind kind = blocks.block(blocks.grid().cell_at(camera.target)).kind();
    const bool is_inside = kind == BlockKind::water ? under_water(blocks, camera.target)
                                                    : kind != BlockKind::rain && blocks.kinds().translucent().has(kind);
    if (is_inside) environment = inside(blocks.kinds()[kind], environment);
}

/// Draws the agents. An agent goes from white to red with thirst, and lies down grey when it is dead.
class AgentDrawer {
public:
    void update(Query<const Agent, const Position> agents, const HexWorld& blocks, const BlockView& view,
                const Camera& camera, Canvas& canvas) {
        bodies_.clear();
        visors_.clear();
        tints_.clear();
        agents.each([&](const Agent& agent, const Position& position) {
            const ivec3 within = blocks.grid().wrap(blocks.grid().cell_at(position.value) - view.cut_corner);
            if (view.cut_away && (within.x >= view.cut_size.x || within.z >= view.cut_size.z)) return;
            const vec3 near = view.cut_away ? vec3(view.cut_corner + within) * cell_metres : camera.target;
            const vec3 feet = near + blocks.grid().offset(near, position.value);
            const vec3 ahead = look_direction({agent.heading, 0});
            const vec3 right(-ahead.z, 0, ahead.x);
            const vec3 up = agent.alive() ? vec3(0, 1, 0) : ahead;
            const vec3 back = glm::cross(right, up);
            const vec3 middle = feet + vec3(0, agent.alive() ? 0.8F : 0.4F, 0);
            bodies_.push_back({{0.8F * right, 0.8F * up, 0.8F * back, middle}});
            visors_.push_back({{0.6F * right, 0.26F * up, 0.4F * back, middle + 0.42F * up - 0.25F * back}});
            const float thirst = 1 - static_cast<float>(agent.water) / Agent::max_water;
            tints_.push_back({agent.alive() ? glm::mix(vec4(0.95F, 0.95F, 1, 1), vec4(1, 0.2F, 0.1F, 1), thirst)
                                            : vec4(0.4F, 0.4F, 0.4F, 1)});
        });
        canvas.draw({.model = "capsule"}, bodies_, tints_);
        canvas.draw({.model = "sphere", .color = {0.08F, 0.12F, 0.2F, 1}, .shine = 0.6F}, visors_);
    }

private:
    std::vector<LocalToWorld> bodies_;
    std::vector<LocalToWorld> visors_;
    std::vector<Tint> tints_;
};

/// Keeps the camera at the player's eyes, interpolated between ticks.
class FirstPersonCamera {
public:
    void update(Query<const Player, const Position> players, const HexWorld& blocks, const Input& input,
                const LocalState& local, const Frame& frame, const Time& time, Camera& camera) {
        if (local.cut_away) return;
        if (camera.control != CameraControl::none) {
            camera = {.distance = 0.001F,
                      .field_of_view = 1.15F,
                      .nearest = 0.12F,
                      .furthest = 1400,
                      .control = CameraControl::none};
        }
        players.each([&](const Player& player, const Position& position) {
            if (time.tick != tick_) {
                const auto ticks = static_cast<float>(time.tick - std::exchange(tick_, time.tick));
                step_ = ticks <= 8 ? blocks.grid().offset(feet_, position.value) / ticks : vec3(0);
                feet_ = position.value;
            }
            // The head follows the mouse at once, and does not wait for the next tick.
            const vec2 look = player.turned(local.manned && frame.lag > 0 ? mouse_turn(input) : vec2(0));
            camera.target = position.value - step_ * frame.lag + vec3(0, eye_height, 0);
            camera.yaw = look.x;
            camera.pitch = -look.y;
        });
    }

private:
    /// The last tick that was seen, where the feet were then, and how far they had moved in that tick.
    std::uint64_t tick_ = -100;
    vec3 feet_{0};
    vec3 step_{0};
};

}  // namespace

void View::build(App& app) {
    World& world = app.world();
    const bool manned = world.singleton<LocalState>().manned = world.singleton<Window>().on_screen();
    world.singleton<Streaming>().waits = !manned;
    add_instruments(app);
    app.add_system("microworld.eyes", FirstPersonCamera()).in(groups::presentation);
    app.add_system("microworld.light", light).in(groups::presentation);
    app.add_system("microworld.figures", AgentDrawer()).in(groups::presentation);
    add_hud(app);
}

}  // namespace microworld
