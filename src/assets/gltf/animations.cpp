#include "assets/gltf/animations.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <set>

namespace shoal::detail {
namespace {

constexpr float max_seconds = 1e9F;

/// Reads one animation channel. Returns nothing for the weights of a node that has no morph targets.
std::optional<KeyframeTrack> read_track(const tinygltf::Animation& animation, const tinygltf::AnimationChannel& channel,
                                        const Rig& rig, GltfAccessors& accessors) {
    constexpr std::string_view targets[] = {"translation", "rotation", "scale", "weights"};
    constexpr std::string_view interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    const auto* const target = std::ranges::find(targets, channel.target_path);
    if (target == std::end(targets)) refuse({unknown_name("path", channel.target_path, targets).message});
    if (std::cmp_greater_equal(channel.sampler, animation.samplers.size()))
        refuse({"its sampler is ", channel.sampler, ", but the animation has ", animation.samplers.size()});
    const tinygltf::AnimationSampler& sampler = animation.samplers[channel.sampler];
    const auto* const interpolation = std::ranges::find(interpolations, sampler.interpolation);
    if (interpolation == std::end(interpolations))
        refuse({unknown_name("interpolation", sampler.interpolation, interpolations).message});

    KeyframeTrack track{static_cast<std::uint32_t>(channel.target_node),
                        static_cast<KeyframeTrack::Target>(target - targets),
                        static_cast<KeyframeTrack::Interpolation>(interpolation - interpolations),
                        accessors.floats<float>(sampler.input, "times")};
    if (!std::ranges::is_sorted(track.times) || std::max(-track.times.front(), track.times.back()) > max_seconds)
        refuse({"its times must rise, and be within ", max_seconds, " seconds of 0"});
    const Rig::Node& node = rig.nodes[track.node];
    const bool is_morph = track.target == KeyframeTrack::Target::weights;
    if (is_morph && node.weights.empty()) return std::nullopt;
    if (!is_morph && node.matrix) refuse({"it moves nodes[", track.node, "], which has a matrix"});

    const std::size_t width = is_morph ? node.weights.size() : track.target == KeyframeTrack::Target::rotation ? 4 : 3;
    track.values = accessors.read<float>(sampler.output, is_morph ? 1 : width, *target);
    const std::size_t needed =
        track.times.size() * width * (track.interpolation == KeyframeTrack::Interpolation::cubic ? 3 : 1);
    if (track.values.size() != needed)
        refuse({"its ", track.times.size(), " keys need ", needed, " numbers, not ", track.values.size()});
    return track;
}

/// Reads the markers of an animation's `extras`, which are written as {"markers": {"step": [0.25, 0.75], "hit": 0.5}}.
std::vector<Clip::Marker> read_markers(const nlohmann::json& animation, GltfFile& file) {
    const nlohmann::json& given = member_of(member_of(animation, "extras"), "markers");
    constexpr const char* wrong = "markers that are not names with times in seconds are left out";
    std::vector<Clip::Marker> markers;
    if (!given.is_object()) return file.note(wrong), markers;
    for (const auto& item : given.items()) {
        for (const nlohmann::json& time : item.value()) {  // A number is a list of itself.
            if (time.is_number() && std::abs(time.get<double>()) <= max_seconds && item.key().size() <= 200) {
                markers.push_back({item.key(), time});
            } else {
                file.note(wrong);
            }
        }
    }
    std::ranges::sort(markers, {}, [](const Clip::Marker& marker) { return std::tie(marker.time, marker.name); });
    return markers;
}

/// Shifts an animation that has negative times to start at 0. glTF allows none, but Blender has written them.
void start_at_zero_or_later(Animation& animation) {
    float earliest = 0;
    for (const KeyframeTrack& track : animation.tracks) earliest = std::min(earliest, track.times.front());
    for (KeyframeTrack& track : animation.tracks) {
        for (float& time : track.times) time -= earliest;
    }
    for (Clip::Marker& marker : animation.markers) marker.time -= earliest;
}

}  // namespace

std::vector<Animation> read_animations(GltfFile& file, const Rig& rig, GltfAccessors& accessors) {
    std::vector<Animation> animations;
    std::set<std::string> taken;
    for (const tinygltf::Animation& source : file.document().animations) {
        Animation animation{source.name.empty() ? concat({"clip ", animations.size()}) : source.name};
        while (!taken.insert(normalize_name(animation.name)).second) animation.name += concat({" ", animations.size()});
        for (const tinygltf::AnimationChannel& channel : source.channels) {
            std::optional<KeyframeTrack> track = insist(unless_refused(
                {"animations[", animations.size(), "], the channel for nodes[", channel.target_node, "]: "},
                [&] { return read_track(source, channel, rig, accessors); }));
            if (track) animation.tracks.push_back(*std::move(track));
        }
        animation.markers = read_markers(file.json("animations", animations.size()), file);
        start_at_zero_or_later(animation);
        animations.push_back(std::move(animation));
    }
    return animations;
}

}  // namespace shoal::detail
