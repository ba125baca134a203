// Systems as functions and objects, gathered into a plugin.

#include <shoal/app.hpp>

using namespace shoal;

struct Height {
    float value;
};

struct Fall {
    float speed;
};

struct Landed {
    int drops = 0;
};

void fall(Query<Height, const Fall> drops, const Time& time) {
    drops.par_each([&](Height& height, const Fall& rate) { height.value -= rate.speed * time.dt; });
}

void land(Query<const Height> drops, Landed& landed, Commands& commands) {
    drops.each([&](Entity drop, const Height& height) {
        if (height.value > 0) return;
        commands.destroy(drop);
        ++landed.drops;
    });
}

class Cloud {
public:
    explicit Cloud(int drops_per_tick) : drops_per_tick_(drops_per_tick) {}

    void create(World& world) { prefab_ = world.spawn(Prefab{}, Height{0.95F}, Fall{6}); }
    void update(World& world) const { world.instantiate(prefab_, drops_per_tick_); }
    void destroy(World& world) const { world.destroy(prefab_); }

private:
    int drops_per_tick_;
    Entity prefab_;
};

struct RainPlugin {
    int drops_per_tick = 100;

    void build(App& app) const {
        app.world().set_singleton(Landed{});
        app.schedule().add_group("rain");
        app.add_system("fall", fall).in("rain").only_if_matched();
        app.add_system("land", land).in("rain").after("fall");
        app.add_system("cloud", Cloud(drops_per_tick)).before("rain");
    }
};

int main() {
    App app;
    app.add_plugin(RainPlugin{.drops_per_tick = 10});
    for (int tick = 0; tick < 60; ++tick) app.tick();

    // A drop lands in its tenth tick.
    return app.world().singleton<Landed>().drops == 51 * 10 ? 0 : 1;
}
