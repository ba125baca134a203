#include "audio/sources/source_player.hpp"

#include <shoal/core/warning.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/transform/components.hpp>

#include <limits>

#include "audio/mixing/panning.hpp"

namespace shoal {

Status SoundSource::shoal_validate() const {
    if (sound.empty()) return Error{"it must name its sound"};
    if (!(volume >= 0 && volume <= 16)) return Error{"volume must be from 0 to 16"};
    if (!(speed >= 1.0F / 16 && speed <= 16)) return Error{"speed must be from 0.0625 to 16"};
    if (!(min_distance > 0 && min_distance < max_distance))
        return Error{"min_distance must be over 0, and less than max_distance"};
    return {};
}

namespace detail {
namespace {

/// A source that is heard counts as this much louder, so that two which are alike do not take turns.
constexpr float hysteresis = 1.25F;
/// How long a source fades as it gains or loses a voice.
constexpr float source_fade_seconds = 0.08F;
/// No rollback goes further back than this many seconds.
constexpr double longest_rollback = 1;

/// Whether a voice that was started for one source can go on as the other.
bool plays_alike(const SoundSource& a, const SoundSource& b) {
    const auto fixed = [](const SoundSource& each) {
        return std::tie(each.sound, each.loop, each.is_spatial, each.min_distance, each.max_distance, each.bus);
    };
    return fixed(a) == fixed(b);
}

}  // namespace

void SourcePlayer::update(const World& world, const World* locals, double seconds, Speaker& speaker) {
    clock_ += seconds;
    ++frame_;
    chosen_.clear();
    one_shots_seen_ = 0;
    // A voice plays to its end, though the device is behind the clock, or its bus has been paused.
    for (const Heard& heard : heard_) {
        if (heard.source.loop || !speaker.is_playing(heard.voice)) continue;
        double& ends = one_shots_[heard.key.is_local ? 1 : 0][heard.key.entity.index].ends;
        ends = std::max(ends, clock_ + 1e-6);
    }
    to_beat_ = {std::numeric_limits<int>::min(), 0};
    scan(world, false, speaker);
    if (locals) scan(*locals, true, speaker);
    play_chosen(speaker);
    forget_one_shots(world);
}

void SourcePlayer::scan(const World& world, bool is_local, const Speaker& speaker) {
    const std::span<const ListenerPose> listeners = speaker.listeners();
    const auto scan_rows = [&](std::span<const Entity> entities, const SoundSource* sources,
                               const LocalToWorld* places) {
        for (std::size_t row = 0; row < entities.size(); ++row) {
            const SoundSource& source = sources[row];
            if (!source.loop && !is_sounding({entities[row], is_local}, source, speaker)) continue;
            const vec3 position = places[row].value[3];
            float squared = std::numeric_limits<float>::infinity();
            for (const ListenerPose& listener : listeners)
                squared = std::min(squared, glm::dot(position - listener.position, position - listener.position));
            // Most sources are ruled out by a bound on their loudness, which needs no root and no division.
            const float reach = hysteresis * source.volume * source.min_distance;
            const bool is_too_faint = reach * reach < to_beat_.loudness * to_beat_.loudness * squared;
            if (source.priority <= to_beat_.priority && is_too_faint && source.is_spatial) continue;
            const float gain =
                source.is_spatial ? distance_gain(std::sqrt(squared), source.min_distance, source.max_distance) : 1;
            if (source.volume * gain > 0)
                offer({{source.priority, source.volume * gain}, {entities[row], is_local}, &source, position}, speaker);
        }
    };
    static constexpr untyped::Term terms[] = {{untyped::Term::Kind::with, &type_info<SoundSource>},
                                              {untyped::Term::Kind::with, &type_info<LocalToWorld>}};
    untyped::Query(world, terms).each_archetype([&](const untyped::ArchetypeView& archetype) {
        const std::size_t sources = archetype.column_of(type_info<SoundSource>).value_or(0);
        const std::size_t places = archetype.column_of(type_info<LocalToWorld>).value_or(0);
        for (std::size_t index = 0; index < archetype.chunk_count(); ++index) {
            const untyped::ChunkView chunk = archetype.chunk(index);
            scan_rows(chunk.entities(), static_cast<const SoundSource*>(chunk.column(sources).at(0)),
                      static_cast<const LocalToWorld*>(chunk.column(places).at(0)));
        }
    });
}

inline bool SourcePlayer::is_sounding(Key key, const SoundSource& source, const Speaker& speaker) {
    std::vector<OneShot>& all = one_shots_[key.is_local ? 1 : 0];
    if (key.entity.index >= all.size() || all[key.entity.index].entity != key.entity) [[unlikely]]
        track(key, source, speaker);
    OneShot& shot = all[key.entity.index];
    shot.last_seen = clock_;
    shot.seen_in = frame_;
    ++one_shots_seen_;
    return clock_ < shot.ends;
}

void SourcePlayer::track(Key key, const SoundSource& source, const Speaker& speaker) {
    std::vector<OneShot>& all = one_shots_[key.is_local ? 1 : 0];
    if (key.entity.index >= all.size()) all.resize(key.entity.index + 1);
    OneShot& shot = all[key.entity.index];
    if (!shot.entity) tracked_.push_back(key);
    const double seconds = is_playable(source, speaker) ? speaker.seconds_of(source.sound).value_or(0) : 0;
    shot = {key.entity, clock_, clock_ + seconds / source.speed};
}

void SourcePlayer::offer(Candidate candidate, const Speaker& speaker) {
    if (Rank{candidate.rank.priority, candidate.rank.loudness * hysteresis} <= to_beat_) return;
    if (std::ranges::count(heard_, candidate.key, &Heard::key) > 0) candidate.rank.loudness *= hysteresis;
    if (candidate.rank <= to_beat_ || !is_playable(*candidate.source, speaker)) return;
    chosen_.insert(std::ranges::upper_bound(chosen_, candidate.rank, std::greater(), &Candidate::rank), candidate);
    if (chosen_.size() > SoundSource::max_heard) chosen_.pop_back();
    if (chosen_.size() == SoundSource::max_heard) to_beat_ = chosen_.back().rank;
}

void SourcePlayer::play_chosen(Speaker& speaker) {
    std::erase_if(heard_, [&](const Heard& heard) {
        const auto found = std::ranges::find(chosen_, heard.key, &Candidate::key);
        // A loop that has lost its voice tries again. A one-shot has had its turn.
        const bool goes_on = found != chosen_.end() && plays_alike(heard.source, *found->source) &&
                             (!heard.source.loop || speaker.is_playing(heard.voice));
        if (!goes_on) speaker.stop(heard.voice, source_fade_seconds);
        return !goes_on;
    });
    for (const Candidate& each : chosen_) {
        const auto heard = std::ranges::find(heard_, each.key, &Heard::key);
        if (heard == heard_.end()) {
            heard_.push_back({each.key, *each.source, start(each, speaker)});
            continue;
        }
        speaker.set_volume(heard->voice, each.source->volume, 0.02F);
        speaker.set_speed(heard->voice, each.source->speed, 0.02F);
        if (each.source->is_spatial) speaker.set_position(heard->voice, each.position);
    }
}

VoiceHandle SourcePlayer::start(const Candidate& candidate, Speaker& speaker) const {
    const SoundSource& source = *candidate.source;
    const auto [entity, is_local] = candidate.key;
    const double length = speaker.seconds_of(source.sound).value_or(0);
    double start = 0;
    if (!source.loop) {
        start = (clock_ - one_shots_[is_local ? 1 : 0][entity.index].began) * source.speed;
    } else if (source.is_spatial && length > 0 && length <= Speaker::longest_decoded) {
        // Each has a phase of its own, or many torches would sound like one loud one.
        start = std::fmod(clock_ * source.speed + 0.618 * length * entity.index, length);
    }
    return speaker.play(source.sound, {.volume = source.volume,
                                       .speed = source.speed,
                                       .loop = source.loop,
                                       .fade_in = start > 0 ? source_fade_seconds : 0,
                                       .start = static_cast<float>(start),
                                       .bus = source.bus,
                                       .priority = source.priority,
                                       .position = source.is_spatial ? std::optional(candidate.position) : std::nullopt,
                                       .min_distance = source.min_distance,
                                       .max_distance = source.max_distance});
}

void SourcePlayer::forget_one_shots(const World& world) {
    if (one_shots_seen_ == tracked_.size()) return;
    std::erase_if(tracked_, [&](Key key) {
        OneShot& shot = one_shots_[key.is_local ? 1 : 0][key.entity.index];
        if (shot.seen_in == frame_) return false;
        // An entity that is gone may come back by a rollback, and must not sound again. One that waits in a pool must.
        if (!key.is_local && !world.alive(shot.entity) && clock_ - shot.last_seen < longest_rollback) return false;
        shot = {};
        return true;
    });
}

bool SourcePlayer::is_playable(const SoundSource& source, const Speaker& speaker) {
    Status status = source.shoal_validate();
    if (status && !speaker.seconds_of(source.sound))
        status = Error{concat({"the speaker has no sound '", source.sound, "'"})};
    if (!status && warnings_.size() < 100 && warnings_.insert(status.error().message).second)
        warn("a SoundSource is silent: " + status.error().message);
    return static_cast<bool>(status);
}

}  // namespace detail
}  // namespace shoal
