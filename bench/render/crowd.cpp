#include "crowd/crowd.hpp"

#include <shoal/scene.hpp>

#include <fmt/core.h>

#include "boids/boids.hpp"
#include "boids/view.hpp"
#include "crowd/character.hpp"
#include "crowd/view.hpp"
#include "measure.hpp"

namespace bench {
namespace {

using namespace shoal;

void add_crowd(App& app) {
    app.add_plugin(crowd::Plugin{});
    Scene::parse(crowd::scene_text(), "crowd.toml")->add_to(app).require();
}

/// Linear blend skinning of every character into one array of world-space positions and normals. It knows that keys are
/// evenly spaced and that a vertex has two bones, and blends rotations without trigonometry.
class CpuSkinning {
public:
    struct Skinned {
        vec4 position;
        vec4 normal;
    };

    CpuSkinning() {
        for (const Vertex& vertex : rigged_.mesh.vertices) rest_.push_back({{vertex.position, 1}, {vertex.normal, 0}});
    }

    void run(const World& world) {
        const auto characters = world.query<const Playback, const LocalToWorld>();
        skinned_.resize(characters.row_count() * rest_.size());
        characters.par_each_chunk(
            [&](Chunk chunk, std::span<const Playback> playbacks, std::span<const LocalToWorld> matrices) {
                for (std::size_t row = 0; row < chunk.size(); ++row)
                    skin(playbacks[row], mat4(matrices[row].value), &skinned_[(chunk.first + row) * rest_.size()]);
            },
            64);
    }

    std::span<const Skinned> first_character() const { return std::span(skinned_).first(rest_.size()); }

private:
    static constexpr std::size_t max_bones = 16;

    struct Posture {
        vec3 place;
        std::array<quat, max_bones> turns;
    };

    void blend_in(Posture& posture, std::uint32_t clip, float time, float weight) const {
        const crowd::Rigged::Motion& motion = rigged_.motions[clip];
        const float keys = time / motion.seconds * static_cast<float>(motion.places.size() - 1);
        const std::size_t key = std::min(static_cast<std::size_t>(keys), motion.places.size() - 2);
        const float later = weight * (keys - static_cast<float>(key));
        posture.place += motion.places[key] * (weight - later) + motion.places[key + 1] * later;
        for (std::size_t bone = 0; bone < rigged_.bones.size(); ++bone)
            posture.turns[bone] += motion.turns[key][bone] * (weight - later) + motion.turns[key + 1][bone] * later;
    }

    void skin(const Playback& playback, const mat4& to_world, Skinned* out) const {
        Posture posture{};
        blend_in(posture, playback.clip, playback.time, 1 - playback.fade.weight);
        if (playback.fade.weight > 0) blend_in(posture, playback.fade.clip, playback.fade.time, playback.fade.weight);

        std::array<mat4, max_bones> palette;
        for (std::size_t i = 0; i < rigged_.bones.size(); ++i) {
            const crowd::Rigged::Bone& bone = rigged_.bones[i];
            mat4 local = glm::mat4_cast(glm::normalize(posture.turns[i]));
            local[3] = vec4((i == 0 ? posture.place : bone.joint) - mat3(local) * bone.joint, 1);
            palette[i] = (i == 0 ? to_world : palette[bone.parent]) * local;
        }
        for (std::size_t i = 0; i < rest_.size(); ++i) {
            const auto& [bones, share] = rigged_.bindings[i];
            const mat4 matrix =
                share == 0 ? palette[bones[0]] : palette[bones[0]] * (1 - share) + palette[bones[1]] * share;
            const auto turn = [&](vec4 v) { return matrix[0] * v.x + matrix[1] * v.y + matrix[2] * v.z; };
            out[i] = {turn(rest_[i].position) + matrix[3], turn(rest_[i].normal)};
        }
    }

