#pragma once

#include <shoal/math/bounds.hpp>

#include <algorithm>

#include "flock/bitmap_index.hpp"
#include "flock/kernels.hpp"

namespace shoal::detail {

/// The broad phase of steering for the scalar target, with the interface of VectorBroadPhase.
///
/// The boids in the cells around a group are culled against its bounding box, which leaves the *candidates*. A bitmap
/// index of those gives each member the few in the box around its own view, and only they are tested one by one. The
/// loops write every entry and keep some, since no branch predictor could tell which ones pass.
class ScalarBroadPhase {
public:
    static constexpr std::size_t group_size = 32;

    ScalarBroadPhase(const FlockSettings& settings, const SortedBoids& school)
        : axes_{school.grid.x().data(), school.grid.y().data(), school.grid.z().data()},
          reach_(settings.neighbor_distance * settings.neighbor_distance),
          padded_radius_(1.001F * std::max(settings.neighbor_distance, 1e-6F)),
          sees_behind_(settings.neighbor_fov > 90) {}

    template <class Visit>
    void each_visible(const NeighborGrid::Neighborhood& group, const float (&headings)[3][group_size],
                      const Visit& visit) {
        Bounds box;
        for (std::size_t member = 0; member < group.size; ++member) box.include(position_at(group.first + member));
        const auto finish = [&](std::size_t candidates) {
            index_.build(box.padded(padded_radius_), candidates,
                         [&](std::size_t i) { return position_at(candidates_[i]); });
            for (std::size_t member = 0; member < group.size; ++member) {
                const vec3 heading(headings[0][member], headings[1][member], headings[2][member]);
                const vec3 position = position_at(group.first + member);
                const std::size_t near = find_near(position, sees_behind_ ? vec3(0) : heading);
                visit(member, std::span(visible_, sees_behind_ ? near : keep_ahead(position, heading, near)));
            }
        };

        std::size_t count = 0;
        for (NeighborGrid::SlotRange rest : group.ranges) {
            while (rest.begin < rest.end) {
                if (count > max_candidates / 2) finish(std::exchange(count, 0));
                const std::uint32_t end = std::min(rest.end, rest.begin + max_candidates / 2);
                count = cull({std::exchange(rest.begin, end), end}, box, count);
            }
        }
        finish(count);
    }

private:
    static constexpr std::uint32_t max_candidates = BitmapIndex::capacity;

    vec3 position_at(std::size_t slot) const { return {axes_[0][slot], axes_[1][slot], axes_[2][slot]}; }

    /// Adds the slots that are in range of a box to the `count` candidates so far, and returns the new count. Rounding
    /// keeps order, so the distance to the box is never more than that to a member.
    std::size_t cull(NeighborGrid::SlotRange slots, const Bounds box, std::size_t count) {
        const float reach = reach_;
        for (std::uint32_t slot = slots.begin; slot < slots.end; ++slot) {
            const vec3 position = position_at(slot);
            const vec3 gap = position - glm::clamp(position, box.low, box.high);
            candidates_[count] = slot;
            count += glm::dot(gap, gap) < reach ? 1 : 0;
        }
        return count;
    }

    /// Lists in `visible_` the candidates in range of a position, and returns their number. It may leave out any that
    /// lie behind `heading`.
    std::size_t find_near(vec3 position, vec3 heading) {
        // Against a part h of the heading, the half ball ahead reaches sqrt(1 - h^2) radii, which is under 1 - h^2 / 2.
        const auto extent = [&](vec3 h) { return padded_radius_ * (1.0F - 0.25F * h * (h + glm::abs(h))); };
        const float reach = reach_;
        std::size_t near = 0;
        index_.each_in({position - extent(heading), position + extent(-heading)}, [&](std::size_t i) {
            const std::uint32_t slot = candidates_[i];
            const vec3 offset = position_at(slot) - position;
            visible_[near] = slot;
            near += glm::dot(offset, offset) < reach ? 1 : 0;
        });
        return near;
    }

    /// Keeps those of the first `near` in `visible_` that are ahead of a boid, by the arithmetic of the exact test.
    std::size_t keep_ahead(vec3 position, vec3 heading, std::size_t near) {
        std::size_t ahead = 0;
        for (const std::uint32_t slot : std::span(visible_, near)) {
            visible_[ahead] = slot;
            ahead += glm::dot(position_at(slot) - position, heading) > 0 ? 1 : 0;
        }
        return ahead;
    }

    std::array<const float*, 3> axes_;
    float reach_;
    /// The radius, with room for the rounding of the exact test.
    float padded_radius_;
    bool sees_behind_;
    BitmapIndex index_;
    std::uint32_t candidates_[max_candidates];
    std::uint32_t visible_[max_candidates];
};

}  // namespace shoal::detail
