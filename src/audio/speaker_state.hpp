#pragma once

#include <shoal/audio/speaker.hpp>

#include <map>

#include "audio/device.hpp"
#include "audio/mixing/mixer.hpp"

namespace shoal {

/// The game's side of the mixer: it decides which voices play, and at what gains.
class Speaker::State {
public:
    struct Bus {
        float volume = 1;
        bool is_paused = false;
    };

    /// What the game's side knows of a voice.
    struct Entry {
        VoiceHandle handle;
        const detail::SoundAsset* asset;
        PlayOptions options;
        std::size_t slot = 0;
        /// The event that may yet be cancelled.
        std::optional<Cause> cause = {};
        bool is_fading_out = false;
        /// Whether it has been stopped at once. It then counts no more, though it takes a moment to fall silent.
        bool is_cut = false;
    };

    /// Starts a voice, or returns null if it would not be heard or must give way.
    Entry* start(std::string_view name, const std::shared_ptr<const detail::SoundAsset>& asset, PlayOptions options);
    void stop(Entry& entry, float fade_seconds);
    bool is_playing(const Entry& entry) const { return !entry.is_cut && !mixer.is_over(entry.slot); }
    /// The voice if it is playing, or null.
    Entry* find(VoiceHandle handle);
    /// Passes on a change of a voice's pan, position, buses or listeners.
    void aim_gains(const Entry& entry) const;
    void update();
    void free_ended();
    Bus bus(std::string_view name) const;

    std::map<std::string, std::shared_ptr<const detail::SoundAsset>, std::less<>> sounds;
    std::map<std::string, Bus, std::less<>> buses;
    std::vector<ListenerPose> listeners{ListenerPose()};
    /// From the oldest to the newest.
    std::vector<Entry> entries;
    VoiceHandle music = VoiceHandle::none;
    bool is_offline = false;

    detail::Mixer mixer;
    detail::Streamer streamer;
    /// Last, so that its thread ends first.
    std::optional<detail::AudioDevice> device;

private:
    bool has_output() const { return is_offline || (device && device->is_open()); }
    vec2 placement_gains(const Entry& entry) const;
    vec2 gains(const Entry& entry) const;
    bool is_paused(const Entry& entry) const { return bus("master").is_paused || bus(entry.options.bus).is_paused; }
    /// Voice stealing. It returns false if the new voice is the one to give way.
    bool make_room_for(const Entry& newcomer);

    std::uint64_t started_ = 0;
};

namespace detail {

inline float clamp_or(float value, float least, float most, float for_nan) {
    return std::isnan(value) ? for_nan : std::clamp(value, least, most);
}
inline float clamp_volume(float volume) { return clamp_or(volume, 0, 16, 0); }
inline float clamp_speed(float speed) { return clamp_or(speed, 1.0F / 16, 16, 1); }

}  // namespace detail
}  // namespace shoal
