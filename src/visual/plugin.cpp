#include <shoal/visual/plugin.hpp>

#include <shoal/transform/plugin.hpp>

#include "visual/animation/playback.hpp"
#include "visual/scene_bakers.hpp"

namespace shoal {

void VisualPlugin::build(App& app) {
    app.add_plugin(TransformPlugin{});
    if (!app.world().has_singleton<Assets>()) app.world().set_singleton(Assets());
    detail::add_visual_bakers(app);
    app.schedule().emplace<detail::AdvancePlaybacks>("visual.playback").last();
}

}  // namespace shoal
