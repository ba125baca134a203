#pragma once

#include <shoal/audio/sound_source.hpp>
#include <shoal/audio/speaker.hpp>
#include <shoal/ecs/world.hpp>

#include <array>
#include <set>

namespace shoal::detail {

/// Gives voices to the few SoundSources that matter most. The others are *virtual*: their time passes unheard.
class SourcePlayer {
public:
    /// `locals` is the world of the local objects, or null. `seconds` have passed since the last call.
    void update(const World& world, const World* locals, double seconds, Speaker& speaker);

private:
    struct Key {
        Entity entity;
        bool is_local;

        friend bool operator==(const Key&, const Key&) = default;
    };

    /// What sources are chosen by.
    struct Rank {
        int priority;
        float loudness;

        friend auto operator<=>(const Rank&, const Rank&) = default;
    };

    struct Candidate {
        Rank rank;
        Key key;
        const SoundSource* source;
        vec3 position;
    };

    struct Heard {
        Key key;
        /// The source as it was when its voice started.
        SoundSource source;
        VoiceHandle voice;
    };

    /// What is known of a source that does not loop, by the clock.
    struct OneShot {
        Entity entity = {};
        double began = 0;
        double ends = 0;
        double last_seen = 0;
        std::uint64_t seen_in = 0;
    };

    void scan(const World& world, bool is_local, const Speaker& speaker);
    /// Notes that a one-shot is there in this frame, and returns whether it has anything left to play.
    bool is_sounding(Key key, const SoundSource& source, const Speaker& speaker);
    void track(Key key, const SoundSource& source, const Speaker& speaker);
    /// Takes a source among the chosen, if it outranks one of them.
    void offer(Candidate candidate, const Speaker& speaker);
    void play_chosen(Speaker& speaker);
    VoiceHandle start(const Candidate& candidate, Speaker& speaker) const;
    void forget_one_shots(const World& world);
    /// Whether a source can be played. If not, it warns, once for each reason.
    bool is_playable(const SoundSource& source, const Speaker& speaker);

    double clock_ = 0;
    std::uint64_t frame_ = 0;
    /// From the highest rank down, and the rank that another must beat.
    std::vector<Candidate> chosen_;
    Rank to_beat_{};
    std::vector<Heard> heard_;
    /// Those of the simulation and of the local objects by their entities' indices, and the keys of all in use.
    std::array<std::vector<OneShot>, 2> one_shots_;
    std::vector<Key> tracked_;
    std::size_t one_shots_seen_ = 0;
    std::set<std::string> warnings_;
};

}  // namespace shoal::detail
