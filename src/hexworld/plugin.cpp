#include <shoal/hexworld/plugin.hpp>

#include <shoal/core/warning.hpp>

#include "hexworld/observers.hpp"
#include "hexworld/run_hooks.hpp"
#include "hexworld/state.hpp"

namespace shoal {
namespace detail::hex {

/// Singleton: stands for the blocks, which are too many to copy, in the state hash and in snapshots. A copy of it holds
/// a moment, and when a snapshot puts that back the blocks follow.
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
    /// What a moment will keep is not known yet, so each answers for the one before it. A history has the same sum.
    std::size_t shoal_held_bytes = 0;
    /// Only in the one that the blocks are in step with.
    std::weak_ptr<State> live;
};
SHOAL_REFLECT(Blocks, fingerprint, age);

namespace {

/// Singleton: what became of the last Blocks that was put back.
struct LastReturn {
    static constexpr bool shoal_transient = true;

    bool matched = true;
};

void follow(HexWorld& world, Blocks& blocks, LastReturn& last) {
    if (blocks.live.expired()) {
        const bool restored = world.restore(std::exchange(blocks.moment, {}));
        last.matched = blocks.fingerprint == world.fingerprint();
        if (!last.matched && !restored) warn("the blocks are not as they were when this world was saved");
        if (last.matched) State::of(world).table.set_age(blocks.age);
        blocks.live = State::watch(world);
    }
    blocks.age = world.age();
    blocks.fingerprint = world.fingerprint();
}

void follow_in(World& world) {
    // A save from before there were blocks has none.
    if (!world.has_singleton<Blocks>()) world.set_singleton(Blocks());
    follow(world.singleton<HexWorld>(), world.singleton<Blocks>(), world.singleton<LastReturn>());
}

class Follower final : public AppObserver {
public:
    explicit Follower(App& app) : app_(app), world_(app.world()) {}

private:
    void after_edit() override { follow_in(world_); }

    /// Recordings and rewinding must hear of blocks that were edited between ticks.
    void before_tick() override {
        const auto* const known = world_.try_singleton<const Blocks>();
        if (known && !known->live.expired() && known->fingerprint != world_.singleton<const HexWorld>().fingerprint())
            app_.note_external_edit();
    }

    App& app_;
    World& world_;
};

class Stream {
public:
    explicit Stream(bool in_tick) : in_tick_(in_tick) {}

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
    world.set_singleton(LastReturn());
    if (!world.has_singleton<Streaming>()) world.set_singleton(Streaming());
    if (!world.has_singleton<BlockView>()) world.set_singleton(BlockView());
    follow_in(world);
    app.observe<Follower>();
    add_run_hooks(app, follow_in);
    app.add_system("hexworld.follow", follow).first();
    app.add_system("hexworld.fingerprint", follow).last();
    app.add_system("hexworld.prefetch", Stream(true)).last();
    app.add_system("hexworld.stream", Stream(false)).in(groups::presentation);
}

bool blocks_match(const World& world) { return world.singleton<detail::hex::LastReturn>().matched; }

}  // namespace shoal
