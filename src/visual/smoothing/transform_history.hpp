#pragma once

#include <shoal/ecs/untyped.hpp>
#include <shoal/visual/smoothing.hpp>

#include <span>
#include <vector>

#include "visual/smoothing/visual_error.hpp"

namespace shoal::detail {

/// More ticks than this between two pictures are shown as a jump, and not interpolated.
inline constexpr std::uint64_t max_interpolated_ticks = 16;

/// Singleton: the last two matrices of each entity and its visual error, from which follows where a picture shows it.
/// It only reads the world. Until something asks for all entities, it tracks just the one that the Camera follows.
///
/// A rollback leaves a matrix with its error as it was, and errors fade by ticks. So to the interpolation between
/// ticks, which the GPU does, a correction is ordinary motion.
class TransformHistory {
public:
    static constexpr bool shoal_transient = true;

    /// What tells an entity from a stranger that has its id after a restore: hashes of its Look and its set of types.
    struct Kind {
        std::uint64_t look = 0;
        std::uint64_t types = 0;

        friend bool operator==(const Kind&, const Kind&) = default;
    };

    /// What is known of one entity. A new track starts whenever the entity has been absent, or may be a stranger.
    struct Track {
        Entity entity;
        /// The number of the update that started this track.
        std::uint64_t started_in = 0;
        /// The tick at which it did.
        std::uint64_t first_tick = 0;
        Kind kind;
        /// The glide of which `older` is the start, and the first glide that the entity may take part in.
        std::uint64_t glides_in = 0;
        std::uint64_t glides_from = 0;
        /// The last picture in which the entity is not to glide from where it was.
        std::uint64_t jumps_in = 0;
        /// An index into `errors_`.
        std::uint32_t error = no_error;
        bool is_disabled = false;
        /// The entity's LocalToWorld at the last update.
        mat4x3 latest{1};
        /// The matrix that it glides from, with the visual error that it had then.
        mat4x3 older{1};
    };

    /// Has all entities tracked from the next update on. Any thread may call this.
    void track_all() const;

    // An observer of the app calls these four.

    void before_rollback(const World& world);
    void after_restore(std::uint64_t tick) { restored_tick_ = std::min(restored_tick_.value_or(tick), tick); }
    void after_rollback(const World& world);
    void before_picture(const World& world, bool is_paused);

    /// The track of an entity that was there at the last update, or null.
    const Track* find(Entity entity) const;
    /// Where the last picture shows an entity whose LocalToWorld is `matrix` now.
    mat4x3 shown(const Track& track, const mat4x3& matrix, float max_glide) const;
    /// Whether an entity passes for the one that was of this kind and at this place, before its id came into doubt.
    bool resembles(Kind kind, vec3 place, Kind former_kind, vec3 former_place) const {
        return kind == former_kind && glm::distance(place, former_place) <= smoothing_.max_distance;
    }

    // The rest is for the batcher.

    /// Whether any entity may have a visual error, or may have jumped in the last picture.
    bool affects_drawing() const { return has_all_ && (!errors_.empty() || last_jump_ + 1 >= picture_); }
    /// An entity's visual error, or null.
    const VisualError* error_of(const Track& track) const {
        return track.error == no_error ? nullptr : &errors_[track.error].error;
    }
    bool has_jumped(const Track& track) const { return track.jumps_in + 1 == picture_; }
    std::uint64_t rollback_count() const { return rollbacks_; }
    /// How often the visual errors have changed without the matrices that they belong to.
    std::uint64_t fade_count() const { return fades_; }

private:
    static constexpr std::uint32_t no_error = UINT32_MAX;

    struct OwnedError {
        VisualError error;
        /// The index of the entity. The error is void unless that track leads back here.
        std::uint32_t owner;
    };

    class Update;

    void update(const World& world, bool is_correction);
    void pass_ticks(std::uint64_t ticks, float dt);
    void fade_errors(float seconds);
    void start_glide(Track& track) const;
    mat4x3 with_error(const Track& track, const mat4x3& matrix) const;

    CorrectionSmoothing smoothing_;
    mutable bool wants_all_ = false;
    bool has_all_ = false;

    /// The tracks by entity index if `has_all_`, and otherwise the only one.
    std::vector<Track> tracks_;
    Track followed_;
    /// The world does not say who has left it, so each structural change is followed by a *census* of those that are
    /// there. This is the last census that found each index, apart from the tracks so that taking one is cheap.
    std::vector<std::uint64_t> counted_in_;
    std::uint64_t census_ = 1;
    std::vector<OwnedError> errors_;

    Checkpoint seen_until_ = {};
    std::optional<std::uint64_t> tick_;
    /// The earliest tick that the world has been restored to since the last update.
    std::optional<std::uint64_t> restored_tick_;
    std::uint64_t updates_ = 0;
    std::uint64_t rollbacks_ = 0;
    std::uint64_t fades_ = 0;

    /// The number of the coming picture, and of the last in which an entity jumps.
    std::uint64_t picture_ = 2;
    std::uint64_t last_jump_ = 0;
    /// A *glide* covers the ticks between two pictures. These are the number of the latest, and its ticks.
    std::uint64_t glide_ = 1;
    std::uint64_t glide_ticks_ = 0;
    bool has_ticked_since_picture_ = false;
    /// How far through the glide the last picture is, from 0 to 1.
    float glide_share_ = 1;
};

}  // namespace shoal::detail
