#include "audio/speaker_state.hpp"

#include <shoal/core/detail/platform.hpp>

#include "audio/mixing/panning.hpp"

namespace shoal {
namespace {

/// The frame at which a voice starts. It is the sound's length if there is nothing to play.
std::uint64_t first_frame_of(const detail::SoundFormat& format, const PlayOptions& options) {
    const double skipped = std::round(double{detail::clamp_or(options.start, 0, 1e9F, 0)} * format.sample_rate);
    const auto frame = static_cast<std::uint64_t>(skipped);
    return options.loop && format.frames > 0 ? frame % format.frames : std::min(frame, format.frames);
}

}  // namespace

Speaker::State::Entry* Speaker::State::start(std::string_view name,
                                             const std::shared_ptr<const detail::SoundAsset>& asset,
                                             PlayOptions options) {
    free_ended();
    const std::uint64_t first_frame = first_frame_of(asset->format, options);
    Entry entry{VoiceHandle{++started_}, asset.get(), std::move(options)};
    const bool loops = entry.options.loop;
    const bool is_heard = has_output() && placement_gains(entry) != vec2(0);
    if (first_frame == asset->format.frames || !(is_heard || loops) || !make_room_for(entry)) return nullptr;

    std::shared_ptr<detail::Stream> stream;
    if (asset->is_streamed()) {
        stream = std::make_shared<detail::Stream>(std::string(name), asset, first_frame, loops);
        streamer.add(stream);
    }
    const std::optional<std::size_t> slot = mixer.start(std::make_unique<detail::Voice>(detail::Voice::Start{
        asset, std::move(stream), first_frame, loops, detail::clamp_volume(entry.options.volume),
        detail::clamp_speed(entry.options.speed), entry.options.fade_in, gains(entry), is_paused(entry)}));
    if (!slot) return nullptr;
    entry.slot = *slot;
    if (asset->is_streamed() && device) streamer.run_in_background();
    return &entries.emplace_back(std::move(entry));
}

bool Speaker::State::make_room_for(const Entry& newcomer) {
    const auto worth = [](const Entry& entry) {
        return std::tuple(entry.options.priority, !entry.is_fading_out, entry.options.loop, entry.handle);
    };
    std::size_t count = 0;
    Entry* least = nullptr;
    for (Entry& entry : entries) {
        if (!is_playing(entry)) continue;
        ++count;
        if (!least || worth(entry) < worth(*least)) least = &entry;
    }
    if (!least || count < max_playing) return true;
    if (worth(newcomer) < worth(*least)) return false;
    stop(*least, 0);
    return true;
}

void Speaker::State::stop(Entry& entry, float fade_seconds) {
    entry.is_fading_out = true;
    entry.is_cut = !(fade_seconds > 0) || !has_output();
    if (entry.is_cut) mixer.revoke(entry.slot);
    mixer.voice(entry.slot).fade.aim(0, fade_seconds);
}

Speaker::State::Entry* Speaker::State::find(VoiceHandle handle) {
    const auto found = std::ranges::lower_bound(entries, handle, {}, &Entry::handle);
    return found != entries.end() && found->handle == handle && is_playing(*found) ? &*found : nullptr;
}

Speaker::State::Bus Speaker::State::bus(std::string_view name) const {
    const auto found = buses.find(name);
    return found == buses.end() ? Bus() : found->second;
}

vec2 Speaker::State::placement_gains(const Entry& entry) const {
    const PlayOptions& options = entry.options;
    const int channels = entry.asset->format.channels;
    if (!options.position) return detail::pan_gains(detail::clamp_or(options.pan, -1, 1, 0), channels);
    const ListenerPose& listener = detail::nearest_listener(listeners, *options.position);
    const vec3 offset = *options.position - listener.position;
    const float distance = glm::length(offset);
    const float nearest = detail::clamp_or(options.min_distance, 0, 1e18F, 0);
    // What is close comes from all round, so a sound that passes through a listener does not jump from ear to ear.
    const float pan = glm::dot(offset, listener.right) / std::max(distance, nearest);
    return detail::pan_gains(detail::clamp_or(pan, -1, 1, 0), channels) *
           detail::distance_gain(distance, nearest, options.max_distance);
}

vec2 Speaker::State::gains(const Entry& entry) const {
    const float own = entry.options.bus == "master" ? 1 : bus(entry.options.bus).volume;
    return placement_gains(entry) * (own * bus("master").volume);
}

void Speaker::State::aim_gains(const Entry& entry) const {
    detail::Voice& voice = mixer.voice(entry.slot);
    const vec2 both = gains(entry);
    // A moving sound gets new gains in each frame, and takes about that long to reach them.
    const float seconds = entry.options.position ? 0.02F : 0;
    voice.left.aim(both.x, seconds);
    voice.right.aim(both.y, seconds);
    voice.running.aim(is_paused(entry) ? 0 : 1);
}

void Speaker::State::update() {
    if (device) device->poll();
    if (device && !detail::platform::has_threads()) streamer.fill_all();
    free_ended();
}

void Speaker::State::free_ended() {
    std::erase_if(entries, [&](const Entry& entry) {
        const bool is_over =
            mixer.is_over(entry.slot) || (!has_output() && (entry.is_fading_out || !entry.options.loop));
        if (is_over) mixer.release(entry.slot);
        return is_over;
    });
}

}  // namespace shoal
