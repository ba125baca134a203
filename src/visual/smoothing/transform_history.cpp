#include "visual/smoothing/transform_history.hpp"

#include <shoal/app/time.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/visual/camera.hpp>
#include <shoal/visual/environment.hpp>
#include <shoal/visual/look.hpp>

#include <atomic>

namespace shoal::detail {

/// One update, which brings the tracks of the entities that may have changed up to date.
class TransformHistory::Update {
public:
    void all_entities(const World& world, Checkpoint since) const {
        const bool takes_census = is_first || restored_tick || untyped::last_structural_change(world) > since;
        const std::uint64_t last_census = history.census_;
        history.census_ += takes_census ? 1 : 0;
        history.tracks_.resize(std::max(history.tracks_.size(), untyped::index_count(world)));
        history.counted_in_.resize(history.tracks_.size());

        std::vector<ChunkVisit> visits;
        constexpr untyped::Term placed[] = {{untyped::Term::Kind::with, &type_info<LocalToWorld>},
                                            {untyped::Term::Kind::including, &type_info<Disabled>}};
        untyped::Query(world, placed).each_archetype([&](const untyped::ArchetypeView& archetype) {
            const std::size_t column = archetype.column_of(type_info<LocalToWorld>).value_or(0);
            std::optional<Traits> traits;
            for (std::size_t index = 0; index < archetype.chunk_count(); ++index) {
                const untyped::ChunkView chunk = archetype.chunk(index);
                if (chunk.rearranged() > since || chunk.written(column) > since) {
                    if (!traits) traits = traits_of(archetype);
                    const auto* const matrices = static_cast<const LocalToWorld*>(chunk.column(column).at(0));
                    visits.push_back({chunk.entities(), matrices, *traits});
                } else if (takes_census) {
                    for (const Entity entity : chunk.entities()) history.counted_in_[entity.index] = history.census_;
                }
            }
        });
        // Corrections append to the errors, so one thread makes them all.
        const std::size_t batch = is_correction ? visits.size() + 1 : chunks_per_job;
        world.jobs().parallel_for(visits.size(), batch, [&](std::size_t begin, std::size_t end) {
            for (const ChunkVisit& visit : std::span(visits).subspan(begin, end - begin)) take(visit, last_census);
        });
    }

    void followed_entity(const World& world) const {
        const auto* const camera = world.try_singleton<Camera>();
        const LocalToWorld* const matrix = camera ? world.try_get<LocalToWorld>(camera->follows) : nullptr;
        if (!matrix) return void(history.followed_.entity = {});
        take(history.followed_, camera->follows, matrix->value,
             traits_of(untyped::archetype_of(world, camera->follows)));
    }

    TransformHistory& history;
    std::uint64_t tick;
    /// Whether the world has changed by ticks, or by a rollback. If by neither, it has been edited.
    bool has_ticked;
    bool is_correction;
    /// Whether entities have gone untracked so far, so that one with no track need not be new.
    bool is_first;
    std::optional<std::uint64_t> restored_tick;

private:
    static constexpr std::size_t chunks_per_job = 16;

    /// What the entities of one archetype have in common.
    struct Traits {
        Kind kind;
        float max_glide = INFINITY;
        bool is_disabled = false;
    };

    struct ChunkVisit {
        std::span<const Entity> entities;
        const LocalToWorld* matrices;
        Traits traits;
    };

    static Traits traits_of(const untyped::ArchetypeView& archetype) {
        Traits traits{.is_disabled = archetype.has(type_info<Disabled>)};
        for (std::size_t column = 0; column < archetype.column_count(); ++column)
            traits.kind.types += archetype.type(column).hash;
        traits.kind.types -= traits.is_disabled ? type_info<Disabled>.hash : 0;
        if (const auto* const look = static_cast<const Look*>(archetype.shared_value(type_info<Look>).get())) {
            Hasher hasher;
            hash_value(hasher, type_info<Look>.schema(), look);
            traits.kind.look = hasher.value();
            traits.max_glide = look->max_glide;
        }
        return traits;
    }

    void take(const ChunkVisit& visit, std::uint64_t last_census) const {
        for (std::size_t row = 0; row < visit.entities.size(); ++row) {
            const Entity entity = visit.entities[row];
            Track& track = history.tracks_[entity.index];
            if (std::exchange(history.counted_in_[entity.index], history.census_) != last_census) track.entity = {};
            take(track, entity, visit.matrices[row].value, visit.traits);
        }
    }

    void take(Track& track, Entity entity, const mat4x3& matrix, const Traits& traits) const {
        if (track.entity != entity || is_stranger(track, matrix, traits)) return start(track, entity, matrix, traits);
        // Such an entity enters another batch, which has no older matrix of it.
        if (track.kind.look != traits.kind.look || track.is_disabled != traits.is_disabled) jump(track);
        track.kind = traits.kind;
        track.is_disabled = traits.is_disabled;
        if (track.latest == matrix) return;
        if (has_ticked) {
            history.start_glide(track);
        } else if (is_correction) {
            correct(track, matrix, std::min(history.smoothing_.max_distance, traits.max_glide));
        } else {
            track.glides_in = 0;
        }
        track.latest = matrix;
    }

    /// An entity that was there at the restored tick is surely itself. The id of a younger one was handed out again.
    bool is_stranger(const Track& track, const mat4x3& matrix, const Traits& traits) const {
        return restored_tick && track.first_tick > *restored_tick &&
               !history.resembles(traits.kind, matrix[3], track.kind, track.latest[3]);
    }

