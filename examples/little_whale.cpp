// A small Whales, in the steps of docs/little_whale.md. `example_little_whale 4` plays it as it is after step 4, and
// `example_little_whale check` tries every step.

#include <shoal/math.hpp>
#include <shoal/render.hpp>
#include <shoal/spatial.hpp>

#include <algorithm>
#include <cstdio>

using namespace shoal;

// Step 1: components.

struct Fish {};
SHOAL_REFLECT(Fish);
struct Whale {
    float yaw = 0;
    int caught = 0;
};
SHOAL_REFLECT(Whale, yaw, caught);

constexpr vec3 corner{14, 3, 10};  // Of the tank, from its middle.

// Step 2: spawn.

void spawn_fish(World& world, int count) {
    const Entity prefab = world.spawn(Prefab{}, Fish{}, Position{}, Velocity{}, Acceleration{}, Rotation{},
                                      Scale{{0.1F, 0.2F, 0.5F}}, LocalToWorld{}, Look{.model = "sphere"});
    world.instantiate(prefab, count);

    Random random(1);
    world.query<Fish, Position, Velocity>().each([&](Position& position, Velocity& velocity) {
        position.value = random.in_box(-corner, corner);
        velocity.value = 2.0F * random.direction();
    });
}

// Step 3: move.

void swim(Query<Fish, Position, Velocity, Acceleration, Rotation> fish, const Time& time) {
    fish.each([&](Position& position, Velocity& velocity, Acceleration& acceleration, Rotation& rotation) {
        const vec3 wanted = velocity.value + std::exchange(acceleration.value, vec3(0)) * time.dt;
        velocity.value = math::normalize_or(wanted, {0, 0, 1}) * std::clamp(glm::length(wanted), 2.0F, 5.0F);
        position.value += velocity.value * time.dt;
        rotation.value = math::look_rotation(velocity.value);
    });
}

// Step 4: walls.

void keep_in_tank(Query<Fish, const Position, Acceleration> fish) {
    fish.each([](const Position& position, Acceleration& acceleration) {
        acceleration.value += 30.0F * (glm::clamp(position.value, -corner, corner) - position.value);
    });
}

// Steps 5 and 6: neighbours, and jobs.

class Schooling {
public:
    explicit Schooling(bool parallel) : parallel_(parallel) {}

    void update(Query<Fish, const Position, const Velocity, Acceleration> fish, JobSystem& jobs) {
        places_.clear();
        speeds_.clear();
        fish.each([&](const Position& position, const Velocity& velocity, Acceleration& /*unused*/) {
            places_.push_back(position.value);
            speeds_.push_back(velocity.value);
        });
        grid_.build(places_, sight, jobs);

        const auto steer = [&](const Position& position, const Velocity& velocity, Acceleration& acceleration) {
            acceleration.value += urge(position.value, velocity.value);
        };
        parallel_ ? fish.par_each(steer, 128) : fish.each(steer);
    }

private:
    static constexpr float sight = 1.5F;

    vec3 urge(vec3 place, vec3 speed) const {
        vec3 sum(0);
        float count = 0;
        grid_.each_within(place, sight, [&](std::uint32_t other) {
            const vec3 way = places_[other] - place;
            const vec3 separation = -math::normalize_or(way, vec3(0));
            sum += 5.0F * separation + 3.0F * (speeds_[other] - speed) + 3.0F * way;
            ++count;
        });
        return sum / std::max(count, 1.0F);
    }

    bool parallel_;
    std::vector<vec3> places_;
    std::vector<vec3> speeds_;
    NeighborGrid grid_;
};

// Step 7: a predator.

struct Helm {
    float turn = 0;
};
SHOAL_REFLECT(Helm, turn);

void steer_whale(Query<Whale, Position, Rotation> whales, const Helm& helm, const Time& time) {
    whales.each([&](Whale& whale, Position& position, Rotation& rotation) {
        whale.yaw -= 1.5F * helm.turn * time.dt;
        rotation.value = math::angle_axis(whale.yaw, {0, 1, 0});
        position.value = glm::clamp(position.value + rotation.value * vec3(0, 0, 6 * time.dt), -corner, corner);
    });
}

