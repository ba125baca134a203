#pragma once

#include <shoal/app/app.hpp>
#include <shoal/hexworld/nature.hpp>

namespace shoal {

namespace detail::hex {
struct UserRuleRunner;
class FairyScheduler;
}  // namespace detail::hex

/// A block and its neighbourhood as a fairy sees them: as they were before the turn. Where nothing is simulated, and
/// under and over the layers, a fairy sees bedrock.
class Visit {
public:
    Block block() const { return {*at_}; }
    Block neighbor(HexSide side) const { return {at_[steps_[static_cast<int>(side)]]}; }
    /// How many of the eight neighbours are of these kinds.
    int count(KindSet kinds) const;
    ivec3 cell() const;

    // `chance` and `age` may give another answer in each turn, so a section stays awake for as long as a rule calls
    // them. Call them last, once all else is right for a change.

    /// True with this probability. The answer follows from the seed, the fairy's name, the age, the cell and the calls
    /// before.
    bool chance(float probability) const;
    /// The steps that fairies have taken in the world: `HexWorld::age`.
    std::uint64_t age() const;

private:
    friend struct detail::hex::UserRuleRunner;

    Visit(detail::hex::UserRuleRunner& runner, const std::uint32_t* at, const int* steps, ivec3 within)
        : runner_(&runner), at_(at), steps_(steps), within_(within) {}

    detail::hex::UserRuleRunner* runner_;
    const std::uint32_t* at_;
    const int* steps_;
    ivec3 within_;
    mutable std::uint64_t draws_ = 0;
};

/// What a block hands to a neighbour. Each part is cut down to what the one has and the other has room for, so nothing
/// is lost or made. Bedrock takes nothing.
struct Gift {
    /// The amount of its constituent that the block gives. The neighbour must hold the same constituent, or nothing. A
    /// block that gives all goes back to the constituent of its kind.
    int amount = 0;
    /// The heat that the block gives, in half degrees.
    int heat = 0;
    /// Whether the two blocks change places instead. They do not if the neighbour has something to hand on in the same
    /// direction. A block that is to change places takes no gift.
    bool swap = false;
};

/// A cellular automaton: a rule that changes blocks by their neighbours. It has either a `rule` or `gives`, which is
/// called on any thread and must depend on nothing but its arguments.
struct Fairy {
    std::string name;
    /// The kinds of block that the fairy visits, which may be any but bedrock.
    KindSet visits;
    /// The fairy's period: the steps from one of its turns to the next.
    int every = 1;
    /// Returns what the visited block becomes.
    std::function<Block(const Visit& visit)> rule = {};
    /// Returns what the visited block hands to its neighbour on `side`. A turn goes through the sides in the order of
    /// HexSide, and for each all blocks give at once.
    std::function<Gift(const Visit& visit, HexSide side)> gives = {};
};

/// The work that the fairies have done. It depends on what was asleep, so a simulation must not read it.
struct FairyStats {
    struct Work {
        std::string name;
        /// The sections that this fairy has visited, and changed, since the start.
        std::uint64_t visited = 0;
        std::uint64_t changed = 0;
    };

    /// The chunks that the last step simulated, and their sections that are awake for some fairy.
    std::vector<ivec2> chunks;
    std::size_t awake = 0;
    std::vector<Work> fairies;
};

/// Runs the cellular automata of a block world: Shoal's fairies, and then yours. It holds nothing that a result depends
/// on: a section sleeps only while a visit would change nothing, and all wake when their chunk is loaded.
class Fairies {
public:
    static constexpr bool shoal_transient = true;
    static constexpr std::size_t max_added = 32;

    Fairies();
    Fairies(Fairies&& other) noexcept;
    Fairies& operator=(Fairies&& other) noexcept;
    ~Fairies();

    void add(Fairy fairy);
    /// Wakes every section. Call it after changing anything that a rule has captured.
    void wake();

    /// Gives each fairy that is due its turn, in the chunks within the `fairy_radius` of a viewpoint, and makes the
    /// world one step older. Chunks that are missing are loaded on the spot.
    void step(HexWorld& world, std::span<const Viewpoint> viewpoints, const Nature& nature = {}, SimdTarget simd = {});

    FairyStats stats() const;

private:
    std::unique_ptr<detail::hex::FairyScheduler> scheduler_;
};

/// Singleton: how many steps the fairies take in a tick.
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
