#include <algorithm>

#include "enemies.hpp"
#include "layout.hpp"

namespace horde {

using namespace shoal;

void EnemyIndex::rebuild(Query<const Enemy, const Position> enemies, JobSystem& jobs) {
    entries_.resize(enemies.count());
    points_.resize(entries_.size());
    enemies.par_each_chunk([&](Chunk chunk, std::span<const Enemy> all, std::span<const Position> positions) {
        for (std::size_t i = 0; i < all.size(); ++i) {
            const vec3 feet = points_[chunk.first + i] = positions[i].value;
            entries_[chunk.first + i] = {chunk.entities[i], feet, traits_of(all[i].breed).size, all[i].charges};
        }
    });
    grid_.build(points_, 2.5F, jobs);
}

void EnemyIndex::each_within(vec3 point, float radius, FunctionRef<void(const Entry&)> visit) const {
    if (!entries_.empty()) grid_.each_within(point, radius, [&](std::uint32_t index) { visit(entries_[index]); });
}

int EnemyIndex::count_within(vec3 point, float radius) const {
    int count = 0;
    each_within(point, radius, [&](const Entry& /*entry*/) { ++count; });
    return count;
}

std::vector<EnemyIndex::Pierced> EnemyIndex::pierce(const Ray& ray, float reach) const {
    // An enemy is an upright ellipsoid, a little wider than it looks. Squashing y makes that a sphere.
    constexpr float radius = 0.45F;
    constexpr float half_height = 1.05F;
    constexpr vec3 squash(1, radius / half_height, 1);
    const vec3 way = ray.direction * squash;
    const float per_squared_way = 1 / glm::dot(way, way);

    std::vector<Pierced> found;
    for (const Entry& entry : entries_) {
        const vec3 middle = (entry.feet + up * entry.size - ray.origin) * squash;
        const float distance = glm::dot(middle, way) * per_squared_way;
        const vec3 miss = middle - way * distance;
        if (glm::dot(miss, miss) < radius * radius * entry.size * entry.size && distance > 0 && distance < reach)
            found.push_back({distance, entry.entity});
    }
    std::ranges::sort(found, {}, [](const Pierced& hit) { return std::pair(hit.distance, hit.entity.index); });
    return found;
}

void add_enemy_index(App& app) {
    app.world().set_singleton(EnemyIndex());
    app.add_system("horde.index", [](EnemyIndex& index, Query<const Enemy, const Position> enemies, JobSystem& jobs) {
        index.rebuild(enemies, jobs);
    });
}

}  // namespace horde
