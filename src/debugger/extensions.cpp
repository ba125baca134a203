#include <shoal/debugger/extensions.hpp>

#include <shoal/scene/names.hpp>

namespace shoal {

std::string InspectedWorld::label_of(Entity entity) const {
    const Names* const names = world->try_singleton<const Names>();
    const std::string_view given = names ? names->of(entity) : std::string_view();
    return detail::concat({entity.index, ":", entity.generation, given.empty() ? "" : " ", given});
}

std::optional<vec3> DebuggerViewport::project(vec3 point) const {
    const vec4 clip = world_to_clip * vec4(point, 1);
    if (!(clip.w > 0)) return std::nullopt;
    return vec3((vec2(clip.x, -clip.y) / clip.w + 1.0F) * size / 2.0F, clip.w);
}

DebuggerExtensions& DebuggerExtensions::of(App& app) {
    auto* const present = app.world().try_singleton<DebuggerExtensions>();
    return present ? *present : app.world().set_singleton(DebuggerExtensions());
}

}  // namespace shoal
