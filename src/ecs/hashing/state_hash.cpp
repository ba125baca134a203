#include <shoal/ecs/world.hpp>

#include <shoal/jobs/job_system.hpp>

#include <mutex>
#include <unordered_map>

#include "ecs/hashing/value_hasher.hpp"
#include "ecs/relations/pair_index.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/stale_chunks.hpp"

namespace shoal {
namespace detail {
namespace {

bool is_hashed(const TypeInfo& type) { return type.schema && !type.transient; }

/// A sum of hashes, of which single ones can be replaced.
class HashSum {
public:
    void resize(std::size_t count) {
        for (std::size_t i = count; i < terms_.size(); ++i) total_ -= terms_[i];
        terms_.resize(count);
    }
    std::uint64_t operator[](std::size_t index) const { return terms_[index]; }
    void set(std::size_t index, std::uint64_t term) { total_ += term - std::exchange(terms_[index], term); }
    std::uint64_t total() const { return total_; }

private:
    std::vector<std::uint64_t> terms_;
    std::uint64_t total_ = 0;
};

/// The cache behind `World::state_hash`: the hash of each array of each chunk, which is renewed where it is stale.
///
/// The hashes of a table's arrays are summed, so the order of its columns, which differs between programs, plays no
/// part. Each is keyed by its chunk and by its type's reflected name.
class StateHasher {
public:
    explicit StateHasher(const World& world)
        : storage_(WorldInternals::storage(world)), singletons_(WorldInternals::singletons(world)) {}

    std::uint64_t hash() {
        const std::lock_guard lock(mutex_);
        const Watermark now = Watermark::now(storage_);
        occupied_.clear();
        stale_chunks_.clear();
        for (Archetype* archetype : storage_.archetypes().occupied())
            visit_table(*archetype, *occupied_.emplace_back(archetype->size(), &tables_[archetype->id]).second);
        hash_stale_chunks();

        Hasher hasher;
        hasher.add(storage_.entities().records().size()).add(hash_free_ids());
        for (const auto& [rows, table] : occupied_) {
            std::uint64_t total = table->constants.value_or(0);
            for (const HashSum& array : table->arrays) total += array.total();
            hasher.add(rows).add(total);
            table->rows = rows;
            table->synced = now;
        }
        if (tables_.size() > storage_.archetypes().occupied().size())
            std::erase_if(tables_, [&](const auto& each) { return each.second.synced.at != now.at; });
        free_synced_ = now.at;

        std::uint64_t singletons = 0;
        for (const auto [type, value] : singletons_.entries()) {
            if (!is_hashed(*type)) continue;
            check_use(storage_, {.type = type, .singleton = true}, nullptr);
            singletons += Hasher().add(type->schema().name).add(hash_one(*type, value)).value();
        }
        return hasher.add(singletons).value();
    }

private:
    struct TableHashes {
        Watermark synced;
        std::size_t rows = 0;
        /// The sum for the tags and shared values, which never change.
        std::optional<std::uint64_t> constants;
        /// By chunk: the ids, then the columns, then the sparse columns.
        std::vector<HashSum> arrays;
    };

    /// One chunk of a dense array whose values are flat, so that any thread can hash it.
    struct StaleChunk {
        ChunkedArray array;
        std::size_t chunk;
        ValueHasher* values;
        HashSum* sums;
        std::uint64_t hash = 0;
    };

    ValueHasher& hasher_for(const TypeInfo& type, const void* sample) {
        ValueHasher* const* const known = hasher_by_type_.find(type);
        return known ? **known
                     : *hasher_by_type_.insert(type, hashers_.emplace_back(new ValueHasher(type, sample)).get());
    }

    std::uint64_t hash_one(const TypeInfo& type, const void* value) {
        if (type.size == 0) return 0;
        Hasher hasher;
        hasher_for(type, value).add(hasher, static_cast<const std::byte*>(value), 1);
        return hasher.value();
    }

    std::uint64_t hash_free_ids() {
        constexpr std::size_t size = EntityTable::free_block;
        const EntityTable& ids = storage_.entities();
        const std::size_t count = ids.free_indices().size();
        free_ids_.resize((count + size - 1) / size);
        for (std::size_t block = 0; block * size < count; ++block) {
            const std::size_t in_block = rows_in_piece(count, block, size);
            if (ids.free_written(block) <= free_synced_ && in_block == rows_in_piece(free_count_, block, size))
                continue;
            std::uint64_t sum = 0;
            for (std::size_t position = block * size; position < block * size + in_block; ++position) {
                const Entity id = ids.free_id(position);
                sum += mix_bits((std::uint64_t{id.generation} << 32 | id.index) ^ mix_bits(position + 1));
            }
            free_ids_.set(block, sum);
        }
        free_count_ = count;
        return free_ids_.total();
    }

    /// Renews the stale hashes of a table, or lists them in `stale_chunks_`.
    void visit_table(Archetype& archetype, TableHashes& table) {
        if (!table.constants) table.constants = hash_constants(archetype);
        stale_.begin(storage_, archetype, table.synced, table.rows);
        table.arrays.resize(1 + archetype.columns.size() + archetype.sparse_columns.size());
        HashSum* sums = table.arrays.data();
        visit_array({storage_, archetype}, *sums++);
        for (const Column& column : archetype.columns) visit_array({storage_, archetype, column}, *sums++);
        for (SparseColumn* column : archetype.sparse_columns) visit_array({storage_, archetype, *column}, *sums++);
    }

