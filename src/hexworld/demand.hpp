#pragma once

#include "hexworld/archive.hpp"

namespace shoal::detail::hex {

/// What the observers ask of a chunk. Each includes those before it.
enum class Want : std::uint8_t { nothing, kept, loaded, meshed };

/// Whether a chunk that lies so far from an observer's own is in its range.
constexpr bool is_in_range(ivec2 away, int radius) { return BlockObserver{.radius = radius}.in_range(away); }

/// Which chunks the observers want, and how soon.
class Demand {
public:
    /// How many chunks beyond those that are loaded a chunk is still kept.
    static constexpr int lag = BlockObserver::linger_margin;

    explicit Demand(const Archive& archive) : archive_(archive), slots_(archive.chunk_count()) {}

    /// Returns whether anything has changed, which it does only when an observer enters another chunk.
    bool update(std::span<const Viewpoint> viewpoints);

    Want of(int number) const { return slots_[number].want; }
    /// The chunks to be loaded, from the nearest on.
    const std::vector<int>& order() const { return order_; }
    const std::vector<Viewpoint>& viewpoints() const { return viewpoints_; }

private:
    struct Slot {
        Want want = Want::nothing;
        /// Squared, to the nearest observer.
        std::uint16_t distance = 0;
    };

    struct Claim {
        int chunk;
        int radius;
        bool sees;

        friend auto operator<=>(const Claim&, const Claim&) = default;
    };

    void stake(const Claim& claim);

    const Archive& archive_;
    std::vector<Slot> slots_;
    std::vector<Viewpoint> viewpoints_;
    std::vector<Claim> claims_;
    std::vector<Claim> new_claims_;
    /// All whose slots are in use.
    std::vector<int> claimed_;
    std::vector<int> order_;
};

}  // namespace shoal::detail::hex
