#include "physics/shapes/mass_properties.hpp"

#include <numbers>

#include "physics/shapes/world_shape.hpp"

namespace shoal::detail {
namespace {

/// Diagonalises a symmetric matrix in place by Jacobi rotations, and returns its eigenvectors as columns.
glm::dmat3 diagonalize(glm::dmat3& matrix) {
    constexpr int max_rotations = 24;
    const double negligible = 1e-7 * (matrix[0][0] + matrix[1][1] + matrix[2][2]);
    glm::dmat3 axes(1);
    for (int round = 0; round < max_rotations; ++round) {
        const glm::dvec3 off = glm::abs(glm::dvec3(matrix[0][1], matrix[1][2], matrix[2][0]));
        const int p = off.x >= std::max(off.y, off.z) ? 0 : off.y >= off.z ? 1 : 2;
        const int q = (p + 1) % 3;
        if (off[p] <= negligible) break;
        const double cotangent = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);
        const double tangent = 1 / (cotangent + std::copysign(std::sqrt(cotangent * cotangent + 1), cotangent));
        glm::dmat3 rotation(1);
        rotation[p][p] = rotation[q][q] = 1 / std::sqrt(tangent * tangent + 1);
        rotation[q][p] = tangent * rotation[p][p];
        rotation[p][q] = -rotation[q][p];
        matrix = glm::transpose(rotation) * matrix * rotation;
        axes = axes * rotation;
    }
    return axes;
}

}  // namespace

MassProperties MassProperties::of(const WorldShape& shape) {
    constexpr double pi = std::numbers::pi;
    const vec3 squared = shape.half * shape.half;
    const float r = shape.radius;
    const float h = shape.half.y;
    MassProperties solid{0, shape.center, vec3(0.4F * r * r), shape.axes};
    switch (shape.kind) {
        case WorldShape::Kind::hull: {
            const MassProperties own = shape.hull().mass_at(shape.half);
            return {own.mass, shape.center, own.moments, shape.axes * own.axes};
        }
        case WorldShape::Kind::box:
            solid.mass = 8.0 * shape.half.x * shape.half.y * shape.half.z;
            solid.moments = vec3(squared.y + squared.z, squared.x + squared.z, squared.x + squared.y) / 3.0F;
            break;
        case WorldShape::Kind::cylinder:
            solid.mass = 2 * pi * squared.x * h;
            solid.moments = vec3(squared.x / 4 + squared.y / 3);
            solid.moments.y = squared.x / 2;
            break;
        case WorldShape::Kind::capsule: {
            const float tube = h / (h + r * 2 / 3);
            solid.mass = pi * r * r * (2.0 * h + 4.0 * r / 3);
            solid.moments = vec3(tube * (r * r / 4 + h * h / 3) + (1 - tube) * (0.4F * r * r + h * h + 0.75F * h * r));
            solid.moments.y = (tube * 0.5F + (1 - tube) * 0.4F) * r * r;
            break;
        }
        default: solid.mass = 4 * pi / 3 * r * r * r;
    }
    return solid;
}

MassProperties MassProperties::of_covariance(double mass, vec3 center, const glm::dmat3& covariance) {
    glm::dmat3 diagonal = covariance;
    const glm::dmat3 axes = diagonalize(diagonal);
    // Rounding must not leave a needle with no inertia about its length.
    const glm::dvec3 found(diagonal[0][0], diagonal[1][1], diagonal[2][2]);
    const glm::dvec3 spread = glm::max(found, 1e-7 * (found.x + found.y + found.z) + 1e-25);
    return {mass, center, glm::dvec3(spread.y + spread.z, spread.x + spread.z, spread.x + spread.y), axes};
}

void MassSum::add(const MassProperties& part, double density) {
    const double mass = part.mass * density;
    const glm::dvec3 center(part.center);
    const glm::dvec3 moments(part.moments);
    const glm::dvec3 spread = (moments.x + moments.y + moments.z) / 2 - moments;
    mass_ += mass;
    first_ += center * mass;
    second_ += glm::outerProduct(center, center) * mass;
    for (int i = 0; i < 3; ++i)
        second_ += glm::outerProduct(glm::dvec3(part.axes[i]), glm::dvec3(part.axes[i])) * (spread[i] * mass);
}

MassProperties MassSum::total() const {
    const glm::dvec3 center = first_ / mass_;
    return MassProperties::of_covariance(mass_, center, second_ / mass_ - glm::outerProduct(center, center));
}

}  // namespace shoal::detail
