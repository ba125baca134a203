#include "scene/digests.hpp"

#include <shoal/jobs/job_system.hpp>

#include <cstring>
#include <functional>

#include "core/catalog.hpp"
#include "ecs/archetypes.hpp"

namespace shoal::detail {
namespace {

constexpr std::uint32_t float_infinity = 0x7f800000;
constexpr std::size_t chunks_a_batch = 32;

std::uint64_t bits_of(Entity entity) { return std::uint64_t{entity.generation} << 32 | entity.index; }

/// Adds up `term(chunk, row, position in the archetype)`. A sum is the same in any order, and so on any thread count.
template <class F>
std::uint64_t sum_rows(const Storage& storage, const Archetype& archetype, const F& term) {
    const auto sum_chunks = [&](std::size_t begin, std::size_t end) {
        std::uint64_t sum = 0;
        for (std::size_t index = begin; index < end; ++index) {
            const ChunkSlot slot = storage.chunk(archetype.chunks[index]);
            const Entity* const entities = slot.entities();
            for (std::uint32_t row = 0, rows = archetype.rows_in(index); row < rows; ++row) {
                sum += mix_bits(bits_of(entities[row]) * 0x9e3779b97f4a7c15 +
                                term(slot, row, index * archetype.capacity + row));
            }
        }
        return sum;
    };
    return storage.jobs().parallel_reduce(archetype.used_chunks, chunks_a_batch, std::uint64_t{0}, sum_chunks,
                                          std::plus());
}

}  // namespace

const Digester::Recipe& Digester::recipe_for(const TypeInfo& type, const void* sample) {
    if (const Recipe* known = recipes_.find(type)) return *known;
    Recipe recipe;
    add_words(recipe, type.schema(), sample, sample);
    return recipes_.insert(type, std::move(recipe));
}

void Digester::add_words(Recipe& recipe, const Schema& schema, const void* value, const void* whole) {
    const auto* const bytes = static_cast<const std::byte*>(value);
    if (schema.kind == Schema::Kind::record) {
        for (const Field& field : schema.fields) add_words(recipe, field.schema(), field.in(value), whole);
    } else if (schema.kind == Schema::Kind::list && schema.length > 0) {
        for (std::size_t i = 0; i < schema.length; ++i)
            add_words(recipe, schema.element(), bytes + i * schema.element().size, whole);
    } else if (schema.kind <= Schema::Kind::real && schema.size == 4) {
        recipe.words.push_back({static_cast<std::uint32_t>(bytes - static_cast<const std::byte*>(whole)),
                                schema.kind == Schema::Kind::real ? float_infinity : UINT32_MAX,
                                mix_bits(recipe.words.size() + 1) | 1});
    } else {
        recipe.flat = false;
    }
}

inline std::uint64_t Digester::hash_one(const Recipe& recipe, const Schema& schema, const std::byte* value) {
    if (!recipe.flat) {
        Hasher hasher;
        hash_value(hasher, schema, value);
        return hasher.value();
    }
    std::uint64_t sum = 0;
    for (const Recipe::Word& word : recipe.words) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, value + word.offset, sizeof bits);
        sum +=
            ((bits & INT32_MAX) > word.largest_number ? float_infinity + 1 : bits) * word.factor;  // All NaNs are one.
    }
    return sum;
}

std::uint64_t Digester::sum_column(const Storage& storage, const Archetype& archetype, const Column& column) {
    const Schema& schema = column.type->schema();
    const auto* const shared = static_cast<const std::byte*>(column.shared.get());
    const Recipe& recipe =
        recipe_for(*column.type, shared ? shared : storage.chunk(archetype.chunks.front()).value(column, 0));
    const std::uint64_t of_shared = shared ? hash_one(recipe, schema, shared) : 0;
    const bool has_bits = column.type->kind == ComponentKind::enableable;
    return sum_rows(storage, archetype, [&](const ChunkSlot& slot, std::uint32_t row, std::size_t /*position*/) {
        if (shared) return of_shared;
        const std::uint64_t hash = hash_one(recipe, schema, slot.value(column, row));
        return has_bits && !Bit(slot.bits(column.site), row).get() ? ~hash : hash;
    });
}

Digester::Digests Digester::digest(const World& world) {
    const Storage& storage = Inside::storage(world);
    const auto counts = [](const TypeInfo& type) { return type.schema && !type.transient; };
    Digests digests;
    const auto add = [&](std::string_view name, std::uint64_t sum) {
        auto entry = digests.find(name);
        if (entry == digests.end()) entry = digests.emplace(name, 0).first;
        entry->second += static_cast<std::uint32_t>(sum);
    };

    Hasher order;
    order.add(storage.entities().records().size());
    for (const std::uint32_t index : storage.entities().free_indices())
        order.add(bits_of({index, storage.entities().records()[index].generation}));
    for (const Archetype* archetype : storage.archetypes().in_order()) {
        order.add(sum_rows(storage, *archetype,
                           [](const ChunkSlot&, std::uint32_t, std::size_t position) { return position; }));
        for (const Column& column : archetype->columns) {
            if (counts(*column.type)) add(short_name(*column.type), sum_column(storage, *archetype, column));
        }
    }
    add("the entities", order.value());

    for (const auto [type, value] : Inside::singletons(world).entries()) {
        if (!counts(*type)) continue;
        Hasher hasher;
        hash_value(hasher, type->schema(), value);
        add(concat({"the singleton ", short_name(*type)}), hasher.value());
    }
    return digests;
}

}  // namespace shoal::detail
