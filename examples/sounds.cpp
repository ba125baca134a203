// A sound of your own making.

#include <shoal/audio.hpp>

#include <chrono>
#include <cmath>
#include <thread>

using namespace shoal;

int main() {
    Sound ping;
    for (int i = 0; i < Sound::rate / 5; ++i) {
        const float seconds = static_cast<float>(i) / Sound::rate;
        ping.samples.push_back(0.4F * std::sin(5500 * seconds) * std::exp(-25 * seconds));
    }
    Speaker speaker = Speaker::open();
    speaker.add("ping", ping).require();
    speaker.play("ping", {.pan = -0.5F, .speed = 1.5F});

    while (speaker.playing() > 0) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}