    void start(Track& track, Entity entity, const mat4x3& matrix, const Traits& traits) const {
        // An entity that was spawned between ticks has no true matrix until the next one.
        const bool is_placed = has_ticked || is_correction || (is_first && history.glide_ticks_ > 0);
        track = {.entity = entity,
                 .started_in = history.updates_,
                 .first_tick = tick,
                 .kind = traits.kind,
                 .glides_from = history.glide_ + (is_placed ? 1 : 2),
                 .is_disabled = traits.is_disabled,
                 .latest = matrix};
        if (!is_first) jump(track);
    }

    void jump(Track& track) const {
        track.glides_in = 0;
        track.jumps_in = history.picture_;
        std::atomic_ref(history.last_jump_).store(history.picture_, std::memory_order_relaxed);
    }

    void correct(Track& track, const mat4x3& matrix, float limit) const {
        if (track.error == no_error) {
            track.error = static_cast<std::uint32_t>(history.errors_.size());
            history.errors_.push_back({{}, track.entity.index});
        }
        VisualError& error = history.errors_[track.error].error;
        error.absorb(track.latest, matrix);
        error.seconds_left = history.smoothing_.seconds;
        if (glm::length(error.offset) <= limit) return;
        track.error = no_error;
        jump(track);
    }
};

void TransformHistory::track_all() const { std::atomic_ref(wants_all_).store(true, std::memory_order_relaxed); }

void TransformHistory::before_rollback(const World& world) {
    if (world.has_singleton<CorrectionSmoothing>()) track_all();
    update(world, false);
}

void TransformHistory::after_rollback(const World& world) {
    ++rollbacks_;
    update(world, has_all_);
}

void TransformHistory::before_picture(const World& world, bool is_paused) {
    update(world, false);
    if (is_paused) fade_errors(INFINITY);
    const auto* const quality = world.try_singleton<Quality>();
    const bool glides = glide_ticks_ > 0 && (!quality || quality->glide);
    glide_share_ = glides ? 1 - world.singleton<Frame>().lag / static_cast<float>(glide_ticks_) : 1;
    has_ticked_since_picture_ = false;
    ++picture_;
}

void TransformHistory::update(const World& world, bool is_correction) {
    const auto* const smoothing = world.try_singleton<CorrectionSmoothing>();
    smoothing_ = smoothing ? *smoothing : CorrectionSmoothing{.seconds = 0};
    const Time& time = world.singleton<Time>();
    // Time that has gone backwards counts as very many ticks.
    const std::uint64_t ticks = tick_ ? time.tick - *tick_ : UINT64_MAX;
    tick_ = time.tick;
    if (ticks > 0) pass_ticks(ticks, time.dt);

    ++updates_;
    const Update run{.history = *this,
                     .tick = time.tick,
                     .has_ticked = ticks > 0 && glide_ticks_ > 0,
                     .is_correction = is_correction && ticks == 0,
                     .is_first = !has_all_,
                     .restored_tick = std::exchange(restored_tick_, std::nullopt)};
    if (!wants_all_) return run.followed_entity(world);
    if (!std::exchange(has_all_, true) && followed_.entity) {
        tracks_.resize(followed_.entity.index + 1, followed_);
        counted_in_.resize(followed_.entity.index);
        counted_in_.push_back(census_);
    }
    run.all_entities(world, std::exchange(seen_until_, world.checkpoint()));
}

void TransformHistory::pass_ticks(std::uint64_t ticks, float dt) {
    const bool is_new_glide = !std::exchange(has_ticked_since_picture_, true);
    glide_ += is_new_glide ? 1 : 0;
    const std::uint64_t before = is_new_glide ? 0 : glide_ticks_;
    const bool is_jump = ticks > max_interpolated_ticks - before || (!is_new_glide && before == 0);
    glide_ticks_ = is_jump ? 0 : before + ticks;
    // An entity with an error moves on the screen, even if its matrix does not.
    for (const OwnedError& each : errors_) start_glide(tracks_[each.owner]);
    fade_errors(static_cast<float>(ticks) * dt);
}

void TransformHistory::fade_errors(float seconds) {
    fades_ += errors_.empty() ? 0 : 1;
    std::uint32_t kept = 0;
    for (std::uint32_t index = 0; index < errors_.size(); ++index) {
        Track& track = tracks_[errors_[index].owner];
        if (track.error != index) continue;
        track.error = errors_[index].error.fade(seconds) ? kept : no_error;
        if (track.error != no_error) errors_[kept++] = errors_[index];
    }
    errors_.resize(kept);
}

void TransformHistory::start_glide(Track& track) const {
    if (track.glides_in == glide_ || track.jumps_in == picture_ || glide_ < track.glides_from) return;
    track.older = with_error(track, track.latest);
    track.glides_in = glide_;
}

mat4x3 TransformHistory::with_error(const Track& track, const mat4x3& matrix) const {
    const VisualError* const error = error_of(track);
    return error ? error->applied_to(matrix) : matrix;
}

const TransformHistory::Track* TransformHistory::find(Entity entity) const {
    if (!has_all_) return entity && followed_.entity == entity ? &followed_ : nullptr;
    const bool is_there = entity.index < tracks_.size() && counted_in_[entity.index] == census_;
    return is_there && tracks_[entity.index].entity == entity ? &tracks_[entity.index] : nullptr;
}

mat4x3 TransformHistory::shown(const Track& track, const mat4x3& matrix, float max_glide) const {
    const mat4x3 newer = with_error(track, matrix);
    if (track.glides_in != glide_ || glide_share_ >= 1 || matrix != track.latest || !(max_glide > 0)) return newer;
    return interpolate_matrix(track.older, newer, glide_share_, max_glide * static_cast<float>(glide_ticks_));
}

}  // namespace shoal::detail
