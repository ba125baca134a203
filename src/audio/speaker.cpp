#include <shoal/audio/speaker.hpp>

#include <shoal/core/check.hpp>

#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "audio/mixer.hpp"

namespace shoal {
namespace {

/// Starts SDL's audio without its signal handlers. By default SDL turns Ctrl-C into an event, which nobody reads where
/// there is no window.
bool start_audio() {
    const bool hands_off = SDL_GetHintBoolean(SDL_HINT_NO_SIGNAL_HANDLERS, SDL_FALSE) == SDL_TRUE;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    const bool started = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, hands_off ? "1" : "0");
    return started;
}

}  // namespace

struct Speaker::Device {
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device() {
        if (id == 0) return;
        SDL_CloseAudioDevice(id);
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }

    void open() {
        if (!start_audio()) return;
        // SDL converts this format to whatever the device takes.
        const SDL_AudioSpec wanted{.freq = Sound::rate,
                                   .format = AUDIO_F32SYS,
                                   .channels = 2,
                                   .samples = 1024,
                                   .callback = fill,
                                   .userdata = this};
        // ALSA complains at length if it is opened with no device.
        if (SDL_GetNumAudioDevices(0) != 0) id = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
        id == 0 ? SDL_QuitSubSystem(SDL_INIT_AUDIO) : SDL_PauseAudioDevice(id, 0);
    }

    /// The audio callback, which runs on SDL's thread.
    static void fill(void* self, Uint8* stream, int bytes) {
        auto& device = *static_cast<Device*>(self);
        const std::lock_guard lock(device.mutex);
        device.mixer.mix({reinterpret_cast<float*>(stream), static_cast<std::size_t>(bytes) / sizeof(float)});
    }

    SDL_AudioDeviceID id = 0;
    std::map<std::string, Sound, std::less<>> sounds;
    /// Guards the mixer, and the samples of the sounds that it plays.
    std::mutex mutex;
    detail::Mixer mixer;
};

Speaker::Speaker() : device_(std::make_unique<Device>()) {}
Speaker::Speaker(Speaker&& other) noexcept = default;
Speaker& Speaker::operator=(Speaker&& other) noexcept = default;
Speaker::~Speaker() = default;

Speaker Speaker::open() {
    Speaker speaker;
    speaker.device_->open();
    return speaker;
}

bool Speaker::audible() const { return device_->id != 0; }

Status Speaker::add(std::string_view name, Sound sound) {
    const auto wrong = std::ranges::find_if_not(sound.samples, [](float sample) { return std::isfinite(sample); });
    if (wrong != sound.samples.end())
        return Error{detail::concat({"sound '", name, "': sample ", wrong - sound.samples.begin(), " is ", *wrong})};
    Sound& kept = device_->sounds[std::string(name)];
    const std::lock_guard lock(device_->mutex);
    device_->mixer.stop(kept);
    std::swap(kept, sound);
    return {};
}

void Speaker::play(std::string_view name, const PlayOptions& options) {
    const auto found = device_->sounds.find(name);
    SHOAL_REQUIRE(found != device_->sounds.end(), "the speaker has no sound '", name, "': add it first");
    if (!audible()) return;
    const std::lock_guard lock(device_->mutex);
    device_->mixer.start(found->second, options);
}

std::size_t Speaker::playing() const {
    const std::lock_guard lock(device_->mutex);
    return device_->mixer.playing();
}

}  // namespace shoal
