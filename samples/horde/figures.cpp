#include "figures.hpp"

#include <shoal/animation.hpp>
#include <shoal/physics/character.hpp>

#include "looks.hpp"
#include "players.hpp"

namespace horde {
namespace {

using namespace shoal;

/// The layers of a figure's Animator. The legs follow the first alone.
enum FigureLayer : std::uint8_t { gait_layer, carry_layer, aim_layer, recoil_layer };

Animator figure_animator() {
    const std::vector<std::string> arms{"left upper arm", "right upper arm"};
    return {.layers = {{.clips = {{.clip = "Idle"},
                                  {.clip = "Walk", .at = walking_speed},
                                  {.clip = "Run", .at = running_speed}},
                        .by_parameter = true},
                       {.clips = {{"Carry"}}, .mask = arms},
                       {.clips = {{"Aim"}}, .mask = arms, .weight = 0},
                       {.clips = {{"Recoil"}}, .additive = true, .loop = false, .phase = 1, .finished = true}},
            .look_at = {{.bone = "chest", .weight = 0, .max_angle = 1.1F},
                        {.bone = "head", .weight = 0, .max_angle = 0.6F}}};
}

/// Has the legs keep up with the ground. The speed that they show trails the true one, which changes at once.
void set_gait(AnimationLayer& gait, const CharacterController& character, vec3 ahead, float seconds) {
    const float speed = glm::length(character.walk) * (character.grounded() ? 1 : 0.4F);
    gait.parameter += (speed - gait.parameter) * std::min(14 * seconds, 1.0F);
    gait.speed = std::clamp(gait.parameter / running_speed, 1.0F, 1.5F) *
                 (glm::dot(character.walk, ahead) < -0.5F ? -1.0F : 1.0F);
}

void aim(Animator& animator, const Player& player, vec3 target) {
    const bool is_aiming = player.is_aiming() && !player.is_down();
    AnimationLayer& raised = animator.layers[aim_layer];
    raised.fade_to(is_aiming ? 1 : 0, is_aiming ? 0.05F : 0.3F);
    if (player.since_shot == 0) animator.layers[recoil_layer].restart();
    for (LookAtIk& look : animator.look_at) {
        look.target = target;
        look.weight = raised.weight;
    }
}

void pose_figures(Query<With<Figure>, const Parent, Animator, Position, Rotation> figures, Lookup<const Player> players,
                  Lookup<const Intent> intents, Lookup<const CharacterController> characters,
                  Lookup<const LocalToWorld> matrices, const Time& time) {
    figures.each([&](const Parent& parent, Animator& animator, Position& position, Rotation& rotation) {
        const Player* const player = players.try_get(parent.entity);
        const Intent* const intent = intents.try_get(parent.entity);
        const CharacterController* const character = characters.try_get(parent.entity);
        const LocalToWorld* const matrix = matrices.try_get(parent.entity);
        if (!player || !intent || !character || !matrix || animator.layers.size() <= recoil_layer) return;
        set_gait(animator.layers[gait_layer], *character, matrix->value[2], time.dt);
        aim(animator, *player, eyes_of(matrix->value[3]) + 30.0F * math::normalize_or(intent->aim, {0, 0, 1}));
        const quat wanted = math::angle_axis(player->is_down() ? -math::pi / 2 : 0, {1, 0, 0});
        rotation.value = math::slerp(rotation.value, wanted, std::min(8 * time.dt, 1.0F));
        position.value = feet_of(vec3(0, player->is_down() ? 0.15F : 0, 0));
    });
}

}  // namespace

Entity spawn_figure(World& world, Entity player) {
    const Entity figure = world.spawn(Figure{}, look::player(world.get<const Player>(player).seat), figure_animator(),
                                      Position{feet_of(vec3(0))}, Rotation{},
                                      LocalToWorld::from(feet_of(world.get<const Position>(player).value)));
    world.set_parent(figure, player).require();
    const Entity rifle = world.spawn(look::plain("horde.rifle", vec3(1)));
    attach(world, rifle, figure, {.bone = "right hand", .position = {0, 0.08F, 0.16F}}).require();
    return rifle;
}

void add_figures(App& app) { app.add_system("horde.pose", pose_figures); }

}  // namespace horde
