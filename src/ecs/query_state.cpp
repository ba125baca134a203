#include <shoal/ecs/detail/query_state.hpp>

#include <shoal/jobs/detail/context.hpp>
#include <shoal/jobs/job_system.hpp>

#include <algorithm>

#include "ecs/query_cache.hpp"

namespace shoal::detail {
namespace {

/// Enough for threads to even out their loads, and few enough that finding a batch's first chunk costs nothing.
constexpr std::size_t batches_per_thread = 32;

bool satisfies(const Archetype& archetype, const Term& term) {
    const auto present = [&](const TypeInfo* type) { return archetype.has(*type); };
    switch (term.match) {
        case Term::Match::all: return std::ranges::all_of(term.types, present);
        case Term::Match::none: return std::ranges::none_of(term.types, present);
        case Term::Match::any: return std::ranges::any_of(term.types, present);
        case Term::Match::optional: break;
    }
    return true;
}

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

}  // namespace

const QueryState& QueryState::of(const Storage& storage, std::span<const Term> terms) {
    return storage.queries().find_or_make(storage, terms);
}

QueryState::QueryState(const Storage& storage, std::span<const Term> terms) : storage_(storage), terms_(terms) {
    for (const Term& term : terms) {
        if (term.fetch != Term::Fetch::nothing) uses_.push_back({term.types.front(), term.fetch == Term::Fetch::write});
        for (const TypeInfo* type : term.types) sees_prefabs_ = sees_prefabs_ || *type == type_info<Prefab>;
    }
}

bool QueryState::matches(const Archetype& archetype) const {
    return (sees_prefabs_ || !archetype.has(type_info<Prefab>)) &&
           std::ranges::all_of(terms_, [&](const Term& term) { return satisfies(archetype, term); });
}

void QueryState::consider(const Archetype& archetype) {
    if (!matches(archetype)) return;
    matches_.push_back(&archetype);
    for (const Use& use : uses_) strips_.push_back(archetype.strips.find(*use.type));
}

std::size_t QueryState::count() const {
    std::size_t total = 0;
    for (const Archetype* archetype : matches_) total += archetype->size();
    return total;
}

bool QueryState::empty() const {
    return std::ranges::all_of(matches_, [](const Archetype* archetype) { return archetype->used_chunks == 0; });
}

void QueryState::verify_uses() const {
    for (const Use& use : uses_) {
        verify_use(storage_, use, nullptr);
        if (!job_context().loop) continue;
        for (const Archetype* archetype : matches_) {
            if (archetype->size() > 0) verify_use(storage_, use, archetype);
        }
    }
}

void QueryState::in_parallel(std::size_t batch, FunctionRef<void(std::size_t, std::size_t)> visit) const {
    const auto inside = enter_context({job_context().system, this});
    JobSystem& jobs = storage_.jobs();
    const std::size_t total = count();
    const std::size_t threads = jobs.thread_count();
    const std::size_t batches = threads == 1 ? 1 : threads * batches_per_thread;
    jobs.parallel_for(total, std::max({batch, total / batches, std::size_t{1}}), visit);
}

Cursor::Cursor(const QueryState& query, std::size_t begin, std::size_t end, bool join)
    : query_(query), end_(end), join_(join) {
    for (; position_ < begin && match_ < query.matches_.size(); ++match_) {
        const Archetype& archetype = *query.matches_[match_];
        chunk_ = divide_up(begin - position_, archetype.capacity);
        if (chunk_ < archetype.used_chunks) {
            position_ += chunk_ * archetype.capacity;
            return;
        }
        position_ += archetype.size();
        chunk_ = 0;
    }
}

bool Cursor::next(void** arrays) {
    const std::span<const Archetype* const> matches = query_.matches_;
    for (; match_ < matches.size() && chunk_ == matches[match_]->used_chunks; ++match_) chunk_ = 0;
    if (match_ == matches.size() || position_ >= end_) return false;

    const Archetype& archetype = *matches[match_];
    const ChunkSlot& slot = query_.storage_.chunk(archetype.chunks[chunk_]);
    std::size_t chunks = 1;
    if (join_ && archetype.seamless) {
        chunks = std::min<std::size_t>(slot.slab_chunks - slot.index_in_slab, archetype.used_chunks - chunk_);
        if (end_ - position_ < chunks * archetype.capacity) chunks = divide_up(end_ - position_, archetype.capacity);
    }
    chunk_ += chunks;
    entities_ = {slot.entities(), (chunks - 1) * archetype.capacity + archetype.rows_in(chunk_ - 1)};
    position_ += entities_.size();

    const std::size_t fetched = query_.uses_.size();
    for (std::size_t i = 0; i < fetched; ++i) {
        const Strip* strip = query_.strips_[match_ * fetched + i];
        arrays[i] = strip ? slot.array(*strip) : nullptr;
    }
    return true;
}

}  // namespace shoal::detail
