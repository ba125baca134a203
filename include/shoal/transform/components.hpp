#pragma once

#include <shoal/math/vector.hpp>

namespace shoal {

/// Where an entity is. This, Rotation and Scale are relative to its parent, if it has one.
struct Position {
    vec3 value{0};
};
SHOAL_REFLECT(Position, value);

/// An entity's orientation, as a unit quaternion.
struct Rotation {
    quat value = no_rotation;
};
SHOAL_REFLECT(Rotation, value);

/// An entity's scale factor along each of its own axes.
struct Scale {
    vec3 value{1};
};
SHOAL_REFLECT(Scale, value);

/// The world matrix, which takes a point from the entity's own space to the world's: `value * vec4(point, 1)`. The
/// columns are the entity's three axes and its origin.
struct LocalToWorld {
    mat4x3 value{1};

    /// The matrix that scales, then rotates, then translates (TRS).
    static LocalToWorld from(vec3 position, quat rotation = no_rotation, vec3 scale = vec3(1)) {
        const auto [x, y, z, w] = std::array{rotation.x, rotation.y, rotation.z, rotation.w};
        const float x2 = x + x;
        const float y2 = y + y;
        const float z2 = z + z;
        return {{vec3(1 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2) * scale.x,
                 vec3(x * y2 - w * z2, 1 - (x * x2 + z * z2), y * z2 + w * x2) * scale.y,
                 vec3(x * z2 + w * y2, y * z2 - w * x2, 1 - (x * x2 + y * y2)) * scale.z, position}};
    }
};
SHOAL_REFLECT(LocalToWorld, value);

/// An entity's linear velocity, in units a second.
struct Velocity {
    vec3 value{0};
};
SHOAL_REFLECT(Velocity, value);

/// An entity's linear acceleration, in units a second squared. Systems add to it, and whatever moves the entity clears
/// it.
struct Acceleration {
    vec3 value{0};
};
SHOAL_REFLECT(Acceleration, value);

}  // namespace shoal
