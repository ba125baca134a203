#pragma once

#include <shoal/audio/sound.hpp>
#include <shoal/ecs/events.hpp>
#include <shoal/math/vector.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace shoal {

/// How `Speaker::play` plays. Each number is brought into its range.
struct PlayOptions {
    /// The gain, from 0 to 16.
    float volume = 1;
    /// The stereo position, from -1 on the left to 1 on the right.
    float pan = 0;
    /// The playback rate (pitch), from 1/16 to 16. At 2 a sound is an octave higher, and half as long.
    float speed = 1;
    bool loop = false;
    /// The seconds that the sound takes to reach its volume.
    float fade_in = 0;
    /// The seconds of the sound that are skipped.
    float start = 0;
    /// The bus whose volume applies. Any name makes one.
    std::string bus = "effects";
    /// Where voices run short, the lower priority gives way.
    int priority = 0;

    /// The place in the world from which the listeners hear it. It replaces `pan`.
    std::optional<vec3> position = {};
    /// The sound has its full volume within `min_distance`. From there it falls with the distance, to nothing at
    /// `max_distance`.
    float min_distance = 3;
    float max_distance = 100;
};

/// Where a listener is, and the direction of its right ear as a unit vector.
struct ListenerPose {
    vec3 position{0};
    vec3 right{1, 0, 0};
};

/// One playing of a sound. It is safe to use at any time: once the voice has ended, calls with it do nothing.
enum class VoiceHandle : std::uint64_t { none };  // NOLINT(performance-enum-size): it counts all voices.

namespace detail {
struct SoundAsset;
class SceneSounds;
}  // namespace detail

/// Audio output: keeps sounds by name, and mixes them to the default device. It may be a singleton, for presentation
/// systems. Use it from one thread at a time.
class Speaker {
public:
    static constexpr bool shoal_transient = true;
    /// The most voices that play at once.
    static constexpr std::size_t max_playing = 32;
    /// A file that plays for longer than this many seconds is streamed: it is decoded as it plays.
    static constexpr double longest_decoded = 15;

    /// Makes a speaker with no device, which takes every call and is silent.
    Speaker();
    /// Makes a speaker, and connects it.
    static Speaker open();
    /// Makes a speaker that never has a device, and whose voices move on only by `render`.
    static Speaker offline();

    Speaker(Speaker&& other) noexcept;
    Speaker& operator=(Speaker&& other) noexcept;
    ~Speaker();

    /// Plays to the default device from now on, whenever there is one. Without one, loops wait for it and other sounds
    /// are dropped.
    void connect();
    /// Whether the speaker has a device.
    bool audible() const;
    /// Frees the voices that have ended, and looks after the device. The AudioPlugin calls it in each frame.
    void update();
    /// For an offline speaker: mixes the next seconds, in stereo.
    Sound render(double seconds);

    /// Keeps a sound under a name, and stops and replaces any that had it. A sample that is no finite number is an
    /// error.
    Status add(std::string_view name, Sound sound);
    /// The same for a WAV, Ogg Vorbis, FLAC or MP3 file, or for its bytes.
    Status load(std::string_view name, std::string_view path);
    Status add_encoded(std::string_view name, std::string bytes);
    /// The length of a sound, or nothing if none has that name.
    std::optional<double> seconds_of(std::string_view name) const;

    /// Starts to play a sound. A name that was never added fails a check. If all voices are taken, one ends: the lowest
    /// in priority, then one that is fading out, then one that does not loop, then the oldest. That may be this one.
    VoiceHandle play(std::string_view name, const PlayOptions& options = {});

    /// Plays the sound of an event: once, however often a rollback runs its tick, and fades it out if the event is
    /// cancelled. Call it with each update of the event.
    template <class T>
    VoiceHandle play(const EventUpdate<T>& update, std::string_view name, const PlayOptions& options = {}) {
        return play({type_info<T>.hash, update.id}, update.status, update.is_new, name, options);
    }

    /// Loops a sound on the bus "music", and cross-fades from the one before. If it is playing already, it plays on.
    VoiceHandle play_music(std::string_view name, float fade_seconds = 2);
    void stop_music(float fade_seconds = 2);

    /// Ends a voice, after it has faded out.
    void stop(VoiceHandle voice, float fade_seconds = 0);
    /// These glide to the new value, in 5 ms at least, so that nothing clicks.
    void set_volume(VoiceHandle voice, float volume, float seconds = 0);
    void set_speed(VoiceHandle voice, float speed, float seconds = 0);
    void set_pan(VoiceHandle voice, float pan);
    void set_position(VoiceHandle voice, vec3 position);
    bool is_playing(VoiceHandle voice) const;
    /// How many sounds have not yet ended.
    std::size_t playing() const;

    /// Sets the gain of a bus, from 0 to 16. The bus "master" is over all others.
    void set_bus_volume(std::string_view bus, float volume);
    float bus_volume(std::string_view bus) const;
    /// Holds the voices of a bus where they are, or lets them go on.
    void set_bus_paused(std::string_view bus, bool is_paused);

    /// Sets who hears the voices that have a position: each is heard by the nearest. With none, one is at the origin.
    void set_listeners(std::span<const ListenerPose> listeners);
    std::span<const ListenerPose> listeners() const;

private:
    friend class detail::SceneSounds;
    class State;
    /// The type and the id of an event.
    using Cause = std::pair<std::uint64_t, std::uint64_t>;

    void store(std::string_view name, std::shared_ptr<const detail::SoundAsset> asset);
    Status store(std::string_view name, Result<detail::SoundAsset>&& asset);
    VoiceHandle play(Cause cause, EventStatus status, bool is_new, std::string_view name, const PlayOptions& options);

    std::unique_ptr<State> state_;
};

}  // namespace shoal
