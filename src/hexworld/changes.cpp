// All of a world's changes as one value.

#include "hexworld/codec.hpp"
#include "hexworld/mask_kernels.hpp"
#include "hexworld/state.hpp"

namespace shoal {
namespace detail::hex {
namespace {

bool is_changed(const State& state, int number) {
    const Resident* const resident = state.table.find(number);
    return (resident ? resident->share : state.archive->share(number)) != 0;
}

Status check_land(const BlockChanges& changes, const Archive& archive) {
    Header own = archive.header();
    if (changes.seed != own.seed || changes.size != own.grid.chunks ||
        changes.generator_version != own.generator_version) {
        return Error{concat({"their land has seed ", changes.seed, ", ", changes.size.x, " by ", changes.size.y,
                             " chunks, and generator version ", changes.generator_version})};
    }
    own.kinds = names_of(archive.kinds());
    Header stored{changes.seed, {changes.size}, changes.generator, changes.generator_version};
    for (int kind = 0; const std::string& name : changes.kinds) {
        if (!name.empty()) stored.kinds[kind] = name;
        ++kind;
    }
    return check_fit(stored, own);
}

Result<Sections> unpack_known(const BlockChanges::Chunk& chunk, const BlockKinds& kinds) {
    const std::string bytes(chunk.bytes.begin(), chunk.bytes.end());
    Result<Sections> sections = unpack({chunk.place, bytes, checksum_of(chunk.place, bytes)});
    if (!sections) return sections;
    for (const Section& section : *sections) {
        std::uint64_t unknown = kinds_in({}, section).bits;
        for (const BlockKind kind : kinds.all()) unknown &= ~KindSet{kind}.bits;
        if (unknown != 0) return Error{"it has a kind that is not added"};
    }
    return sections;
}

}  // namespace
}  // namespace detail::hex

BlockChanges HexWorld::changes() const {
    using namespace detail::hex;
    Archive& archive = *state_->archive;
    const Header& land = archive.header();
    BlockChanges changes{.seed = land.seed,
                         .size = land.grid.chunks,
                         .generator = land.generator,
                         .generator_version = land.generator_version,
                         .fingerprint = fingerprint(),
                         .age = age()};
    for (int kind = 0; kind <= static_cast<int>(kinds().all().back()); ++kind)
        changes.kinds.push_back(kinds()[static_cast<BlockKind>(kind)].name);
    for (int number = 0; number < archive.chunk_count(); ++number) {
        if (!is_changed(*state_, number)) continue;
        const Resident* const resident = state_->table.find(number);
        const PackedChunk packed = pack(archive.place_of(number), resident ? resident->sections : archive.load(number));
        changes.chunks.push_back({packed.place, {packed.bytes.begin(), packed.bytes.end()}});
    }
    return changes;
}

Status HexWorld::set_changes(const BlockChanges& changes) {
    using namespace detail::hex;
    if (changes.version != 1)
        return Error{detail::concat({"the blocks have version ", changes.version, ", and this program reads 1"})};
    Archive& archive = *state_->archive;
    if (const Status fit = check_land(changes, archive); !fit)
        return Error{"the blocks do not fit this world: " + fit.error().message};

    // All is checked first, a chunk at a time, so that an error changes nothing and a large world need not fit in
    // memory.
    std::map<int, const BlockChanges::Chunk*> listed;
    std::uint64_t sum = 0;
    for (const BlockChanges::Chunk& chunk : changes.chunks) {
        const int number = archive.number_of(chunk.place);
        Result<Sections> sections = unpack_known(chunk, kinds());
        if (grid().wrap_chunk(chunk.place) != chunk.place) sections = Error{"it is outside the world"};
        if (!listed.emplace(number, &chunk).second && sections) sections = Error{"it is there twice"};
        if (!sections)
            return Error{
                detail::concat({"chunk ", chunk.place.x, ", ", chunk.place.y, ": ", sections.error().message})};
        const Sections land = archive.generate(number);
        for (int i = 0; i < section_count; ++i)
            sum += compare({}, land[i], (*sections)[i]).sum * weight_of_section(number * section_count + i);
    }
    if (sum != changes.fingerprint)
        return Error{"the blocks are of other land, though their generator has the same name and version"};

    for (int number = 0; number < archive.chunk_count(); ++number) {
        if (const auto found = listed.find(number); found != listed.end()) {
            state_->set(number, *unpack_known(*found->second, kinds()));
        } else if (is_changed(*state_, number)) {
            state_->set(number, archive.generate(number));
        }
    }
    state_->table.set_age(changes.age);
    return {};
}

}  // namespace shoal
