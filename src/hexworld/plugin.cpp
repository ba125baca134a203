#include <shoal/hexworld/plugin.hpp>

#include <shoal/core/warning.hpp>
#include <shoal/ecs/restore_hooks.hpp>

#include "hexworld/run_hooks.hpp"
#include "hexworld/state.hpp"
#include "hexworld/streaming/observers.hpp"

namespace shoal {
namespace detail::hex {

/// Singleton: stands in for the blocks, which are too many to copy, in the state hash and in snapshots. Copying it
/// takes a `HexWorld::Moment`, and when a snapshot puts that copy back, `synchronize` restores the blocks.
struct Blocks {
    static constexpr bool shoal_partial = true;

    Blocks() = default;
    Blocks(const Blocks& other)
        : fingerprint(other.fingerprint),
          age(other.age),
          moment(other.moment),
          shoal_held_bytes(other.shoal_held_bytes) {
        if (const std::shared_ptr<State> state = other.live.lock()) {
            shoal_held_bytes = state->revisions.changed_since_mark() * Section::volume * sizeof(Block);
            moment = state->mark();
        }
    }
    Blocks(Blocks&&) = default;
    Blocks& operator=(const Blocks& other) { return *this = Blocks(other); }
    Blocks& operator=(Blocks&&) = default;
    ~Blocks() = default;

    std::uint64_t fingerprint = 0;
    std::uint64_t age = 0;
    HexWorld::Moment moment;
    /// The memory that this copy counts for in a history. What its own moment will keep is not known yet, so it counts
    /// that of the moment before, which gives a history the same sum.
    std::size_t shoal_held_bytes = 0;
    /// The world's state, set only in the singleton that is in step with the blocks. A copy has none, which is how a
    /// restore is noticed.
    std::weak_ptr<State> live;
};
SHOAL_REFLECT(Blocks, fingerprint, age);

namespace {

/// Singleton: whether the blocks matched the fingerprint of the last snapshot or save that was put back.
struct LastRestore {
    static constexpr bool shoal_transient = true;

    bool matched = true;
};

/// Restores the blocks if a snapshot or save has replaced the stand-in, and then brings the stand-in up to date.
void synchronize(HexWorld& world, Blocks& blocks, LastRestore& last) {
    if (blocks.live.expired()) {
        const bool restored = world.restore(std::exchange(blocks.moment, {}));
        last.matched = blocks.fingerprint == world.fingerprint();
        if (!last.matched && !restored) warn("the blocks are not as they were when this world was saved");
        if (last.matched) State::of(world).cache.set_age(blocks.age);
        blocks.live = State::watch(world);
    }
    blocks.age = world.age();
    blocks.fingerprint = world.fingerprint();
}

void synchronize_in(World& world) {
    // A save from before there were blocks has none.
    if (!world.has_singleton<Blocks>()) world.set_singleton(Blocks());
    synchronize(world.singleton<HexWorld>(), world.singleton<Blocks>(), world.singleton<LastRestore>());
}

/// Takes the blocks back together with a snapshot, so that no search sees the later ones, and no edit is undone. A save
/// has no moment, and its blocks may be yet to come.
void follow_snapshot(World& world) {
    const auto* const stand_in = world.try_singleton<const Blocks>();
    if (stand_in && stand_in->moment && world.has_singleton<HexWorld>()) synchronize_in(world);
}

/// Keeps the stand-in and the blocks in step when either is edited between ticks.
class EditWatcher final : public AppObserver {
public:
    explicit EditWatcher(App& app) : app_(app), world_(app.world()) {}

private:
    void after_edit() override { synchronize_in(world_); }

    /// Recordings and rewinding must hear of blocks that were edited between ticks.
    void before_tick() override {
        const auto* const known = world_.try_singleton<const Blocks>();
        if (known && !known->live.expired() && known->fingerprint != world_.singleton<const HexWorld>().fingerprint())
            app_.note_external_edit();
    }

    App& app_;
    World& world_;
};

/// The system that streams chunks round the observers: once a frame, or in each tick that no frame runs.
class StreamSystem {
public:
    explicit StreamSystem(bool in_tick) : in_tick_(in_tick) {}

    void update(Observers observers, HexWorld& world, const Streaming& streaming, const BlockView& view,
                const Frame& frame, const SimdTarget* chosen) {
        // A frame streams once, however many ticks it has.
        if (in_tick_ && frame.under_way && !streaming.waits) return;
        list_viewpoints(observers, viewpoints_);
        world.set_view(view);
        const SimdTarget simd = chosen ? *chosen : SimdTarget();
        streaming.waits ? world.catch_up(viewpoints_, simd) : world.stream(viewpoints_, simd);
    }

private:
    bool in_tick_;
    std::vector<Viewpoint> viewpoints_;
};

}  // namespace
}  // namespace detail::hex

void HexWorldPlugin::build(App& app) {
    using namespace detail::hex;
    World& world = app.world();
    Blocks& stand_in = world.set_singleton(Blocks());
    stand_in.fingerprint = blocks.fingerprint();
    stand_in.age = blocks.age();
    world.set_singleton(std::move(blocks));
    world.set_singleton(LastRestore());
    if (!world.has_singleton<Streaming>()) world.set_singleton(Streaming());
    if (!world.has_singleton<BlockView>()) world.set_singleton(BlockView());
    synchronize_in(world);
    on_restore(world, follow_snapshot);
    app.observe<EditWatcher>();
    add_run_hooks(app, synchronize_in);
    app.add_system("hexworld.follow", synchronize).first();
    app.add_system("hexworld.fingerprint", synchronize).last();
    app.add_system("hexworld.prefetch", StreamSystem(true)).last();
    app.add_system("hexworld.stream", StreamSystem(false)).in(groups::presentation);
}

bool blocks_match(const World& world) { return world.singleton<detail::hex::LastRestore>().matched; }

}  // namespace shoal
