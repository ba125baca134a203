#include "visual/playback.hpp"

#include "visual/clip_time.hpp"
#include "visual/drawable.hpp"

namespace shoal {

void Playback::play(const Playback& next, float fade_seconds) {
    if (next.clip == clip && !finished) {
        speed = next.speed;
        loop = next.loop;
        return;
    }
    // Only two clips show at once. Going back to one that is still there takes it up where it is, and a third takes the
    // place of the fainter.
    const bool goes_back = fade.weight > 0 && fade.clip == next.clip && fade.loop && next.loop;
    const float start = goes_back ? fade.time : next.time;
    const float weight = goes_back ? 1 - fade.weight : 1;
    if (goes_back || fade.weight < 0.5F) fade = {clip, time, speed, loop};
    fade.weight = fade_seconds > 0 ? weight : 0;
    fade.rate = fade_seconds > 0 ? std::min(1 / fade_seconds, 1e9F) : 0;
    *this = {next.clip, start, next.speed, next.loop, false, fade};
}

Status Playback::shoal_validate() const {
    if (!std::isfinite(time + speed + fade.time + fade.speed)) return Error{"its times and speeds must be finite"};
    if (!(fade.weight >= 0 && fade.weight <= 1 && fade.rate >= 0))
        return Error{"fade.weight must be from 0 to 1, and fade.rate cannot be negative"};
    return {};
}

namespace detail {
namespace {

/// Returns whether it has just finished.
bool advance(Playback& playback, std::span<const Clip> clips, float seconds) {
    if (Playback::Fade& fade = playback.fade; fade.weight > 0) {
        fade.weight = std::max(fade.weight - fade.rate * seconds, 0.0F);
        if (fade.clip < clips.size())
            fade.time = time_within(clips[fade.clip], fade.time + fade.speed * seconds, fade.loop);
    }
    if (playback.clip >= clips.size()) return false;

    const Clip& clip = clips[playback.clip];
    const bool backwards = playback.speed < 0;
    // So that one that is started at 0 plays the whole clip, whichever way it goes and wherever the first key is.
    if (playback.time <= 0 && !playback.finished) playback.time = backwards ? clip.duration() : clip.start;
    playback.time = time_within(clip, playback.time + playback.speed * seconds, playback.loop);
    if (playback.speed == 0) return false;
    const bool at_end = !playback.loop && playback.time == (backwards ? clip.start : clip.duration());
    return !std::exchange(playback.finished, at_end) && at_end;
}

}  // namespace

void advance_playbacks(Query<Playback, const Look> players, const Assets& assets, const Time& time,
                       EventWriter<ClipFinished>& events) {
    players.par_each_chunk([&](Chunk chunk, std::span<Playback> playbacks, const Look& look) {
        const Drawable* const drawable = AssetsInside::try_model(assets, look.model);
        if (!drawable) return;
        for (std::size_t row = 0; row < playbacks.size(); ++row) {
            if (advance(playbacks[row], drawable->model.clips, time.dt))
                events.send({chunk.entities[row], playbacks[row].clip});
        }
    });
}

}  // namespace detail
}  // namespace shoal
