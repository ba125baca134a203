#include "visual/animation/playback.hpp"

#include <shoal/core/warning.hpp>

#include "visual/model_asset.hpp"

namespace shoal {

void Playback::play(const Playback& next, float fade_seconds) {
    if (next.clip == clip) {
        // A playback at time 0 that is not finished would be taken to have just started backwards.
        if (time <= 0 && speed >= 0 && next.speed < 0 && !next.loop) finished = true;
        speed = next.speed;
        loop = next.loop;
    } else if (fade.weight > 0 && fade.clip == next.clip && fade.loop && next.loop && fade_seconds > 0) {
        // A loop that is still fading out is resumed where it is, so that nothing jumps.
        const Fade leaving = std::exchange(fade, {});
        start(next, fade_seconds);
        time = leaving.time;
        fade.weight = 1 - leaving.weight;
    } else {
        start(next, fade_seconds);
    }
}

void Playback::start(const Playback& next, float fade_seconds) {
    // Only two clips show at once, so a third takes the place of the fainter.
    Fade fading = fade.weight < 0.5F ? Fade{clip, time, finished ? 0 : speed, loop} : fade;
    fading.weight = fade_seconds > 0 ? 1 : 0;
    fading.rate = fade_seconds > 0 ? std::min(1 / fade_seconds, 1e9F) : 0;
    *this = {next.clip, next.time, next.speed, next.loop, false, fading};
}

Status Playback::shoal_validate() const {
    if (!std::isfinite(time + speed + fade.time + fade.speed)) return Error{"its times and speeds must be finite"};
    if (!(fade.weight >= 0 && fade.weight <= 1 && fade.rate >= 0))
        return Error{"fade.weight must be from 0 to 1, and fade.rate cannot be negative"};
    return {};
}

bool Playback::advance(std::span<const Clip> clips, float seconds) {
    if (fade.weight > 0) {
        fade.weight = std::max(fade.weight - fade.rate * seconds, 0.0F);
        if (fade.clip < clips.size()) {
            const float unbounded = fade.time + fade.speed * seconds;
            fade.time = ClipRange::of(clips[fade.clip]).within(unbounded, fade.loop);
            if (!fade.loop && fade.time != unbounded) fade.speed = 0;
        }
    }
    if (clip >= clips.size()) return false;

    const ClipStep taken = step(clips[clip], seconds);
    time = taken.to;
    finished = taken.is_at_end;
    return taken.finishes;
}

namespace detail {
namespace {

/// The usual case of `Playback::advance`, in which nothing fades, loops or ends. Returns false for any other.
bool advance_within_clip(Playback& playback, std::span<const Clip> clips, float seconds) {
    if (playback.fade.weight > 0 || playback.finished || playback.clip >= clips.size()) return false;
    const Clip& clip = clips[playback.clip];
    const float later = playback.time + playback.speed * seconds;
    if (!(playback.time > 0 && later > clip.start && later < clip.duration())) return false;
    playback.time = later;
    return true;
}

}  // namespace

void AdvancePlaybacks::update(Query<Playback, const Look> players, const Assets& assets, const Time& time,
                              EventWriter<ClipFinished>& events, EventWriter<MarkerPassed>& markers) {
    players.par_each_chunk([&](Chunk chunk, std::span<Playback> playbacks, const Look& look) {
        const ModelAsset* const asset = AssetsAccess::try_model(assets, look.model);
        if (!asset && !has_warned_.exchange(true)) {
            warn("a Playback stands still, since the model '" + look.model + "' is not in the Assets. Clips are part " +
                 "of the simulation, so add their models also where nothing is drawn");
        }
        if (!asset) return;
        const std::span<const Clip> clips = asset->model.clips;
        const float seconds = time.dt;
        for (std::size_t row = 0; asset->has_markers && row < playbacks.size(); ++row) {
            const std::uint32_t clip = playbacks[row].clip;
            if (clip >= clips.size() || clips[clip].markers.empty()) continue;
            playbacks[row].step(clips[clip], seconds).each_marker(clips[clip].markers, [&](const Clip::Marker& marker) {
                markers.send({chunk.entities[row], clip, marker.name});
            });
        }
        for (std::size_t row = 0; row < playbacks.size(); ++row) {
            if (advance_within_clip(playbacks[row], clips, seconds)) continue;
            if (playbacks[row].advance(clips, seconds)) events.send({chunk.entities[row], playbacks[row].clip});
        }
    });
}

}  // namespace detail
}  // namespace shoal
