#include <SDL.h>

#include "audio/device.hpp"
#include "audio/mixing/mixer.hpp"

namespace shoal::detail {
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

/// The audio callback, which runs on SDL's thread.
void fill_from_mixer(void* mixer, Uint8* stream, int bytes) {
    static_cast<Mixer*>(mixer)->mix(
        {reinterpret_cast<float*>(stream), static_cast<std::size_t>(bytes) / sizeof(float)});
}

}  // namespace

AudioDevice::~AudioDevice() {
    if (is_open()) SDL_CloseAudioDevice(id_);
    if (has_subsystem_) SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

void AudioDevice::poll() {
    if (is_open()) {
        if (SDL_GetAudioDeviceStatus(id_) == SDL_AUDIO_STOPPED) SDL_CloseAudioDevice(std::exchange(id_, 0));
        return;
    }
    const auto now = std::chrono::steady_clock::now();
    if (now < next_try_) return;
    next_try_ = now + std::chrono::seconds(1);
    has_subsystem_ = has_subsystem_ || start_audio();
    // ALSA complains at length if it is opened with no device.
    if (!has_subsystem_ || SDL_GetNumAudioDevices(0) == 0) return;
    // SDL converts this format to whatever the device takes.
    const SDL_AudioSpec wanted{.freq = Sound::rate,
                               .format = AUDIO_F32SYS,
                               .channels = 2,
                               .samples = 1024,
                               .callback = fill_from_mixer,
                               .userdata = &mixer_};
    id_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (is_open()) SDL_PauseAudioDevice(id_, 0);
}

}  // namespace shoal::detail
