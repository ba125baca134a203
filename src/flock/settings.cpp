#include <shoal/flock/flock.hpp>

namespace shoal {
namespace {

struct Limits {
    std::string_view name;
    float FlockSettings::* field;
    float min;
    float max;
    std::string_view help;
};

/// The range of each setting. Within these ranges, no force or speed can overflow a float.
constexpr Limits all_limits[] = {
    {"min_speed", &FlockSettings::min_speed, 0, 1e4F, "slowest speed, in units a second"},
    {"max_speed", &FlockSettings::max_speed, 0, 1e4F, "fastest speed, in units a second"},
    {"neighbor_distance", &FlockSettings::neighbor_distance, 0, 1e4F, "how far a boid sees"},
    {"neighbor_fov", &FlockSettings::neighbor_fov, 0, 180, "how wide it sees, in degrees from straight ahead"},
    {"separation_weight", &FlockSettings::separation_weight, 0, 1e4F, "urge to keep away from neighbours"},
    {"alignment_weight", &FlockSettings::alignment_weight, 0, 1e4F, "urge to match their velocity"},
    {"cohesion_weight", &FlockSettings::cohesion_weight, 0, 1e4F, "urge towards their centre"},
    {"wall_scale", &FlockSettings::wall_scale, 0.01F, 1e6F, "side of the cube"},
    {"wall_distance", &FlockSettings::wall_distance, 0, 1e6F, "how far from a wall its push begins"},
    {"wall_weight", &FlockSettings::wall_weight, 0, 1e4F, "strength of that push"},
};

}  // namespace

void FlockSettings::add_to(Settings& settings, std::string_view prefix) {
    for (const Limits& limits : all_limits) {
        settings.add(detail::concat({prefix, limits.name}), this->*limits.field, limits.min, limits.max, limits.help);
    }
    settings.add_rule([this, names = std::string(prefix)] { return validate(names); });
}

Status FlockSettings::validate(std::string_view prefix) const {
    for (const Limits& limits : all_limits) {
        const float value = this->*limits.field;
        if (value >= limits.min && value <= limits.max) continue;
        return Error{
            detail::concat({prefix, limits.name, " must be from ", limits.min, " to ", limits.max, ", not ", value})};
    }
    if (min_speed > max_speed) {
        return Error{detail::concat(
            {prefix, "min_speed (", min_speed, ") must not be over ", prefix, "max_speed (", max_speed, ")"})};
    }
    return {};
}

Status Confines::shoal_validate() const {
    for (int axis = 0; axis < 3; ++axis) {
        if (low[axis] >= -1e9F && low[axis] <= high[axis] && high[axis] <= 1e9F) continue;
        return Error{detail::concat({"low and high must be in that order and within ", 1e9F, " of 0, not ", low[axis],
                                     " and ", high[axis], " in ", std::string_view("xyz").substr(axis, 1)})};
    }
    return {};
}

}  // namespace shoal
