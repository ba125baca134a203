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
    BlockChanges changes{.fingerprint = fingerprint(), .age = age(), .chunks = {}};
    Archive& archive = *state_->archive;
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
    if (sum != changes.fingerprint) return Error{"the blocks are of other land: another seed, size or generator"};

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