void hunt(Query<Whale, const Position> whales, Query<Fish, const Position, Acceleration> fish, Commands& commands) {
    whales.each([&](Whale& whale, const Position& mouth) {
        fish.each([&](Entity prey, const Position& position, Acceleration& acceleration) {
            const vec3 away = position.value - mouth.value;
            const float distance = glm::length(away);
            if (distance < 1.3F) {
                commands.destroy(prey);
                ++whale.caught;
            } else if (distance < 4) {
                acceleration.value += away * (14 / distance);
            }
        });
    });
}

void add_whale(App& app) {
    app.world().spawn(Whale{}, Position{{7, 0, 0}}, Rotation{}, Scale{{1.6F, 1.3F, 4.5F}}, LocalToWorld{},
                      Look{.model = "sphere", .color = {0.15F, 0.2F, 0.3F, 1}});
    Input& input = app.world().singleton<Input>();
    input.bind("turn", {"d", "-a", "pad left x"}).require();
    app.add_input<Helm>([&input](World& /*world*/) { return Helm{input.tick("turn").value}; });
    app.add_system("steer_whale", steer_whale).before("hunt");
    app.add_system("hunt", hunt).before("swim");
}

void show_score(Query<const Whale> whales, Canvas& canvas) {
    whales.each([&](const Whale& whale) {
        canvas.text(std::to_string(whale.caught), {canvas.size().x / 2, 20}, {.size = 56, .anchor = {0.5F, 0}});
    });
}

// The game, as far as a step has got.

void build(App& app, int step) {
    app.add_plugin(VisualPlugin{}).add_plugin(InputPlugin{});
    if (step >= 2) spawn_fish(app.world(), 1000);
    if (step >= 3) app.add_system("swim", swim);
    if (step >= 4) app.add_system("keep_in_tank", keep_in_tank).before("swim");
    if (step >= 5) app.add_system("schooling", Schooling(step >= 6)).before("swim");
    if (step >= 7) add_whale(app);
}

int play(int step) {
    App app;
    build(app, step);
    Result<Window> window = Window::open({.title = "Little whale"});
    if (!window) {
        std::puts(window.error().message.c_str());
        return 1;
    }
    app.add_plugin(RenderPlugin{*std::move(window)});
    app.world().set_singleton(Camera{.distance = 34, .yaw = 0, .pitch = 0.9F});
    app.world().set_singleton(Environment{.horizon = {0.05F, 0.4F, 0.6F}, .below = {0, 0.2F, 0.4F}, .shadow_reach = 0});
    app.add_system("show_score", show_score).in(groups::presentation);

    const Window& opened = app.world().singleton<Window>();
    if (opened.on_screen()) {
        app.run();
        return 0;
    }
    // With no display, it plays by itself and leaves a picture.
    app.world().singleton<Input>().feed("d", 0.6F);
    for (int tick = 0; tick < 240; ++tick) app.tick();
    app.present();
    return opened.capture().save_png("little_whale.png") ? 0 : 1;
}

/// What two seconds of a step leave behind.
struct Outcome {
    std::size_t fish = 0;
    int escaped = 0;
    std::uint64_t hash = 0;
};

Outcome outcome_of(int step) {
    App app({.threads = 3});
    build(app, step);
    for (int tick = 0; tick < 120; ++tick) app.tick();
    Outcome outcome{app.world().query<Fish>().count(), 0, app.world().state_hash()};
    app.world().query<Fish, const Position>().each([&](const Position& position) {
        outcome.escaped += glm::any(glm::greaterThan(glm::abs(position.value), corner + 2.0F));
    });
    return outcome;
}

bool every_step_works() {
    std::array<Outcome, 8> after;
    for (int step = 1; step <= 7; ++step) after[step] = outcome_of(step);
    return after[1].fish == 0 && after[2].fish == 1000 && after[3].escaped > 0 && after[4].escaped == 0 &&
           after[5].hash != after[4].hash && after[6].hash == after[5].hash && after[7].fish < 1000;
}

int main(int argc, char** argv) {
    const std::string_view word = argc > 1 ? argv[1] : "7";
    if (word == "check") return every_step_works() ? play(7) : 1;
    if (word.size() == 1 && word >= "1" && word <= "7") return play(word[0] - '0');
    std::puts("Give a step from 1 to 7, or 'check'.");
    return 2;
}
