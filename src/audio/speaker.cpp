#include <shoal/audio/speaker.hpp>

#include <shoal/core/check.hpp>

#include "audio/speaker_state.hpp"

namespace shoal {
namespace {

/// How long the sound of a mispredicted event takes to fade.
constexpr float cancelling_seconds = 0.08F;

}  // namespace

Speaker::Speaker() : state_(std::make_unique<State>()) {}
Speaker::Speaker(Speaker&& other) noexcept = default;
Speaker& Speaker::operator=(Speaker&& other) noexcept = default;
Speaker::~Speaker() = default;

Speaker Speaker::open() {
    Speaker speaker;
    speaker.connect();
    return speaker;
}

Speaker Speaker::offline() {
    Speaker speaker;
    speaker.state_->is_offline = true;
    return speaker;
}

void Speaker::connect() {
    if (state_->is_offline || state_->device) return;
    state_->device.emplace(state_->mixer).poll();
    if (std::ranges::any_of(state_->entries, [](const State::Entry& each) { return each.asset->is_streamed(); }))
        state_->streamer.run_in_background();
}

bool Speaker::audible() const { return state_->device && state_->device->is_open(); }

void Speaker::update() { state_->update(); }

Sound Speaker::render(double seconds) {
    SHOAL_REQUIRE(state_->is_offline, "only a Speaker::offline() can render");
    SHOAL_REQUIRE(seconds >= 0 && seconds <= 600, "a speaker renders from 0 to 600 seconds at once, not ", seconds);
    Sound mix{std::vector<float>(2 * static_cast<std::size_t>(std::lround(seconds * Sound::rate))), 2};
    // Even at the highest rate and speed, a stream's ring holds the frames of one such piece.
    constexpr std::size_t piece = 8 * detail::Voice::block_frames;
    for (std::size_t first = 0; first < mix.samples.size(); first += piece) {
        state_->streamer.fill_all();
        state_->mixer.mix(std::span(mix.samples).subspan(first, std::min(piece, mix.samples.size() - first)));
    }
    return mix;
}

void Speaker::store(std::string_view name, std::shared_ptr<const detail::SoundAsset> asset) {
    std::shared_ptr<const detail::SoundAsset>& kept = state_->sounds[std::string(name)];
    for (State::Entry& entry : state_->entries) {
        if (entry.asset == kept.get()) state_->stop(entry, 0);
    }
    kept = std::move(asset);
}

Status Speaker::store(std::string_view name, Result<detail::SoundAsset>&& asset) {
    if (!asset) return Error{detail::concat({"sound '", name, "': ", asset.error().message})};
    store(name, std::make_shared<const detail::SoundAsset>(*std::move(asset)));
    return {};
}

Status Speaker::add(std::string_view name, Sound sound) {
    return store(name, detail::SoundAsset::of(std::move(sound)));
}

Status Speaker::load(std::string_view name, std::string_view path) {
    return store(name, detail::SoundAsset::load(path, longest_decoded));
}

Status Speaker::add_encoded(std::string_view name, std::string bytes) {
    return store(name, detail::SoundAsset::parse(std::move(bytes), longest_decoded));
}

std::optional<double> Speaker::seconds_of(std::string_view name) const {
    const auto found = state_->sounds.find(name);
    return found == state_->sounds.end() ? std::nullopt : std::optional(found->second->format.seconds());
}

VoiceHandle Speaker::play(std::string_view name, const PlayOptions& options) {
    const auto found = state_->sounds.find(name);
    SHOAL_REQUIRE(found != state_->sounds.end(), "the speaker has no sound '", name, "': add it first");
    const State::Entry* const entry = state_->start(name, found->second, options);
    return entry ? entry->handle : VoiceHandle::none;
}

VoiceHandle Speaker::play(Cause cause, EventStatus status, bool is_new, std::string_view name,
                          const PlayOptions& options) {
    if (status == EventStatus::cancelled) {
        for (State::Entry& entry : state_->entries) {
            if (entry.cause == cause && !entry.is_cut) state_->stop(entry, cancelling_seconds);
        }
        return VoiceHandle::none;
    }
    const VoiceHandle voice = is_new ? play(name, options) : VoiceHandle::none;
    if (State::Entry* const entry = state_->find(voice)) entry->cause = cause;
    return voice;
}

VoiceHandle Speaker::play_music(std::string_view name, float fade_seconds) {
    const State::Entry* const before = state_->find(state_->music);
    const auto sound = state_->sounds.find(name);
    if (before && !before->is_fading_out && sound != state_->sounds.end() && before->asset == sound->second.get())
        return before->handle;
    stop_music(fade_seconds);
    state_->music = play(
        name, {.loop = true, .fade_in = fade_seconds, .bus = "music", .priority = std::numeric_limits<int>::max()});
    return state_->music;
}

void Speaker::stop_music(float fade_seconds) { stop(std::exchange(state_->music, VoiceHandle::none), fade_seconds); }

void Speaker::stop(VoiceHandle voice, float fade_seconds) {
    if (State::Entry* const entry = state_->find(voice)) state_->stop(*entry, fade_seconds);
}

void Speaker::set_volume(VoiceHandle voice, float volume, float seconds) {
    if (const State::Entry* const entry = state_->find(voice))
        state_->mixer.voice(entry->slot).volume.aim(detail::clamp_volume(volume), seconds);
}

void Speaker::set_speed(VoiceHandle voice, float speed, float seconds) {
    if (const State::Entry* const entry = state_->find(voice))
        state_->mixer.voice(entry->slot).speed.aim(detail::clamp_speed(speed), seconds);
}

void Speaker::set_pan(VoiceHandle voice, float pan) {
    State::Entry* const entry = state_->find(voice);
    if (!entry) return;
    entry->options.pan = pan;
    entry->options.position.reset();
    state_->aim_gains(*entry);
}

void Speaker::set_position(VoiceHandle voice, vec3 position) {
    State::Entry* const entry = state_->find(voice);
    if (!entry) return;
    entry->options.position = position;
    state_->aim_gains(*entry);
}

bool Speaker::is_playing(VoiceHandle voice) const { return state_->find(voice) != nullptr; }

std::size_t Speaker::playing() const {
    return std::ranges::count_if(state_->entries, [&](const State::Entry& each) { return state_->is_playing(each); });
}

void Speaker::set_bus_volume(std::string_view bus, float volume) {
    state_->buses[std::string(bus)].volume = detail::clamp_volume(volume);
    for (const State::Entry& entry : state_->entries) state_->aim_gains(entry);
}

float Speaker::bus_volume(std::string_view bus) const { return state_->bus(bus).volume; }

void Speaker::set_bus_paused(std::string_view bus, bool is_paused) {
    state_->buses[std::string(bus)].is_paused = is_paused;
    for (const State::Entry& entry : state_->entries) state_->aim_gains(entry);
}

void Speaker::set_listeners(std::span<const ListenerPose> listeners) {
    state_->listeners =
        listeners.empty() ? std::vector(1, ListenerPose()) : std::vector(listeners.begin(), listeners.end());
    for (const State::Entry& entry : state_->entries) {
        if (entry.options.position) state_->aim_gains(entry);
    }
}

std::span<const ListenerPose> Speaker::listeners() const { return state_->listeners; }

}  // namespace shoal
