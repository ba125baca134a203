#include <shoal/hexworld/world.hpp>

#include "hexworld/blocks/known_kind.hpp"
#include "hexworld/state.hpp"

namespace shoal {
namespace {

Status check_options(const HexWorldOptions& options) {
    const ivec2 chunks = options.grid.chunks;
    if (chunks != glm::clamp(chunks, 1, HexGrid::max_chunks)) {
        return Error{detail::concat(
            {"a world has from 1 to ", HexGrid::max_chunks, " chunks each way, not ", chunks.x, " by ", chunks.y})};
    }
    if (options.generator.name.empty() || options.generator.version < 1 || !options.generator.fill)
        return Error{"a generator needs a name, a version of 1 or more, and a function"};
    if (!(options.save_seconds >= 0 && options.save_seconds <= 3600))
        return Error{detail::concat({"save_seconds must be from 0 to 3600, not ", options.save_seconds})};
    return {};
}

}  // namespace

Status BlockObserver::shoal_validate() const {
    if (radius < 0 || radius > max_radius)
        return Error{detail::concat({"radius must be from 0 to ", max_radius, " chunks, not ", radius})};
    if (fairy_radius < -1 || fairy_radius > max_radius)
        return Error{detail::concat({"fairy_radius must be from -1 to ", max_radius, " chunks, not ", fairy_radius})};
    return {};
}

Result<HexWorld> HexWorld::open(JobSystem& jobs, HexWorldOptions options) {
    if (const Status valid = check_options(options); !valid) return valid.error();
    const double save_seconds = options.save_seconds;
    auto store = detail::hex::ChunkStore::open(std::move(options), jobs.timeline());
    if (!store) return store.error();
    return HexWorld(std::make_shared<detail::hex::State>(jobs, *std::move(store), save_seconds));
}

HexWorld::HexWorld(std::shared_ptr<detail::hex::State> state) : state_(std::move(state)) {}
HexWorld::HexWorld(HexWorld&& other) noexcept = default;
HexWorld& HexWorld::operator=(HexWorld&& other) noexcept = default;
HexWorld::~HexWorld() = default;

const HexGrid& HexWorld::grid() const { return state_->cache.grid(); }
const BlockKinds& HexWorld::kinds() const { return state_->store->kinds(); }
std::uint64_t HexWorld::seed() const { return state_->store->header().seed; }

Block HexWorld::block(ivec3 cell) const {
    if (cell.y < 0 || cell.y >= HexGrid::layers) return kinds().block(cell.y < 0 ? BlockKind::bedrock : BlockKind::air);
    return state_->cache.block(grid().wrap(cell));
}

bool HexWorld::set(ivec3 cell, Block block) {
    detail::hex::require_known(kinds(), block);
    if (cell.y < 0 || cell.y >= HexGrid::layers) return false;
    state_->set(grid().wrap(cell), block);
    return true;
}

std::uint64_t HexWorld::fingerprint() const { return state_->cache.fingerprint(); }
std::uint64_t HexWorld::age() const { return state_->cache.age(); }

HexWorld::Moment HexWorld::mark() const { return state_->mark(); }
bool HexWorld::restore(const Moment& moment) { return state_->restore(moment); }

void HexWorld::stream(std::span<const Viewpoint> viewpoints, SimdTarget simd) {
    state_->revisions.collect_garbage();
    state_->autosaver.update();
    state_->streamer.update(viewpoints, simd);
}

void HexWorld::catch_up(std::span<const Viewpoint> viewpoints, SimdTarget simd) {
    state_->revisions.collect_garbage();
    state_->autosaver.update();
    state_->streamer.catch_up(viewpoints, simd);
}

std::span<const Viewpoint> HexWorld::viewpoints() const { return state_->streamer.demand().viewpoints(); }
StreamStats HexWorld::stats() const { return state_->streamer.stats(); }
ChunkStatus HexWorld::chunk_status(ivec2 chunk) const { return state_->streamer.status_of(grid().chunk_index(chunk)); }

const BlockView& HexWorld::view() const { return state_->streamer.view(); }
void HexWorld::set_view(const BlockView& view) { state_->streamer.set_view(view); }

void HexWorld::set_note(std::string_view name, std::string_view value) {
    SHOAL_REQUIRE(name.size() + value.size() <= max_note_bytes, "the note '", name.substr(0, 64), "' has ",
                  name.size() + value.size(), " bytes, and may have ", max_note_bytes);
    SHOAL_REQUIRE(!name.starts_with("shoal."), "the note '", name.substr(0, 64), "' has a name that is kept for Shoal");
    state_->autosaver.set_note(name, value);
}

std::string HexWorld::note(std::string_view name) const { return state_->autosaver.note(name); }

Status HexWorld::save() { return state_->autosaver.save_now(); }
FileStats HexWorld::file_stats() const { return state_->autosaver.status(); }

}  // namespace shoal
