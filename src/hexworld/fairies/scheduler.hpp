#pragma once

#include <shoal/hexworld/fairies.hpp>

#include "hexworld/fairies/builtin_fairies.hpp"
#include "hexworld/fairies/water_leveller.hpp"

namespace shoal::detail::hex {

/// Succeeds if a user's fairy is well formed, and can be added after those in `earlier`.
Status check_fairy(const Fairy& fairy, std::span<const Fairy> earlier);

/// Steps the fairies, the block world's cellular automata. A turn is double buffered: jobs write a back buffer for each
/// awake section, reading only the blocks as they were. The buffers that differ then replace their sections, and wake
/// the neighbours for the fairies that read the changed bits.
class FairyScheduler {
public:
    FairyScheduler();

    void add(Fairy fairy);
    void wake() { region_.wake(~FairySet{0}); }
    void step(State& world, std::span<const Viewpoint> viewpoints, const Nature& nature, SimdTarget simd);
    FairyStats stats() const;

private:
    /// Writes a section's new blocks to `out`, and returns whether it must stay awake even if none has changed.
    using Rule = FunctionRef<bool(const Stencil& stencil, Block* out)>;

    /// One sweep of a fairy over the sections whose awake bits include any of `selects`. Afterwards the bits in
    /// `clears` are cleared in those sections, and the bits in `marks` are set.
    struct Pass {
        int fairy;
        KindSet visits;
        ivec2 reach;
        FairySet selects = FairySet{1} << fairy;
        FairySet clears = selects;
        FairySet marks = 0;
    };

    /// The back buffer of one section in a pass. Drafts are aligned to cache lines, so that jobs have no false sharing.
    struct alignas(64) BackBuffer {
        SimulatedChunk* chunk = nullptr;
        /// The section's number from the bottom of its chunk.
        int number = 0;
        bool stays_awake = false;
        SectionDiff diff;
        KindSet kinds;
        /// The new blocks. After the commit it has those that were replaced, whose memory a later buffer reuses.
        Section section;
    };

    /// Binds the scheduler to this step's world and rates. If either differs from the last step's, all sections wake.
    void bind(State& world, const Nature& nature);
    /// Gives a turn to the built-in fairy with this number.
    void take_turn(int number);
    /// Gives a turn to a user's fairy. Those are numbered after the built-in ones.
    void take_added_turn(int number);
    /// Gives the levelling fairy, which has this number, its turn.
    void level(int number);

    /// Runs a pass: plans its buffers, writes them in parallel, and commits them in order.
    void run(const Pass& pass, Rule rule);
    /// Sets up a back buffer for each section that is awake for the pass and has a kind that it visits.
    void plan(const Pass& pass);
    void write(std::span<BackBuffer> buffers, ivec2 reach, Rule rule) const;
    /// Replaces a section with its back buffer if the two differ, and wakes the sections that the change may
    /// affect.
    void commit(BackBuffer& buffer, const Pass& pass);
    /// Updates the awake bits for a pass: clears those in `pass.clears`, and sets `pass.marks` in each section that the
    /// pass selects. A section then sleeps unless a commit wakes it again.
    void put_to_sleep(const Pass& pass);

    std::vector<Fairy> added_;
    /// The counts of work for each built-in fairy, and then for each added one.
    std::vector<FairyStats::Work> work_;
    SimulatedRegion region_;
    WaterLeveller leveller_;
    Nature nature_;
    FixedPointRates rates_{nature_};
    /// A token that `State::stepped_by` shares for as long as no other scheduler has stepped that world.
    std::shared_ptr<void> step_token_;

    /// The world that is being stepped. It is valid only during `step`.
    State* world_ = nullptr;
    SimdTarget simd_;
    std::vector<BackBuffer> buffers_;
    /// How many of `buffers_` the present pass uses.
    std::size_t planned_ = 0;
};

}  // namespace shoal::detail::hex
