#include "flock/influences.hpp"

#include <shoal/math/rotation.hpp>

namespace shoal {
namespace {

template <class Source>
Status check_source(const Source& source) {
    struct Field {
        std::string_view name;
        float value;
        float most;
    };
    // Within these limits, no force can overflow a float.
    for (const auto& [name, value, most] : {Field{"radius", source.radius, 1e6F},
                                            {"size", source.size.x, 1e6F},
                                            {"size", source.size.y, 1e6F},
                                            {"size", source.size.z, 1e6F},
                                            {"reach", source.reach, 1e6F},
                                            {"weight", source.weight, 1e4F}}) {
        if (value >= 0 && value <= most) continue;
        return Error{detail::concat({name, " must be from 0 to ", most, ", not ", value})};
    }
    return {};
}

/// Checks a Predator, an Obstacle or a Lure, and places it in world space. `kind` names it in the failed check.
template <class Source>
detail::Influence make_influence(Entity entity, std::string_view kind, detail::Influence::Falloff falloff,
                                 const Source& source, vec3 center, const mat3& axes) {
    const Status valid = check_source(source);
    SHOAL_REQUIRE(valid, "entity ", entity.index, ":", entity.generation, ": ", kind, ": ", valid.error().message);
    const vec3 half = source.size / 2.0F;
    const vec3 extent = glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y + glm::abs(axes[2]) * half.z +
                        source.radius + source.reach;
    // The bounds are padded by far more than rounding can move a gap, so that culling never decides a result.
    const vec3 safe = extent + 1e-4F * (extent.x + extent.y + extent.z + glm::abs(center));
    return {Bounds::around(center, safe),
            source.school,
            source.except,
            falloff,
            center,
            axes,
            half,
            source.radius,
            source.reach,
            source.weight};
}

/// The rotation of a matrix, as orthonormal axes whatever the scales of the parents.
mat3 axes_of(const LocalToWorld& matrix) {
    return glm::mat3_cast(math::look_rotation(matrix.value[2], matrix.value[1]));
}

}  // namespace

Status Predator::shoal_validate() const { return check_source(*this); }
Status Obstacle::shoal_validate() const { return check_source(*this); }
Status Lure::shoal_validate() const { return check_source(*this); }

void detail::gather_influences(const InfluenceSources& sources, std::vector<Influence>& influences) {
    using Falloff = Influence::Falloff;
    influences.clear();
    sources.each([&](Entity entity, const Position& position, const Rotation* rotation, const Parent* parent,
                     const LocalToWorld* matrix, const Predator* predator, const Obstacle* obstacle, const Lure* lure) {
        SHOAL_REQUIRE(!parent || matrix, "entity ", entity.index, ":", entity.generation,
                      ": a Predator, Obstacle or Lure with a parent needs a LocalToWorld");
        const bool is_child = parent && matrix;
        const vec3 center = is_child ? matrix->value[3] : position.value;
        const mat3 axes =
            is_child ? axes_of(*matrix) : glm::mat3_cast(glm::normalize(rotation ? rotation->value : no_rotation));
        if (predator)
            influences.push_back(make_influence(entity, "Predator", Falloff::linear, *predator, center, axes));
        if (obstacle)
            influences.push_back(make_influence(entity, "Obstacle", Falloff::inverse, *obstacle, center, axes));
        if (lure) influences.push_back(make_influence(entity, "Lure", Falloff::constant_pull, *lure, center, axes));
    });
}

}  // namespace shoal
