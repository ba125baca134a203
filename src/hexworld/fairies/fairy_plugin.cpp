#include <shoal/hexworld/fairies.hpp>

#include "hexworld/streaming/observers.hpp"

namespace shoal {
namespace detail::hex {
namespace {

class StepFairies {
public:
    void update(Observers observers, HexWorld& world, Fairies& fairies, const Nature& nature, const FairySpeed& speed,
                const SimdTarget* chosen) {
        list_viewpoints(observers, viewpoints_);
        for (int step = 0; step < std::min(speed.steps, FairySpeed::max_steps); ++step)
            fairies.step(world, viewpoints_, nature, chosen ? *chosen : SimdTarget());
    }

private:
    std::vector<Viewpoint> viewpoints_;
};

}  // namespace
}  // namespace detail::hex

Status FairySpeed::shoal_validate() const {
    if (steps >= 0 && steps <= max_steps) return {};
    return Error{detail::concat({"steps must be from 0 to ", max_steps, ", not ", steps})};
}

void FairyPlugin::build(App& app) {
    World& world = app.world();
    world.set_singleton(Fairies());
    app.settings().add("fairies.speed", world.set_singleton(FairySpeed()).steps, 0, FairySpeed::max_steps,
                       "steps of the fairies in a tick");
    (world.has_singleton<Nature>() ? world.singleton<Nature>() : world.set_singleton(Nature())).add_to(app.settings());
    app.add_system("fairies.step", detail::hex::StepFairies());
}

}  // namespace shoal