    crowd::Rigged rigged_ = crowd::make_character();
    std::vector<Skinned> rest_;
    std::vector<Skinned> skinned_;
};

/// Checks that CPU skinning gives the baked pose, so that the two timings are of the same work.
void check_against_baked(const World& world, const CpuSkinning& skinning) {
    bool is_first = true;
    world.query<const Playback, const LocalToWorld, const Look>().each(
        [&](const Playback& playback, const LocalToWorld& matrix, const Look& look) {
            if (!std::exchange(is_first, false)) return;
            const Model& model = **world.singleton<Assets>().model(look.model);
            const Mesh baked = model.pose(playback.clip, playback.time);
            for (std::size_t i = 0; i < baked.vertices.size(); ++i) {
                const float off = glm::distance(matrix.value * vec4(baked.vertices[i].position, 1),
                                                vec3(skinning.first_character()[i].position));
                SHOAL_REQUIRE(off < 0.005F + playback.fade.weight, "the skinning is ", off,
                              " away from the baked pose");
            }
        });
}

double playback_ms(App& app) {
    const std::vector<SystemReport> systems = app.schedule().report();
    const SystemReport& playback = *std::ranges::find(systems, "visual.playback", &SystemReport::name);
    return std::chrono::duration<double, std::milli>(playback.total_time).count() / static_cast<double>(playback.runs);
}

void time_frames(std::string_view name, FunctionRef<void(App&)> add_scene, FunctionRef<void(App&)> add_view) {
    App app;
    add_scene(app);
    app.add_plugin(RenderPlugin{*Window::open({.offscreen = true})});
    add_view(app);
    for (const auto& [label, tier] :
         {std::pair{"high", QualityTier::high}, {"medium", QualityTier::medium}, {"low", QualityTier::low}}) {
        app.world().singleton<Quality>().tier = tier;
        Times frames;
        for (int frame = 0; frame < 15; ++frame) {
            frames.measure([&] {
                app.frame(1.0 / 60);
                glFinish();
            });
        }
        const auto& stats = app.world().singleton<RenderStats>();
        fmt::print("{:<16} {:<6}: {:>6.1f} ms; {} seen, {} triangles, {} draws\n", name, label, frames.median(),
                   stats.seen, stats.triangles, stats.draws);
    }
}

}  // namespace

void measure_crowd(int threads) {
    App app({.threads = threads});
    add_crowd(app);
    World& world = app.world();
    world.destroy(world.query<With<Look>, Without<Playback>>());
    Batching batching;
    CpuSkinning skinning;
    Times ours;
    Times theirs;
    for (int tick = 0; tick < 200; ++tick) {
        app.tick();
        ours.measure([&] { batching.frame(world, {.distance = 320, .pitch = 0.9F}); });
        if (tick % 10 == 0) theirs.measure([&] { skinning.run(world); });
        if (tick % 10 == 0) check_against_baked(world, skinning);
    }
    const double total = ours.median() + playback_ms(app);
    fmt::print("\nThe crowd, {} seen, {} vertices each, {} thread(s)\n", batching.seen(),
               skinning.first_character().size(), threads);
    fmt::print("baked: {:.3f} ms (playback {:.3f}, batching {:.3f}); skinned on the CPU: {:.1f} ms, {:.0f}x as long\n",
               total, playback_ms(app), ours.median(), theirs.median(), theirs.median() / total);
}

void measure_frames() {
    fmt::print("\nWhole frames of 1280 by 720, each with one tick\n");
    time_frames("crowd", add_crowd, [](App& app) { app.add_plugin(crowd::View{}); });
    for (const auto& [fish, side] : {std::pair{100, 5.0F}, {100'000, 50.0F}}) {
        const boids::Setup setup{.count = fish, .flock = {.wall_scale = side}};
        time_frames(
            fmt::format("{} fish", fish), [&](App& app) { app.add_plugin(setup); },
            [](App& app) { app.add_plugin(boids::View{}); });
    }
}

}  // namespace bench
