#include <shoal/ecs/detail/query_state.hpp>

#include <shoal/ecs/detail/query_cursor.hpp>
#include <shoal/jobs/detail/context.hpp>
#include <shoal/jobs/job_system.hpp>

#include <algorithm>
#include <bit>

#include "ecs/queries/query_cache.hpp"
#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/shared_values.hpp"

namespace shoal::detail {
namespace {

/// The batches that a parallel query makes for each thread: enough to balance the load, and few enough that finding a
/// batch's first chunk costs nothing.
constexpr std::size_t batches_per_thread = 32;

bool has_enable_bit(const TypeInfo* type) { return type->kind == ComponentKind::enableable; }

/// Whether some of the archetype's entities may satisfy the term.
bool admits(const Term& term, const Archetype& archetype) {
    const auto present = [&](const TypeInfo* type) { return archetype.has(*type); };
    switch (term.match) {
        case Term::Match::all:
        case Term::Match::present: return std::ranges::all_of(term.types, present);
        case Term::Match::none:
            return std::ranges::all_of(term.types,
                                       [&](const TypeInfo* type) { return !present(type) || has_enable_bit(type); });
        case Term::Match::any:
        case Term::Match::changed: return std::ranges::any_of(term.types, present);
        case Term::Match::optional: break;
    }
    return true;
}

}  // namespace

const QueryState& QueryState::of(const Storage& storage, std::span<const Term> terms) {
    return storage.queries().find_or_make(storage, terms);
}

QueryState::QueryState(const Storage& storage, std::span<const Term> terms)
    : storage_(storage),
      terms_(terms),
      hidden_by_{&type_info<Prefab>, &type_info<Disabled>, &type_info<Destroyed>, &type_info<Parked>} {
    for (const Term& term : terms) {
        const bool fetches = term.fetch != Term::Fetch::nothing;
        const bool watches = term.match == Term::Match::changed;
        if (fetches) fetched_.push_back(&term);
        watches_changes_ = watches_changes_ || watches;
        for (const TypeInfo* type : term.types) {
            if (fetches || watches || (term.respects_enable_bits() && has_enable_bit(type))) {
                uses_.push_back({type, term.fetch == Term::Fetch::write});
            }
            std::erase_if(hidden_by_, [&](const TypeInfo* tag) { return *tag == *type; });
        }
    }
}

bool QueryState::matches(const Archetype& archetype) const {
    return std::ranges::none_of(hidden_by_, [&](const TypeInfo* tag) { return archetype.has(*tag); }) &&
           std::ranges::all_of(terms_, [&](const Term& term) { return admits(term, archetype); });
}

void QueryState::consider(Archetype& archetype) {
    if (!matches(archetype)) return;
    const bool masked = std::ranges::any_of(terms_, [&](const Term& term) {
        return term.any_enableable([&](const TypeInfo* type) { return archetype.has(*type); });
    });
    if (vacant_.empty()) {
        columns_.resize((matches_.size() + 1) * fetched_.size());
        matches_.emplace_back();
        vacant_.push_back(static_cast<std::uint32_t>(matches_.size() - 1));
    }
    const std::uint32_t match = vacant_.back();
    vacant_.pop_back();

    bool joinable = archetype.contiguous && !masked && !watches_changes_;
    const Column** column = columns_.data() + match * fetched_.size();
    for (const Term* term : fetched_) {
        const TypeInfo& type = *term->types.front();
        *column++ = archetype.column_or_null(type);
        joinable = joinable && term->match != Term::Match::present && type.kind != ComponentKind::chunk;
    }
    matches_[match] = {&archetype, masked, joinable};
    any_masked_ = any_masked_ || masked;
    archetype.query_matches.push_back({this, match});
    if (archetype.size() > 0) link(match);
}

void QueryState::link(std::uint32_t match) {
    matches_[match].previous = last_;
    matches_[match].next = none;
    (last_ == none ? first_ : matches_[last_].next) = match;
    last_ = match;
}

void QueryState::unlink(std::uint32_t match) {
    const Match& leaving = matches_[match];
    (leaving.previous == none ? first_ : matches_[leaving.previous].next) = leaving.next;
    (leaving.next == none ? last_ : matches_[leaving.next].previous) = leaving.previous;
}

bool QueryState::watches_changes(const TypeInfo& type) const {
    return std::ranges::any_of(terms_, [&](const Term& term) {
        return term.match == Term::Match::changed &&
               std::ranges::any_of(term.types, [&](const TypeInfo* watched) { return *watched == type; });
    });
}

void QueryState::verify_uses() const {
    for (const DataAccess& use : uses_) {
        verify_use(storage_, use, nullptr);
        if (job_context().loop) each_archetype([&](const Archetype& each) { verify_use(storage_, use, &each); });
    }
}

SharedFilters::SharedFilters() = default;
SharedFilters::SharedFilters(const SharedFilters& other) = default;
SharedFilters& SharedFilters::operator=(const SharedFilters& other) = default;
SharedFilters::~SharedFilters() = default;

void QueryView::want(const TypeInfo& type, const void* value) {
    auto& values = (wanted ? *wanted : wanted.emplace()).values;
    SharedValue* const unused = std::ranges::find(values, SharedValue());
    SHOAL_REQUIRE(unused != std::end(values), caller_name(), " cannot filter by ", type.name, ": a query takes ",
                  SharedFilters::capacity, " where() filters at most");
    *unused = state->storage().shared_values().intern(type, value);
}

bool QueryView::has_wanted(const Archetype& archetype) const {
    return !wanted || std::ranges::all_of(wanted->values, [&](const SharedValue& value) {
        return !value || std::ranges::count(archetype.columns, value, &Column::shared) > 0;
    });
}

std::size_t QueryView::row_count() const {
    std::size_t total = 0;
    each_archetype([&](const Archetype& archetype) { total += archetype.size(); });
    return total;
}

std::size_t QueryView::count(std::size_t enough) const {
    if (enough == SIZE_MAX && takes_whole_archetypes()) return row_count();
    std::size_t total = 0;
    for (QueryCursor cursor(*this, 0, SIZE_MAX, true); total < enough && cursor.next(nullptr);) {
        if (cursor.chunk().mask.empty()) total += cursor.chunk().size();
        for (const std::uint64_t word : cursor.chunk().mask) total += std::popcount(word);
    }
    return total;
}

std::vector<Entity> QueryView::entities() const {
    std::vector<Entity> all;
    for (QueryCursor cursor(*this, 0, SIZE_MAX, true); cursor.next(nullptr);) {
        const Chunk& chunk = cursor.chunk();
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            if (chunk.matches(row)) all.push_back(chunk.entities[row]);
        }
    }
    return all;
}

void QueryView::in_parallel(std::size_t batch, FunctionRef<void(std::size_t, std::size_t)> visit) const {
    JobContext& context = job_context();
    const ScopeGuard leave([&context, outer = std::exchange(context.loop, state)] { context.loop = outer; });
    const std::size_t total = row_count();
    if (total <= batch) return visit(0, total);
    JobSystem& jobs = state->storage().jobs();
    const std::size_t threads = jobs.thread_count();
    const std::size_t batches = threads == 1 ? 1 : threads * batches_per_thread;
    jobs.parallel_for(total, std::max({batch, total / batches, std::size_t{1}}), visit);
}

}  // namespace shoal::detail
