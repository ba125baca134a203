#include "assets/animation/rig.hpp"

#include <shoal/math/rotation.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

void interpolate(const KeyframeTrack& track, float time, JumpSide side, std::span<float> out) {
    const auto& [node, target, interpolation, times, values] = track;
    const std::size_t width = out.size();
    const auto set_of = [&](std::size_t key, std::size_t which = 1) {
        const bool is_cubic = track.interpolation == KeyframeTrack::Interpolation::cubic;
        return std::span(track.values).subspan((is_cubic ? 3 * key + which : key) * width, width);
    };
    const std::size_t next =
        (side == JumpSide::after ? std::ranges::upper_bound(times, time) : std::ranges::lower_bound(times, time)) -
        times.begin();
    if (next == 0 || next == times.size() || interpolation == KeyframeTrack::Interpolation::step) {
        std::ranges::copy(set_of(next == 0 ? 0 : next - 1), out.begin());
        return;
    }

    const std::span<const float> from = set_of(next - 1);
    const std::span<const float> to = set_of(next);
    const float span = times[next] - times[next - 1];
    const float t = (time - times[next - 1]) / span;
    if (interpolation == KeyframeTrack::Interpolation::cubic) {
        const float rise = t * t * (3 - 2 * t);
        for (std::size_t i = 0; i < width; ++i) {
            const float bend = (1 - t) * set_of(next - 1, 2)[i] - t * set_of(next, 0)[i];
            out[i] = (1 - rise) * from[i] + rise * to[i] + span * t * (1 - t) * bend;
        }
    } else if (target == KeyframeTrack::Target::rotation) {
        const quat turn = math::slerp(unit_rotation(from), unit_rotation(to), t);
        std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, out.begin());
    } else {
        for (std::size_t i = 0; i < width; ++i) out[i] = (1 - t) * from[i] + t * to[i];
    }
}

}  // namespace

quat unit_rotation(std::span<const float> xyzw) {
    const quat turn(xyzw[3], xyzw[0], xyzw[1], xyzw[2]);
    const float length = glm::length(turn);
    return length > 0 && std::isfinite(length) ? turn / length : no_rotation;
}

void KeyframeTrack::sample(float time, JumpSide side, std::span<float> out) const {
    interpolate(*this, time, side, out);
    if (target != Target::rotation) return;
    const quat turn = unit_rotation(out);
    std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, out.begin());
}

std::pair<float, float> Animation::key_times() const {
    if (whole || tracks.empty()) return whole.value_or(std::pair(0.0F, 0.0F));
    std::pair times(tracks[0].times.front(), tracks[0].times.back());
    for (const KeyframeTrack& track : tracks)
        times = {std::min(times.first, track.times.front()), std::max(times.second, track.times.back())};
    return times;
}

std::vector<std::uint32_t> Rig::subtrees(std::span<const std::uint32_t> tops) const {
    std::vector<std::uint32_t> found;
    for (std::vector<std::uint32_t> waiting(tops.rbegin(), tops.rend()); !waiting.empty();) {
        found.push_back(waiting.back());
        waiting.pop_back();
        const std::vector<std::uint32_t>& children = nodes[found.back()].children;
        waiting.insert(waiting.end(), children.rbegin(), children.rend());
    }
    return found;
}

}  // namespace shoal::detail
