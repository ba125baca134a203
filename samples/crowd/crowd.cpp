#include "crowd/crowd.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/scene.hpp>

#include <algorithm>

#include "crowd/character.hpp"
#include "crowd/park.hpp"
#include "crowd/wander.hpp"

namespace crowd {
namespace {

using namespace shoal;

constexpr std::string_view clothes_glsl =
#include "clothes.glsl.inc"
    ;

/// The clip with the shortest name that has one of these words in it: "Walk" rather than "Walk Backwards".
std::optional<std::uint32_t> clip_called(const Model& model, std::initializer_list<std::string_view> words) {
    std::optional<std::uint32_t> best;
    for (std::uint32_t index = 0; index < model.clips.size(); ++index) {
        const std::string name = normalize_name(model.clips[index].name);
        const bool fits = std::ranges::any_of(words, [&](auto word) { return name.find(word) != std::string::npos; });
        if (fits && (!best || name.size() < model.clips[*best].name.size())) best = index;
    }
    return best;
}

void place_on_field(World& world, std::span<const Entity> characters, const Bounds& box, float size) {
    const float radius = world.singleton<const Crowd>().radius();
    const std::uint64_t seed = world.singleton<const Seed>().value;
    for (const Entity entity : characters) {
        Wanderer& wanderer = world.get<Wanderer>(entity) = {Random(seed, entity.index)};
        Random& random = wanderer.random;
        const float bearing = random.uniform(0, 2 * math::pi);
        const float away = radius * std::sqrt(random.uniform());
        const float scale = size / std::max(box.size(), 1e-9F) * random.uniform(0.9F, 1.06F);
        const vec3 position(away * math::sin(bearing), -box.low.y * scale, away * math::cos(bearing));

        wanderer.heading = random.uniform(-math::pi, math::pi);
        choose_course(wanderer);
        wanderer.speed = wanderer.wanted_speed;
        wanderer.patience *= random.uniform();
        const quat rotation = math::angle_axis(wanderer.heading, {0, 1, 0});
        world.get<Position>(entity).value = position;
        world.get<Rotation>(entity).value = rotation;
        world.get<Scale>(entity).value = vec3(scale);
        world.get<LocalToWorld>(entity) = LocalToWorld::from(position, rotation, vec3(scale));

        const vec4 picks{random.uniform(), random.uniform(), random.uniform(), random.uniform()};
        if (auto* const clothes = world.try_get<ShaderValues>(entity)) clothes->values = picks;
        if (auto* const tint = world.try_get<Tint>(entity))
            tint->color = vec4(0.7F + 0.25F * picks.w + 0.05F * vec3(picks), 1);
        Playback& playback = world.get<Playback>(entity) = playback_for(wanderer.speed, world.get<const Gaits>(entity));
        playback.time = random.uniform(0, 100);
    }
}

Status bake_character(const Character& character, Baking& baking) {
    if (!baking.entity()) return Error{"it belongs on an entity or a spawner"};
    if (!(character.size > 0 && character.size <= 1000)) return Error{"its size must be over 0 and up to 1000"};
    const World& world = baking.app().world();
    const std::string& file = world.singleton<Crowd>().model;
    const std::string name = file.empty() ? "crowd.character" : file;

    const Result<const Model*> known = world.singleton<Assets>().model(name);
    Result<Model> model = known          ? Result<Model>(**known)
                          : file.empty() ? parse_model(to_glb(make_character()), name)
                                         : load_model(baking.path(file));
    if (!model) return Error{"crowd.model: " + model.error().message};

    baking.add(Look{.model = name, .shader = file.empty() ? "crowd.clothes" : ""});
    file.empty() ? baking.add(ShaderValues{}) : baking.add(Tint{});
    baking.add(Gaits::of(*model));
    std::apply([&](auto... parts) { (baking.add(parts), ...); },
               std::tuple<Wanderer, Playback, Position, Rotation, Scale, LocalToWorld>());
    baking.when_made(
        [name, size = character.size, baked = *std::move(model)](World& made, std::span<const Entity> all) {
            made.singleton<Assets>().add(name, baked);
            place_on_field(made, all, baked.mesh.bounds(), size);
        });
    return {};
}

}  // namespace

float Crowd::radius() const { return std::max(std::sqrt(static_cast<float>(count) * room / math::pi), 3.0F); }

Gaits Gaits::of(const Model& model) {
    const std::optional<std::uint32_t> idle = clip_called(model, {"idle", "stand", "survey", "wait"});
    const std::optional<std::uint32_t> walk = clip_called(model, {"walk"});
    const std::optional<std::uint32_t> run = clip_called(model, {"run", "sprint", "gallop", "jog"});
    const std::uint32_t moving = walk.value_or(run.value_or(0));
    return {idle.value_or(moving), moving, run.value_or(moving)};
}

void Plugin::build(App& app) {
    app.add_plugin(VisualPlugin{});
    Crowd& crowd = app.world().set_singleton(Crowd{});
    Settings& settings = app.settings();
    settings.add("crowd.count", crowd.count, 0, 5'000'000, "number of characters").at_start_only = true;
    settings.add("crowd.room", crowd.room, 1, 1000, "square metres for each").at_start_only = true;
    settings.add("crowd.model", crowd.model, "a glTF or baked model, in place of the sample's own").at_start_only =
        true;

    app.world().singleton<Assets>().add("crowd.clothes", Shader{std::string(clothes_glsl)});
    add_baker<Character>(app, bake_character);
    add_park(app);
    add_wandering(app);
}

std::string_view scene_text() {
    return
#include "crowd.toml.inc"
        ;
}

Stats measure(const World& world) {
    Stats stats;
    world.query<const Wanderer>().each([&](const Wanderer& wanderer) {
        const Pace pace = pace_of(wanderer.speed);
        ++(pace == Pace::idle ? stats.idle : pace == Pace::walk ? stats.walking : stats.running);
    });
    return stats;
}

}  // namespace crowd
