#pragma once

#include <span>

#include "physics/support/geometry.hpp"

namespace shoal::detail {

/// The direction in which every character stands.
inline constexpr vec3 character_up{0, 1, 0};

/// A vector without its vertical part.
inline vec3 level_part(vec3 v) { return {v.x, 0, v.z}; }

/// The planes that a character has run into during one move. Together they leave it a cone of free directions.
class ContactPlanes {
public:
    /// Adds a plane by its normal, which need not have length 1. Planes past the capacity are dropped.
    void add(vec3 normal) {
        const float squared = length_squared(normal);
        if (squared > 1e-8F && count_ < normals_.size()) normals_[count_++] = normal / std::sqrt(squared);
    }

    std::span<const vec3> normals() const { return {normals_.data(), count_}; }

    /// The motion nearest to `wish` that enters no plane: the wish itself, a slide along one plane or along the crease
    /// of two, or none. Clipping by one plane after another would instead jitter in sharp corners.
    vec3 clip(vec3 wish) const {
        if (count_ == 0) return wish;
        const float slack = -1e-5F * glm::length(wish);
        const auto is_free = [&](vec3 motion) {
            return std::ranges::all_of(normals(), [&](vec3 normal) { return glm::dot(motion, normal) >= slack; });
        };
        if (is_free(wish)) return wish;
        vec3 best(0);
        const auto consider = [&](vec3 motion) {
            if (length_squared(motion) > length_squared(best) && is_free(motion)) best = motion;
        };
        for (std::size_t i = 0; i < count_; ++i) {
            consider(wish - normals_[i] * glm::dot(wish, normals_[i]));
            for (std::size_t j = 0; j < i; ++j) {
                // Taking the difference first keeps the crease of two nearly parallel planes in both of them.
                const float side = std::copysign(1.0F, glm::dot(normals_[i], normals_[j]));
                const vec3 crease = glm::cross(normals_[i], normals_[j] - normals_[i] * side);
                const float squared = length_squared(crease);
                if (squared > 1e-8F) consider(crease * (glm::dot(wish, crease) / squared));
            }
        }
        return best;
    }

private:
    std::array<vec3, 12> normals_;
    std::size_t count_ = 0;
};

}  // namespace shoal::detail