    void hash_stale_chunks() {
        constexpr std::size_t batch = 16;
        constexpr std::size_t least_chunks_to_share = 128;
        const std::size_t count = stale_chunks_.size();
        storage_.jobs().parallel_for(count, count < least_chunks_to_share ? least_chunks_to_share : batch,
                                     [&](std::size_t begin, std::size_t end) {
                                         for (StaleChunk& each : std::span(stale_chunks_).subspan(begin, end - begin))
                                             each.hash = hash_chunk(each.array, each.chunk, each.values);
                                     });
        for (const StaleChunk& each : stale_chunks_) each.sums->set(each.chunk, each.hash);
    }

    /// The hasher of a dense array's values, if any thread may use it.
    ValueHasher* flat_hasher_of(const ChunkedArray& array) {
        ValueHasher* found = nullptr;
        if (!array.sparse())
            array.each_run(0, [&](const std::byte* first, std::size_t) { found = &hasher_for(array.type(), first); });
        return found && found->is_flat() ? found : nullptr;
    }

    std::uint64_t hash_constants(Archetype& archetype) {
        std::uint64_t sum = 0;
        for (const Column& column : archetype.columns) {
            if (!is_hashed(*column.type) || ChunkedArray(storage_, archetype, column).has_data()) continue;
            sum += Hasher().add(column.type->schema().name).add(hash_one(*column.type, column.shared.get())).value();
        }
        return sum;
    }

    void visit_array(const ChunkedArray& array, HashSum& sums) {
        if (!is_hashed(array.type()) || !array.has_data()) return;
        const Archetype& archetype = array.archetype();
        if (array.column() || array.sparse()) check_use(storage_, {.type = &array.type()}, &archetype);
        sums.resize(archetype.used_chunks);
        const std::span<const StaleChunks::Mask> stale = stale_.of(array);
        for (std::size_t block = 0, blocks = blocks_for(archetype.size()); block < blocks; ++block) {
            if (stale[block] == 0 && !checks_enabled) continue;
            ValueHasher* const flat = flat_hasher_of(array);
            for (std::size_t i = 0; i < block_chunks && block * block_chunks + i < archetype.used_chunks; ++i) {
                const std::size_t chunk = block * block_chunks + i;
                if ((stale[block] >> i & 1) != 0) {
                    flat ? stale_chunks_.push_back({array, chunk, flat, &sums})
                         : sums.set(chunk, hash_chunk(array, chunk));
                } else if (checks_enabled && sums[chunk] != hash_chunk(array, chunk)) {
                    StaleChunks::fail_unnoticed(array, "the state hash");
                }
            }
        }
    }

    /// Zero for a chunk without a sparse value, so that it plays no part whether the archetype lists that column.
    /// Given the hasher of the `values`, the call changes nothing in this object.
    std::uint64_t hash_chunk(const ChunkedArray& array, std::size_t chunk, ValueHasher* values = nullptr) {
        const SparseColumn* const sparse = array.sparse();
        if (sparse && !has_any_row(array.bits(chunk))) return 0;
        Hasher hasher;
        hasher.add(array.type().schema().name).add(2 * chunk + (sparse && sparse->is_inverse() ? 1 : 0));
        if (array.has_bits()) hasher.add(array.bits(chunk)[0]).add(array.bits(chunk)[1]);
        if (sparse && sparse->is_relation()) {
            const SparseChunk& part = array.sparse_part(chunk);
            each_masked_row(part.present, [&](std::size_t row) {
                add_pairs(hasher, *sparse, array.header(chunk).entities()[row],
                          reinterpret_cast<const PairList*>(part.values)[row]);
            });
            return hasher.value();
        }
        array.each_run(chunk, [&](const std::byte* first, std::size_t count) {
            (values ? *values : hasher_for(array.type(), first)).add(hasher, first, count);
        });
        return hasher.value();
    }

    void add_pairs(Hasher& hasher, const SparseColumn& side, Entity owner, const PairList& list) {
        const TypeInfo& relation = side.component();
        const PairList::Slots slots = list.slots();
        hasher.add(list.size());
        for (std::uint32_t slot = 0; slot < slots.count; ++slot) {
            const Entity other = slots.others[slot];
            if (!other) continue;
            hasher.add(std::uint64_t{other.generation} << 32 | other.index);
            if (!side.is_inverse() && relation.size > 0 && !is_mirrored(relation, owner, other))
                hasher.add(hash_one(relation, slots.values + slot * relation.size));
        }
    }

    const Storage& storage_;
    const Singletons& singletons_;
    std::mutex mutex_;
    /// By the id of the archetype.
    std::unordered_map<std::uint64_t, TableHashes> tables_;
    /// By block of the free list, which had `free_count_` ids at the change version `free_synced_`.
    HashSum free_ids_;
    std::size_t free_count_ = 0;
    Version free_synced_ = 0;
    StaleChunks stale_;
    // The lists of one call: each table that has entities with their number, and the chunks that wait for a thread.
    std::vector<std::pair<std::size_t, TableHashes*>> occupied_;
    std::vector<StaleChunk> stale_chunks_;
    TypeMap<ValueHasher*> hasher_by_type_;
    std::vector<std::unique_ptr<ValueHasher>> hashers_;
};

}  // namespace
}  // namespace detail

std::uint64_t World::state_hash() const { return cache<detail::StateHasher>().hash(); }

}  // namespace shoal
