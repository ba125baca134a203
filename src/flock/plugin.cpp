#include <shoal/flock/flock.hpp>

#include <shoal/transform/plugin.hpp>

#include <algorithm>
#include <atomic>
#include <deque>

#include "flock/kernels.hpp"
#include "flock/school.hpp"

namespace shoal {
namespace {

/// Looks up the FlockSettings and Confines of a school: those of its entity, or else the singletons.
struct SchoolLookup {
    const FlockSettings& common_settings;
    const Confines* common_confines;
    Lookup<const FlockSettings> own_settings;
    Lookup<const Confines> own_confines;

    const FlockSettings& settings(Entity school) const {
        const FlockSettings* const own = own_settings.try_get(school);
        return own ? *own : common_settings;
    }

    const Confines* confines(Entity school) const {
        const Confines* const own = own_confines.try_get(school);
        return own ? own : common_confines;
    }

    /// The box whose faces push a school back: its Confines, or else the cube of `wall_scale`.
    Confines walls(Entity school) const {
        const vec3 corner(settings(school).wall_scale / 2);
        return confines(school) ? *confines(school) : Confines{-corner, corner};
    }

    /// Fails a check if a school's settings or walls have a wrong value.
    void check(Entity school) const {
        const auto owner = [&] {
            return school ? detail::concat({"school ", school.index, ":", school.generation, ": "}) : std::string();
        };
        const Status valid = settings(school).validate();
        SHOAL_REQUIRE(valid, owner(), valid.error().message);
        const Status enclosed = walls(school).shoal_validate();
        SHOAL_REQUIRE(enclosed, owner(), "Confines: ", enclosed.error().message);
    }
};

/// The system "flock.steer".
class SteerSystem {
public:
    void update(Query<Boid, const Position, const Velocity, Acceleration, Optional<const InSchool>> boids,
                detail::InfluenceSources sources, const FlockSettings& settings, const Confines* confines,
                Lookup<const FlockSettings> own_settings, Lookup<const Confines> own_confines, FlockStats& stats,
                const SimdTarget& simd, JobSystem& jobs) {
        const SchoolLookup lookup{settings, confines, own_settings, own_confines};
        lookup.check({});
        detail::gather_influences(sources, influences_);
        chunks_.clear();
        boids.each_chunk([&](std::span<const Position> p, std::span<const Velocity> v, std::span<Acceleration> a,
                             const InSchool* in) {
            chunks_.push_back({in ? in->school : Entity(), chunks_.size(), p.data(), v.data(), a});
        });
        group_by_school(lookup);

        // This loop spreads small schools over the threads. A large school is spread by the loops inside `steer`.
        const std::size_t shares = 4 * static_cast<std::size_t>(jobs.thread_count());
        const std::size_t batch = schools_.size() / shares + 1;
        if (steerers_.size() < shares) steerers_.resize(shares);
        std::atomic<std::uint64_t> neighbors = 0;
        jobs.parallel_for(schools_.size(), batch, [&](std::size_t begin, std::size_t end) {
            for (const detail::SchoolView& school : std::span(schools_).subspan(begin, end - begin))
                neighbors += steerers_[begin / batch].steer(school, influences_, simd, jobs);
        });
        stats.neighbors = neighbors;
    }

private:
    /// Sorts `chunks_` by school, and fills `schools_` with their runs.
    void group_by_school(const SchoolLookup& lookup) {
        std::ranges::sort(chunks_, {},
                          [](const detail::BoidChunk& chunk) { return std::pair(chunk.school, chunk.first); });
        schools_.clear();
        for (std::span rest(chunks_); !rest.empty(); rest = rest.subspan(schools_.back().chunks.size())) {
            const Entity entity = rest[0].school;
            std::size_t chunks = 0;
            std::size_t size = 0;
            for (; chunks < rest.size() && rest[chunks].school == entity; ++chunks)
                rest[chunks].first = std::exchange(size, size + rest[chunks].accelerations.size());
            lookup.check(entity);
            schools_.push_back({entity, rest.first(chunks), size, lookup.settings(entity), lookup.walls(entity)});
        }
    }

    /// These lists are rebuilt from the world every tick, so they are no part of the simulation's state.
    std::vector<detail::Influence> influences_;
    std::vector<detail::BoidChunk> chunks_;
    std::vector<detail::SchoolView> schools_;
    std::deque<detail::SchoolSteering> steerers_;
};

void move_boids(Query<Boid, Position, Velocity, Acceleration, Rotation, Optional<const InSchool>> boids,
                const FlockSettings& settings, const Confines* confines, Lookup<const FlockSettings> own_settings,
                Lookup<const Confines> own_confines, const Time& time, const SimdTarget& simd) {
    const SchoolLookup lookup{settings, confines, own_settings, own_confines};
    boids.par_each_chunk([&](std::span<Position> p, std::span<Velocity> v, std::span<Acceleration> a,
                             std::span<Rotation> r, const InSchool* in) {
        const Entity school = in ? in->school : Entity();
        detail::move(simd, lookup.settings(school), lookup.confines(school), time.dt,
                     {p, v.data(), a.data(), r.data()});
    });
}

}  // namespace

void FlockPlugin::build(App& app) {
    if (!app.world().has_singleton<FlockSettings>()) app.world().set_singleton(FlockSettings{});
    app.world().set_singleton(FlockStats{});
    app.schedule().emplace<SteerSystem>("flock.steer");
    app.add_system("flock.move", move_boids);
    app.add_plugin(TransformPlugin{});
}

}  // namespace shoal
