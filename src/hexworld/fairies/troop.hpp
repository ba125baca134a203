#pragma once

#include <shoal/hexworld/fairies.hpp>

#include "hexworld/fairies/levelling.hpp"
#include "hexworld/fairies/rounds.hpp"

namespace shoal::detail::hex {

/// Whether it can join those that were added before it.
Status check_fairy(const Fairy& fairy, std::span<const Fairy> earlier);

/// Gives the fairies their turns. In one, jobs write drafts of the sections that are awake, reading only the blocks as
/// they were; then the drafts that differ take their places, and wake whoever might mind.
class Troop {
public:
    Troop();

    void add(Fairy fairy);
    void wake() { range_.wake(~FairySet{0}); }
    void step(State& world, std::span<const Viewpoint> viewpoints, const Nature& nature, SimdTarget simd);
    FairyStats stats() const;

private:
    /// Writes what a section becomes, and returns whether it must stay awake even if that is what it was.
    using Rule = FunctionRef<bool(const Site& site, Block* out)>;

    /// One sweep over the sections that are awake for any of `takes`. It clears `clears` in them, and sets `marks`.
    struct Pass {
        int fairy;
        KindSet visits;
        ivec2 reach;
        FairySet takes = FairySet{1} << fairy;
        FairySet clears = takes;
        FairySet marks = 0;
    };

    /// A cache line each, since two jobs write those that lie side by side.
    struct alignas(64) Draft {
        Plot* plot = nullptr;
        int number = 0;
        bool is_restless = false;
        Change change;
        KindSet kinds;
        /// Afterwards it has the blocks that it replaced, whose memory the next draft can use.
        Section section;
    };

    void follow(State& world, const Nature& nature);
    void take_turn(int number);
    void take_added_turn(int number);
    void level(int number);

    void run(const Pass& pass, Rule rule);
    void plan(const Pass& pass);
    void write(std::span<Draft> drafts, ivec2 reach, Rule rule) const;
    void commit(Draft& draft, const Pass& pass);
    void lull(const Pass& pass);

    std::vector<Fairy> added_;
    /// For each round, and then each added fairy.
    std::vector<FairyStats::Work> work_;
    Range range_;
    Leveller leveller_;
    Nature nature_;
    Climate climate_{nature_};
    /// The world holds it too, for as long as no other troop has stepped it.
    std::shared_ptr<void> lease_;

    /// During a step.
    State* world_ = nullptr;
    SimdTarget simd_;
    std::vector<Draft> drafts_;
    std::size_t planned_ = 0;
};

}  // namespace shoal::detail::hex
