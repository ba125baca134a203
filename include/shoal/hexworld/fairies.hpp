#pragma once

#include <shoal/app/app.hpp>
#include <shoal/hexworld/nature.hpp>

namespace shoal {

namespace detail::hex {
struct Visitor;
class Troop;
}  // namespace detail::hex

/// What a fairy sees of one block, as it was before the turn. Where nothing is simulated, and under and over the
/// layers, it sees bedrock.
class Visit {
public:
    Block block() const { return {*at_}; }
    Block neighbor(HexSide side) const { return {at_[steps_[static_cast<int>(side)]]}; }
    /// How many of the eight neighbours are of these kinds.
    int count(KindSet kinds) const;
    ivec3 cell() const;

    // These two may give another answer in each turn, so a section stays awake for as long as a rule asks them. Ask
    // last, once all else is right for a change.

    /// True with this probability. It follows from the seed, the fairy's name, the age, the cell and the calls before.
    bool chance(float probability) const;
    /// That of the HexWorld.
    std::uint64_t age() const;

private:
    friend struct detail::hex::Visitor;

    Visit(detail::hex::Visitor& visitor, const std::uint32_t* at, const int* steps, ivec3 within)
        : visitor_(&visitor), at_(at), steps_(steps), within_(within) {}

    detail::hex::Visitor* visitor_;
    const std::uint32_t* at_;
    const int* steps_;
    ivec3 within_;
    mutable std::uint64_t draws_ = 0;
};

/// What a block hands to a neighbour. Each part is cut down to what the one has and the other has room for, so nothing
/// is lost or made. Bedrock takes nothing.
struct Gift {
    /// Of its constituent. The neighbour must hold the same, or nothing. A block that gives all goes back to the
    /// constituent of its kind.
    int amount = 0;
    /// In half degrees.
    int heat = 0;
    /// The two change places instead, unless the neighbour has something to hand on in the same direction. A block
    /// that is to change places takes no gift.
    bool swap = false;
};

/// A rule that changes blocks. It has a `rule` or `gives`, which is called on any thread and must depend on nothing but
/// its arguments.
struct Fairy {
    std::string name;
    /// Any but bedrock.
    KindSet visits;
    /// The steps from one of its turns to the next.
    int every = 1;
    /// What the block becomes.
    std::function<Block(const Visit& visit)> rule = {};
    /// A turn goes through the sides in the order of HexSide. For each, all blocks give at once.
    std::function<Gift(const Visit& visit, HexSide side)> gives = {};
};

/// What the fairies have done. It depends on what was asleep, so a simulation must not read it.
struct FairyStats {
    struct Work {
        std::string name;
        /// Sections, since the start.
        std::uint64_t visited = 0;
        std::uint64_t changed = 0;
    };

    /// The chunks that the last step simulated, and their sections that are awake for some fairy.
    std::vector<ivec2> chunks;
    std::size_t awake = 0;
    std::vector<Work> fairies;
};

/// Shoal's fairies, and then yours. It holds nothing that a result depends on: a section sleeps only while a visit
/// would change nothing, and all wake when their chunk is loaded.
class Fairies {
public:
    static constexpr bool shoal_transient = true;
    static constexpr std::size_t max_added = 32;

    Fairies();
    Fairies(Fairies&& other) noexcept;
    Fairies& operator=(Fairies&& other) noexcept;
    ~Fairies();

    void add(Fairy fairy);
    /// Call it after changing anything that a rule has captured.
    void wake();

    /// Gives each fairy that is due its turn, in the chunks within the `fairy_radius` of a viewpoint, and makes the
    /// world one step older. Chunks that are missing are loaded on the spot.
    void step(HexWorld& world, std::span<const Viewpoint> viewpoints, const Nature& nature = {}, SimdTarget simd = {});

    FairyStats stats() const;

private:
    std::unique_ptr<detail::hex::Troop> troop_;
};

/// Singleton: the steps of the fairies in a tick.
struct FairySpeed {
    static constexpr int max_steps = 256;

    int steps = 1;

    Status shoal_validate() const;
};
SHOAL_REFLECT(FairySpeed, steps);

/// Adds the singletons Fairies, Nature and FairySpeed, the settings "fairies.*", and the system "fairies.step", which
/// needs the HexWorldPlugin by the first tick.
struct FairyPlugin {
    static void build(App& app);
};

}  // namespace shoal
