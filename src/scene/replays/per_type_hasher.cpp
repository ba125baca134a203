#include "scene/replays/per_type_hasher.hpp"

#include <shoal/core/hash.hpp>
#include <shoal/core/reflect.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/jobs/job_system.hpp>

#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace shoal::detail {
namespace {

constexpr std::uint32_t float_infinity = 0x7f800000;
constexpr std::size_t chunks_per_batch = 32;

std::uint64_t bits_of(Entity entity) { return std::uint64_t{entity.generation} << 32 | entity.index; }

/// Sums a hash of each row of an archetype, in parallel. `terms_of(chunk)` returns the function that hashes a row of
/// that chunk, given `(row in the chunk, row in the archetype)`. A sum is the same in any order, and so on any thread
/// count.
template <class F>
std::uint64_t sum_rows(JobSystem& jobs, const untyped::ArchetypeView& archetype, const F& terms_of) {
    const auto sum_chunks = [&](std::size_t begin, std::size_t end) {
        std::uint64_t sum = 0;
        for (std::size_t index = begin; index < end; ++index) {
            const untyped::ChunkView chunk = archetype.chunk(index);
            const std::span<const Entity> entities = chunk.entities();
            const std::size_t first = index * untyped::chunk_rows;
            const auto term = terms_of(chunk);
            for (std::size_t row = 0; row < entities.size(); ++row)
                sum += mix_bits(bits_of(entities[row]) * 0x9e3779b97f4a7c15 + term(row, first + row));
        }
        return sum;
    };
    return jobs.parallel_reduce(archetype.chunk_count(), chunks_per_batch, std::uint64_t{0}, sum_chunks, std::plus());
}

}  // namespace

const PerTypeHasher::HashPlan& PerTypeHasher::plan_for(const TypeInfo& type, const void* sample) {
    if (const auto known = plans_.find(&type); known != plans_.end()) return known->second;
    HashPlan plan;
    for (const FlatField& field : flat_fields(type.schema(), sample)) {
        plan.flat = plan.flat && field.schema->kind <= Schema::Kind::real && field.schema->size == 4;
        plan.words.push_back({static_cast<std::uint32_t>(field.offset),
                              field.schema->kind == Schema::Kind::real ? float_infinity : UINT32_MAX,
                              mix_bits(plan.words.size() + 1) | 1});
    }
    return plans_.emplace(&type, std::move(plan)).first->second;
}

inline std::uint64_t PerTypeHasher::hash_one(const HashPlan& plan, const Schema& schema, const std::byte* value) {
    if (!plan.flat) {
        Hasher hasher;
        hash_value(hasher, schema, value);
        return hasher.value();
    }
    std::uint64_t sum = 0;
    for (const HashPlan::Word& word : plan.words) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, value + word.offset, sizeof bits);
        // All NaNs hash alike, since their bits differ between platforms.
        sum += ((bits & INT32_MAX) > word.nan_threshold ? float_infinity + 1 : bits) * word.factor;
    }
    return sum;
}

std::uint64_t PerTypeHasher::sum_column(JobSystem& jobs, const untyped::ArchetypeView& archetype, std::size_t column) {
    const TypeInfo& type = archetype.type(column);
    const Schema& schema = type.schema();
    const auto* const shared = static_cast<const std::byte*>(archetype.shared_value(column).get());
    const HashPlan& plan = plan_for(type, archetype.chunk(0).column(column).at(0));
    const std::uint64_t of_shared = shared ? hash_one(plan, schema, shared) : 0;
    const bool has_bits = type.kind == ComponentKind::enableable;
    return sum_rows(jobs, archetype, [&](const untyped::ChunkView& chunk) {
        return [&, values = chunk.column(column)](std::size_t row, std::size_t /*position*/) {
            if (shared) return of_shared;
            const std::uint64_t hash = hash_one(plan, schema, static_cast<const std::byte*>(values.at(row)));
            return has_bits && !chunk.enabled(column, row) ? ~hash : hash;
        };
    });
}

PerTypeHasher::Hashes PerTypeHasher::hash_world(const World& world) {
    const auto is_hashed = [](const TypeInfo& type) { return type.schema && !type.transient; };
    Hashes hashes;
    const auto add = [&](std::string_view name, std::uint64_t sum) {
        auto entry = hashes.find(name);
        if (entry == hashes.end()) entry = hashes.emplace(name, 0).first;
        entry->second += static_cast<std::uint32_t>(sum);
    };

    Hasher order;
    order.add(untyped::index_count(world));
    for (const Entity id : serialization::unused_ids(world)) {
        if (id) order.add(bits_of(id));
    }
    for (const untyped::ArchetypeView& archetype : untyped::archetypes(world)) {
        order.add(sum_rows(world.jobs(), archetype, [](const untyped::ChunkView& /*chunk*/) {
            return [](std::size_t /*row*/, std::size_t position) { return position; };
        }));
        for (std::size_t column = 0; column < archetype.column_count(); ++column) {
            const TypeInfo& type = archetype.type(column);
            if (is_hashed(type)) add(short_name(type), sum_column(world.jobs(), archetype, column));
        }
    }
    add("the entities", order.value());

    for (const TypeInfo* type : untyped::sparse_types(world)) {
        if (!is_hashed(*type)) continue;
        std::optional<Hasher> entries;  // A type without values has no hash, as if the world had never had any.
        const HashPlan* plan = nullptr;
        untyped::each_entry(world, *type, [&](const untyped::Entry& entry) {
            if (!plan) plan = &plan_for(*type, entry.value);
            (entries ? *entries : entries.emplace())
                .add(bits_of(entry.entity))
                .add(bits_of(entry.target))
                .add(hash_one(*plan, type->schema(), static_cast<const std::byte*>(entry.value)));
        });
        if (entries) add(short_name(*type), entries->value());
    }

    for (const auto [type, value] : untyped::singletons(world)) {
        if (!is_hashed(*type)) continue;
        Hasher hasher;
        hash_value(hasher, type->schema(), value);
        add(concat({"the singleton ", short_name(*type)}), hasher.value());
    }
    return hashes;
}

}  // namespace shoal::detail
