// The boids sample as a careful programmer would write it without SIMD: an owning group, a counting sort into a dense
// grid, packed copies in cell order, three cells of a row scanned as one run, no branch in the distance test, no square
// root until a fish is in range, and no allocation.

#include <entt/entity/registry.hpp>

#include "school.hpp"

namespace bench {
namespace {

using namespace shoal;

/// The rotation along a heading, by the closed form of Shoal's kernel: much cheaper than a general look rotation.
quat facing(vec3 heading) {
    const float level = std::sqrt(heading.x * heading.x + heading.z * heading.z);
    const float large = level + std::abs(heading.z);
    const vec2 yaw = level < 1e-6F ? vec2(1, 0) : heading.z < 0 ? vec2(heading.x, large) : vec2(large, heading.x);
    const vec2 pitch(1 + level, -heading.y);
    const vec2 unit = yaw * (1 / std::sqrt(glm::dot(yaw, yaw) * glm::dot(pitch, pitch)));
    return {unit.x * pitch.x, unit.x * pitch.y, unit.y * pitch.x, -unit.y * pitch.y};
}

class EnttSchool final : public School {
public:
    explicit EnttSchool(const World& start)
        : settings_(start.singleton<FlockSettings>()),
          dt_(start.singleton<Time>().dt),
          // One spare cell on each side, so that no neighbouring cell needs a bounds test.
          side_(static_cast<int>(std::ceil(settings_.wall_scale / settings_.neighbor_distance)) + 2),
          starts_(static_cast<std::size_t>(side_) * side_ * side_ + 2) {
        start.query<const Position, const Velocity, const Scale>().each([&](Position p, Velocity v, Scale s) {
            const entt::entity fish = registry_.create();
            registry_.emplace<Position>(fish, p);
            registry_.emplace<Velocity>(fish, v);
            registry_.emplace<Rotation>(fish);
            registry_.emplace<Scale>(fish, s);
            registry_.emplace<LocalToWorld>(fish);
        });
        const std::size_t count = fish_.size();
        cells_.resize(count);
        slots_.resize(count);
        positions_.resize(count);
        velocities_.resize(count);
        forces_.resize(count);
        in_range_.resize(count + 1);
    }

    void tick() override {
        sort();
        steer();
        move();
    }

    double mean_neighbors() const override {
        return static_cast<double>(neighbors_) / static_cast<double>(fish_.size());
    }

    std::vector<vec3> velocities() const override {
        std::vector<vec3> all(fish_.size());
        for (const entt::entity fish : fish_) all[entt::to_entity(fish)] = fish_.get<Velocity>(fish).value;
        return all;
    }

private:
    int cell_of(vec3 position) const {
        const ivec3 cell =
            glm::clamp(ivec3((position + settings_.wall_scale / 2) * (1 / settings_.neighbor_distance)), 0, side_ - 3) +
            1;
        return cell.x + side_ * (cell.y + side_ * cell.z);
    }

    void sort() {
        std::ranges::fill(starts_, 0);
        std::size_t i = 0;
        fish_.each([&](const Position& p, auto&...) { ++starts_[(cells_[i++] = cell_of(p.value)) + 2]; });
        for (std::size_t cell = 1; cell < starts_.size(); ++cell) starts_[cell] += starts_[cell - 1];
        i = 0;
        fish_.each([&](const Position& p, const Velocity& v, auto&...) {
            const std::uint32_t slot = slots_[i] = starts_[cells_[i] + 1]++;
            positions_[slot] = p.value;
            velocities_[slot] = v.value;
            ++i;
        });
    }

    /// Lists the slots within reach of a position, and returns how many.
    std::size_t find_in_range(vec3 position) {
        const float reach = settings_.neighbor_distance * settings_.neighbor_distance;
        const int cell = cell_of(position);
        std::uint32_t* const list = in_range_.data();
        std::size_t count = 0;
        for (int z = -1; z <= 1; ++z) {
            for (int y = -1; y <= 1; ++y) {
                const int row = cell + side_ * (y + side_ * z);
                for (std::uint32_t other = starts_[row - 1], end = starts_[row + 2]; other < end; ++other) {
                    const vec3 offset = positions_[other] - position;
                    list[count] = other;
                    count += glm::dot(offset, offset) < reach ? 1 : 0;
                }
            }
        }
        return count;
    }

    void steer() {
        const float cosine = std::sin(glm::radians(90 - settings_.neighbor_fov));
        neighbors_ = 0;
        for (std::size_t slot = 0; slot < positions_.size(); ++slot) {
            const vec3 position = positions_[slot];
            const vec3 velocity = velocities_[slot];
            // Both sides of the angle test are squared with their signs kept, which needs no root.
            const float threshold = cosine * std::abs(cosine) * glm::dot(velocity, velocity);
            std::size_t count = 0;
            for (const std::uint32_t other : std::span(in_range_).first(find_in_range(position))) {
                const vec3 offset = positions_[other] - position;
                const float along = glm::dot(offset, velocity);
                in_range_[count] = other;
                count += along * std::abs(along) > threshold * glm::dot(offset, offset) ? 1 : 0;
            }

            vec3 pull(0);
            vec3 flow(0);
            for (const std::uint32_t other : std::span(in_range_).first(count)) {
                const vec3 offset = positions_[other] - position;
                pull += offset * (settings_.cohesion_weight - settings_.separation_weight / glm::length(offset));
                flow += velocities_[other];
            }
            const float share = 1 / static_cast<float>(count);
            forces_[slot] =
                count == 0 ? vec3(0) : pull * share + settings_.alignment_weight * (flow * share - velocity);
            neighbors_ += count;
        }
    }

    float wall_push(float gap) const {
        gap = std::max(gap, 0.01F);
        return gap < settings_.wall_distance ? settings_.wall_weight * settings_.wall_distance / gap : 0;
    }

    void move() {
        const float half = settings_.wall_scale / 2;
        std::size_t i = 0;
        fish_.each([&](Position& p, Velocity& v, Rotation& r, const Scale& s, LocalToWorld& matrix) {
            vec3 force = forces_[slots_[i++]];
            for (int axis = 0; axis < 3; ++axis)
                force[axis] += wall_push(half + p.value[axis]) - wall_push(half - p.value[axis]);
            v.value += force * dt_;
            const float speed = glm::length(v.value);
            const vec3 heading = speed > 0 ? v.value * (1 / speed) : vec3(0, 0, 1);
            v.value = heading * std::clamp(speed, settings_.min_speed, settings_.max_speed);
            p.value += v.value * dt_;
            r.value = facing(heading);
            matrix = LocalToWorld::from(p.value, r.value, s.value);
        });
    }

    using Group = decltype(std::declval<entt::registry>().group<Position, Velocity, Rotation, Scale, LocalToWorld>());

    entt::registry registry_;
    Group fish_ = registry_.group<Position, Velocity, Rotation, Scale, LocalToWorld>();
    FlockSettings settings_;
    float dt_;
    int side_;
    std::vector<std::uint32_t> starts_;
    /// Arrays by fish, in the order of the EnTT group.
    std::vector<int> cells_;
    std::vector<std::uint32_t> slots_;
    /// Arrays by fish, in cell order.
    std::vector<vec3> positions_;
    std::vector<vec3> velocities_;
    std::vector<vec3> forces_;
    std::vector<std::uint32_t> in_range_;
    std::size_t neighbors_ = 0;
};

}  // namespace

std::unique_ptr<School> make_entt_school(const World& start) { return std::make_unique<EnttSchool>(start); }

}  // namespace bench
