// What one Query handle adds to the cached query: its run-time filters, counting, and the split into parallel batches.

#include <shoal/ecs/detail/pair_list.hpp>
#include <shoal/ecs/detail/query_cursor.hpp>
#include <shoal/jobs/detail/context.hpp>
#include <shoal/jobs/job_system.hpp>

#include <algorithm>
#include <bit>

#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/shared_values.hpp"

namespace shoal::detail {
namespace {

/// The batches that a parallel query makes for each thread: enough to balance the load, and few enough that finding a
/// batch's first chunk costs nothing.
constexpr std::size_t batches_per_thread = 32;

bool has_values(const Archetype& archetype, const QueryFilters& filters) {
    return std::ranges::all_of(filters.values, [&](const SharedValue& value) {
        return !value || std::ranges::find(archetype.columns, value, &Column::shared) != archetype.columns.end();
    });
}

/// An archetype's entry among the matches of a query, or `QueryState::none`.
std::uint32_t match_of(const Archetype& archetype, const QueryState* query) {
    const auto found = std::ranges::find(archetype.query_matches, query, &QueryMatchRef::query);
    return found == archetype.query_matches.end() ? QueryState::none : found->match;
}

/// The rows of the entities that pass one filter, sorted by the ids of their chunks.
std::vector<SelectedChunk> rows_of(const Storage& storage, const QueryFilters::ByTarget& filter) {
    std::vector<SelectedChunk> chunks;
    const auto add = [&](Entity source) {
        const EntityLocation location = storage.locate(source);
        if (chunks.empty() || chunks.back().id != location.chunk()) chunks.push_back({0, 0, location.chunk(), {}});
        flip_row(chunks.back().rows, location.row());
    };
    const SparseColumn* const column = storage.sparse_column(*filter.relation);
    if (!column) return chunks;
    if (filter.transitive) {
        std::ranges::for_each(reachable_from(storage, column->opposite, filter.target), add);
    } else if (const PairList* const list = pairs_in(column->opposite, storage.locate(filter.target))) {
        for (const Entity source : std::span(list->slots().others, list->slots().count)) {
            if (source) add(source);
        }
    }

    std::ranges::sort(chunks, {}, &SelectedChunk::id);
    std::size_t kept = 0;
    for (const SelectedChunk& chunk : chunks) {
        if (kept == 0 || chunks[kept - 1].id != chunk.id) chunks[kept++] = chunk;
        for (std::size_t word = 0; word < chunk.rows.size(); ++word) chunks[kept - 1].rows[word] |= chunk.rows[word];
    }
    chunks.resize(kept);

    Version admitted = 0;
    for (std::size_t i = 0; filter.transitive && i < kept; ++i)
        admitted = std::max({admitted, column->chunk(chunks[i].id).rearranged, storage.chunk(chunks[i].id).rearranged});
    for (SelectedChunk& chunk : chunks) chunk.admitted = admitted;
    return chunks;
}

}  // namespace

QueryFilters::QueryFilters() = default;
QueryFilters::QueryFilters(const QueryFilters& other) = default;
QueryFilters& QueryFilters::operator=(const QueryFilters& other) = default;
QueryFilters::~QueryFilters() = default;

void QueryView::want(const TypeInfo& type, const void* value) {
    auto& values = (filters ? *filters : filters.emplace()).values;
    SharedValue* const unused = std::ranges::find(values, SharedValue());
    SHOAL_REQUIRE(unused != std::end(values), caller_name(), " cannot filter by ", type.name, ": a query takes ",
                  QueryFilters::capacity, " where() filters at most");
    *unused = state->storage().shared_values().intern(type, value);
}

void QueryView::want(const QueryFilters::ByTarget& filter) {
    auto& all = (filters ? *filters : filters.emplace()).by_target;
    QueryFilters::ByTarget* const unused = std::ranges::find(all, nullptr, &QueryFilters::ByTarget::relation);
    SHOAL_REQUIRE(unused != std::end(all), caller_name(), " cannot filter by ", filter.relation->name,
                  ": a query takes ", QueryFilters::capacity, " filters by target at most");
    SHOAL_REQUIRE(!filter.target.is_placeholder(), caller_name(), " cannot filter by a placeholder");
    *unused = filter;
}

/// The query's matches and the archetypes of each shared value are listed in the same order, so the shortest of those
/// lists is walked. One `where` for each of N values therefore takes linear time.
std::uint32_t QueryView::seek(const QueryFilters& wanted, std::uint32_t previous) const {
    const ArchetypeGraph& graph = state->storage().archetypes();
    const void* rarest = nullptr;
    std::size_t fewest = state->linked_count_;
    for (const SharedValue& value : wanted.values) {
        const std::size_t count = value ? graph.occupied_with(value.get()) : fewest;
        if (count < fewest) rarest = value.get();
        fewest = std::min(fewest, count);
    }

    const std::vector<QueryState::Match>& matches = state->matches_;
    if (!rarest) {
        std::uint32_t match = previous == QueryState::none ? state->first_ : matches[previous].next;
        while (match != QueryState::none && !has_values(*matches[match].archetype, wanted)) match = matches[match].next;
        return match;
    }
    const Archetype* archetype = previous == QueryState::none ? nullptr : matches[previous].archetype;
    while ((archetype = graph.next_with(rarest, archetype)) != nullptr) {
        const std::uint32_t match = match_of(*archetype, state);
        if (match != QueryState::none && has_values(*archetype, wanted)) return match;
    }
    return QueryState::none;
}

std::vector<SelectedChunk> QueryView::select(const QueryFilters& wanted) const {
    const Storage& storage = state->storage();
    std::vector<SelectedChunk> chunks = rows_of(storage, wanted.by_target[0]);
    for (const QueryFilters::ByTarget& filter : std::span(wanted.by_target).subspan(1)) {
        if (!filter.relation) break;
        const std::vector<SelectedChunk> others = rows_of(storage, filter);
        for (SelectedChunk& chunk : chunks) {
            const auto other = std::ranges::lower_bound(others, chunk.id, {}, &SelectedChunk::id);
            const RowMask rows = other != others.end() && other->id == chunk.id ? other->rows : RowMask{};
            for (std::size_t word = 0; word < rows.size(); ++word) chunk.rows[word] &= rows[word];
            chunk.admitted = std::max(chunk.admitted, others.empty() ? 0 : others.front().admitted);
        }
    }

    // The chunks are put in the order of their archetypes, and merged with the query's own list of those.
    const auto order = [&](const SelectedChunk& chunk) {
        const ChunkHeader& header = storage.chunk(chunk.id);
        return std::pair(header.archetype->occupied_since, header.index);
    };
    std::ranges::sort(chunks, {}, order);
    std::size_t kept = 0;
    std::size_t position = 0;
    std::uint32_t match = first_match();
    for (const SelectedChunk& chunk : chunks) {
        const auto [since_when, index] = order(chunk);
        for (; match != QueryState::none && state->matches_[match].archetype->occupied_since < since_when;
             match = next_match(match))
            position += state->matches_[match].archetype->size();
        if (match != QueryState::none && state->matches_[match].archetype->occupied_since == since_when)
            chunks[kept++] = {position + std::size_t{index} * chunk_rows, match, chunk.id, chunk.rows, chunk.admitted};
    }
    chunks.resize(kept);
    return chunks;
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
        if (chunk.mask.empty()) all.insert(all.end(), chunk.entities.begin(), chunk.entities.end());
        each_masked_row(chunk.mask, [&](std::size_t row) { all.push_back(chunk.entities[row]); });
    }
    return all;
}

void QueryView::in_parallel(std::size_t batch,
                            FunctionRef<void(const QueryView&, std::size_t, std::size_t)> visit) const {
    if (const QueryFilters* const wanted = target_filters(); wanted && !wanted->selection) {
        const std::vector<SelectedChunk> selection = select(*wanted);
        QueryView shared{state, since};
        shared.filters.emplace(*wanted).selection = &selection;
        return shared.in_parallel(batch, visit);
    }
    JobContext& context = job_context();
    const ScopeGuard leave([&context, outer = std::exchange(context.loop, state)] { context.loop = outer; });
    const std::size_t total = row_count();
    if (total <= batch) return visit(*this, 0, total);
    JobSystem& jobs = state->storage().jobs();
    const std::size_t threads = jobs.thread_count();
    const std::size_t batches = threads == 1 ? 1 : threads * batches_per_thread;
    jobs.parallel_for(total, std::max({batch, total / batches, std::size_t{1}}),
                      [&](std::size_t begin, std::size_t end) { visit(*this, begin, end); });
}

}  // namespace shoal::detail
