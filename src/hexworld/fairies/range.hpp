#pragma once

#include "hexworld/state.hpp"

namespace shoal::detail::hex {

/// One bit for each fairy.
using FairySet = std::uint64_t;

/// A chunk that is simulated.
struct Plot {
    /// What a section holds, where -1 and 16 are walls.
    KindSet kinds_of(int section) const { return section >= 0 && section < section_count ? kinds[section] : KindSet(); }

    int number = 0;
    ivec2 place{0};
    /// Each section of the range has a slot, from 0 up. This is that of its lowest.
    int first_slot = 0;
    Resident* chunk = nullptr;
    /// Itself and the eight round it, row by row. Those that are not simulated are null.
    std::array<Plot*, 9> around{};
    std::array<KindSet, section_count> kinds{};
    /// For whom each section is awake, and for whom any may be.
    std::array<FairySet, section_count> awake{};
    FairySet any_awake = 0;
};

/// The chunks that the observers have simulated, and what is awake in them.
class Range {
public:
    /// `lit` are the fairies that a change of kind wakes in all the sections under it too.
    explicit Range(FairySet lit) : lit_(lit) {}

    /// Loads what is missing. What has come into range wakes, and so does what has gained or lost a wall.
    void update(State& world, std::span<const Viewpoint> viewpoints);
    /// Wakes whatever has been edited or loaded since the last call, and its neighbours.
    void absorb(SimdTarget simd);
    void forget();

    void wake(FairySet fairies);
    void wake(Plot& plot, int section, const Change& change, FairySet fairies) const;

    /// In the order of their numbers.
    std::span<Plot> plots() { return plots_; }
    std::span<const Plot> plots() const { return plots_; }

private:
    void rebuild(State& world);

    FairySet lit_;
    std::vector<Plot> plots_;
    /// Each observer's chunk and radius.
    std::vector<std::pair<int, int>> claims_;
    std::vector<std::pair<int, int>> new_claims_;
};

}  // namespace shoal::detail::hex
