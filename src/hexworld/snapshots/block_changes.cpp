// Export and import of BlockChanges: every chunk that differs from the generated land, as one value.

#include "hexworld/blocks/section_kernels.hpp"
#include "hexworld/state.hpp"
#include "hexworld/storage/chunk_codec.hpp"

namespace shoal {
namespace detail::hex {
namespace {

bool is_changed(const State& state, int index) {
    const ResidentChunk* const resident = state.cache.find(index);
    return (resident ? resident->share : state.store->share(index)) != 0;
}

/// Succeeds if the changes were made to this world's seed, size, generator and kinds.
Status check_land(const BlockChanges& changes, const ChunkStore& store) {
    WorldHeader own = store.header();
    if (changes.seed != own.seed || changes.size != own.grid.chunks ||
        changes.generator_version != own.generator_version) {
        return Error{concat({"their land has seed ", changes.seed, ", ", changes.size.x, " by ", changes.size.y,
                             " chunks, and generator version ", changes.generator_version})};
    }
    own.kinds = names_of(store.kinds());
    WorldHeader stored{changes.seed, {changes.size}, changes.generator, changes.generator_version};
    for (int kind = 0; const std::string& name : changes.kinds) {
        if (!name.empty()) stored.kinds[kind] = name;
        ++kind;
    }
    return check_compatible(stored, own);
}

/// Decompresses a chunk, and refuses one with a block of a kind that the world lacks.
Result<Sections> unpack_known(const BlockChanges::Chunk& chunk, const BlockKinds& kinds) {
    const std::string bytes(chunk.bytes.begin(), chunk.bytes.end());
    Result<Sections> sections = unpack({chunk.place, bytes, checksum_of(chunk.place, bytes)});
    if (!sections) return sections;
    for (const Section& section : *sections) {
        std::uint64_t unknown = summarize({}, section).kinds.bits;
        for (const BlockKind kind : kinds.all()) unknown &= ~KindSet{kind}.bits;
        if (unknown != 0) return Error{"it has a kind that is not added"};
    }
    return sections;
}

}  // namespace
}  // namespace detail::hex

BlockChanges HexWorld::changes() const {
    using namespace detail::hex;
    ChunkStore& store = *state_->store;
    const WorldHeader& land = store.header();
    BlockChanges changes{.seed = land.seed,
                         .size = land.grid.chunks,
                         .generator = land.generator,
                         .generator_version = land.generator_version,
                         .fingerprint = fingerprint(),
                         .age = age()};
    for (int kind = 0; kind <= static_cast<int>(kinds().all().back()); ++kind)
        changes.kinds.push_back(kinds()[static_cast<BlockKind>(kind)].name);
    for (int index = 0; index < store.chunk_count(); ++index) {
        if (!is_changed(*state_, index)) continue;
        const ResidentChunk* const resident = state_->cache.find(index);
        const PackedChunk packed = pack(store.chunk_at_index(index), resident ? resident->sections : store.load(index));
        changes.chunks.push_back({packed.place, {packed.bytes.begin(), packed.bytes.end()}});
    }
    return changes;
}

Status HexWorld::set_changes(const BlockChanges& changes) {
    using namespace detail::hex;
    if (changes.version != 1)
        return Error{detail::concat({"the blocks have version ", changes.version, ", and this program reads 1"})};
    ChunkStore& store = *state_->store;
    if (const Status fit = check_land(changes, store); !fit)
        return Error{"the blocks do not fit this world: " + fit.error().message};

    // All is checked first, a chunk at a time, so that an error changes nothing and a large world need not fit in
    // memory.
    std::map<int, const BlockChanges::Chunk*> listed;
    std::uint64_t sum = 0;
    for (const BlockChanges::Chunk& chunk : changes.chunks) {
        const int index = store.chunk_index(chunk.place);
        Result<Sections> sections = unpack_known(chunk, kinds());
        if (grid().wrap_chunk(chunk.place) != chunk.place) sections = Error{"it is outside the world"};
        if (!listed.emplace(index, &chunk).second && sections) sections = Error{"it is there twice"};
        if (!sections)
            return Error{
                detail::concat({"chunk ", chunk.place.x, ", ", chunk.place.y, ": ", sections.error().message})};
        const Sections land = store.generate(index);
        for (int i = 0; i < section_count; ++i)
            sum += compare({}, land[i], (*sections)[i]).weighted_sum * weight_of_section(index * section_count + i);
    }
    if (sum != changes.fingerprint)
        return Error{"the blocks are of other land, though their generator has the same name and version"};

    for (int index = 0; index < store.chunk_count(); ++index) {
        if (const auto found = listed.find(index); found != listed.end()) {
            state_->set(index, *unpack_known(*found->second, kinds()));
        } else if (is_changed(*state_, index)) {
            state_->set(index, store.generate(index));
        }
    }
    state_->cache.set_age(changes.age);
    return {};
}

}  // namespace shoal
