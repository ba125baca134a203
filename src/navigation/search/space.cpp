#include <shoal/navigation/space.hpp>

#include <shoal/core/float_mode.hpp>

#include "navigation/search/passages.hpp"
#include "navigation/search/path_search.hpp"

namespace shoal {

float NavPath::length() const {
    const DefaultFloatMode float_mode;
    float sum = 0;
    for (std::size_t i = 1; i < corners.size(); ++i) sum += glm::distance(corners[i - 1].point, corners[i].point);
    return sum;
}

void NavSpace::update() {
    const DefaultFloatMode float_mode;
    const auto* const mesh = world_->try_singleton<NavMesh>();
    mesh_ = mesh ? *mesh : NavMesh();
    if (mesh_.data()) find_passages(*world_, *mesh_.data(), passages_);
}

std::optional<vec3> NavSpace::nearest(vec3 point) const {
    const DefaultFloatMode float_mode;
    if (!mesh_.data() || !detail::nav::is_within(point)) return std::nullopt;
    const detail::nav::Place place = detail::nav::Surface{*mesh_.data(), passages_}.nearest_open(point);
    return place ? std::optional(place.point) : std::nullopt;
}

std::optional<NavHit> NavSpace::cast_ray(vec3 from, vec3 to) const {
    using namespace detail::nav;
    const DefaultFloatMode float_mode;
    if (!mesh_.data() || !is_within(from) || !is_within(to)) return std::nullopt;
    const Surface surface{*mesh_.data(), passages_};
    const auto [end, wall] = surface.trace(surface.nearest(from), flat(to));
    if (wall == none) return NavHit{.point = end.point};
    return NavHit{true, end.point, at_height(-surface.mesh.edges[wall].normal, 0)};
}

NavPath NavSpace::find_path(vec3 from, vec3 to, std::uint32_t max_nodes) const {
    const DefaultFloatMode float_mode;
    NavPath path;
    if (!mesh_.data() || !detail::nav::is_within(from) || !detail::nav::is_within(to)) return path;
    const detail::nav::Surface surface{*mesh_.data(), passages_};
    detail::nav::find_path(surface, surface.nearest(from), to, max_nodes, path);
    return path;
}

}  // namespace shoal
