#pragma once

#include <shoal/hexworld/fairies.hpp>

#include "hexworld/fairies/builtin_fairies.hpp"
#include "hexworld/fairies/water_leveller.hpp"

namespace shoal::detail::hex {

/// Succeeds if a user's fairy is well formed, and can be added after those in `earlier`.
Status check_fairy(const Fairy& fairy, std::span<const Fairy> earlier);

/// Steps the fairies, the block world's cellular automata. A turn is double buffered: jobs write a patch for each awake
/// section, reading only the blocks as they were. The patches are then applied, and wake the neighbours for the fairies
/// that read the changed bits.
class FairyScheduler {
public:
    FairyScheduler();

    void add(Fairy fairy);
    void wake() { region_.wake(~FairySet{0}); }
    void step(State& world, std::span<const Viewpoint> viewpoints, const Nature& nature, SimdTarget simd);
    FairyStats stats() const;

private:
    /// Makes a patch of a section's new blocks, and returns whether it must stay awake even if none has changed.
    using Rule = FunctionRef<bool(const Stencil& stencil, SectionPatch& patch)>;

    /// One sweep of a fairy over the sections whose awake bits include any of `selects`. Afterwards the bits in
    /// `clears` are cleared in those sections, and the bits in `marks` are set.
    struct Pass {
        int fairy;
        KindSet visits;
        ivec2 reach;
        /// The kinds that the pass can change. A section with none of them is skipped.
        KindSet changes = KindSet::all();
        /// The planes to prefetch for the pass.
        PlaneSet reads = all_planes;
        FairySet selects = FairySet{1} << fairy;
        FairySet clears = selects;
        FairySet marks = 0;
    };

    /// The back buffer of one section in a pass. It is aligned to a cache line, so that jobs have no false sharing.
    struct alignas(64) BackBuffer {
        Section& section() const { return chunk->resident->sections[number]; }
        SectionId id() const { return chunk->index * section_count + number; }

        SimulatedChunk* chunk = nullptr;
        /// The section's number from the bottom of its chunk.
        int number = 0;
        bool stays_awake = false;
        KindSet kinds_near;
        SectionDiff diff;
        std::unique_ptr<SectionPatch> patch = std::make_unique_for_overwrite<SectionPatch>();
    };

    /// Binds the scheduler to this step's world and rates. If either differs from the last step's, all sections wake.
    void bind(State& world, const Nature& nature);
    /// Gives a turn to the built-in fairy with this number.
    void take_turn(int number);
    /// Gives a turn to a user's fairy. Those are numbered after the built-in ones.
    void take_added_turn(int number);
    /// Gives the levelling fairy, which has this number, its turn.
    void level(int number);

    /// Runs a pass: plans its buffers, writes them in parallel, and commits them.
    void run(const Pass& pass, Rule rule);
    /// Sets up a back buffer for each section that is awake for the pass and has a kind that it visits. Returns those.
    std::span<BackBuffer> plan(const Pass& pass, std::vector<BackBuffer>& buffers);
    /// Calls `work` for batches of back buffers, in parallel if they are enough.
    void in_batches(std::span<BackBuffer> buffers, FunctionRef<void(std::span<BackBuffer>)> work) const;
    /// Applies the rule to the sections of some back buffers, and finds what each patch would change.
    void write(std::span<BackBuffer> buffers, const Pass& pass, Rule rule) const;
    /// Applies the patches, and wakes the sections that their changes may affect.
    void commit(std::span<BackBuffer> buffers, const Pass& pass);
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
    /// The back buffers, once they are too many to be left with a thread.
    std::vector<BackBuffer> own_buffers_;
};

}  // namespace shoal::detail::hex
