#include <shoal/ecs/detail/query_cursor.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

std::uint64_t load(std::uint64_t& word) { return std::atomic_ref(word).load(std::memory_order_relaxed); }

/// Sets a bit in `out` for each row that has the component. An enableable component counts only where it is switched
/// on.
void load_presence(const ChunkHeader& header, const TypeInfo& type, std::span<std::uint64_t> out) {
    const ColumnLayout* layout = header.archetype->layouts.find(type);
    if (!layout || type.kind != ComponentKind::enableable) return void(std::ranges::fill(out, layout ? UINT64_MAX : 0));
    std::uint64_t* bits = header.bits(*layout);
    for (std::uint64_t& word : out) word = load(*bits++);
}

}  // namespace

QueryCursor::QueryCursor(const QueryView& view, std::size_t begin, std::size_t end, bool join)
    : view_(view), query_(*view.state), match_(query_.first_), end_(end), join_(join) {
    for (; position_ < begin && match_ != QueryState::none; match_ = query_.matches_[match_].next) {
        const Archetype& archetype = *query_.matches_[match_].archetype;
        if (!view.admits(archetype)) continue;
        next_chunk_ = divide_up(begin - position_, archetype.capacity);
        if (next_chunk_ < archetype.used_chunks) {
            position_ += next_chunk_ * archetype.capacity;
            return;
        }
        position_ += archetype.size();
        next_chunk_ = 0;
    }
}

bool QueryCursor::next(void** arrays) {
    while (match_ != QueryState::none && position_ < end_) {
        const QueryState::Match& match = query_.matches_[match_];
        const Archetype& archetype = *match.archetype;
        if (next_chunk_ == archetype.used_chunks || (next_chunk_ == 0 && !view_.admits(archetype))) {
            match_ = match.next;
            next_chunk_ = 0;
            continue;
        }

        const bool is_tail = next_chunk_ + 1 == archetype.used_chunks;  // Spares a small archetype one cache miss.
        const ChunkHeader& header = query_.storage_.chunk(is_tail ? archetype.tail : archetype.chunks[next_chunk_]);
        std::size_t chunks = 1;
        if (join_ && match.joinable) {
            chunks =
                std::min<std::size_t>(header.slab_chunks - header.index_in_slab, archetype.used_chunks - next_chunk_);
            if (end_ - position_ < chunks * archetype.capacity)
                chunks = divide_up(end_ - position_, archetype.capacity);
        }
        next_chunk_ += chunks;
        const std::size_t rows = (chunks - 1) * archetype.capacity + archetype.rows_in(next_chunk_ - 1);
        chunk_ = {{header.entities(), rows}, std::exchange(position_, position_ + rows)};

        if ((query_.watches_changes_ && !has_changed(header)) || (match.masked && !make_mask(header))) continue;
        if (arrays) fetch(header, chunks, arrays);
        return true;
    }
    return false;
}

bool QueryCursor::has_changed(const ChunkHeader& header) const {
    const auto written = [&](const TypeInfo* type) {
        const ColumnLayout* layout = header.archetype->layouts.find(*type);
        return layout && load(header.written(*layout)) > view_.since;
    };
    const auto satisfied = [&](const Term& term) {
        return term.match != Term::Match::changed || std::ranges::any_of(term.types, written);
    };
    // Flipping an enable bit counts as a change, since it can bring an entity into the query whose earlier changes were
    // not shown.
    const auto switched = [&](const Term& term) { return term.any_enableable(written); };
    return header.rearranged > view_.since || std::ranges::all_of(query_.terms_, satisfied) ||
           std::ranges::any_of(query_.terms_, switched);
}

/// Computes the chunk's enable mask, and returns whether any row matches.
bool QueryCursor::make_mask(const ChunkHeader& header) {
    const std::size_t words = words_for(chunk_.size());
    const std::span mask(mask_, words);
    std::ranges::fill(mask, UINT64_MAX);
    mask.back() >>= words * word_bits - chunk_.size();

    for (const Term& term : query_.terms_) {
        if (!term.respects_enable_bits()) continue;
        const bool all = term.match == Term::Match::all;
        std::uint64_t combined[words_for(max_chunk_rows)];
        std::fill_n(combined, words, all ? UINT64_MAX : 0);
        for (const TypeInfo* type : term.types) {
            std::uint64_t present[words_for(max_chunk_rows)];
            load_presence(header, *type, {present, words});
            for (std::size_t i = 0; i < words; ++i)
                combined[i] = all ? combined[i] & present[i] : combined[i] | present[i];
        }
        for (std::size_t i = 0; i < words; ++i) mask[i] &= term.match == Term::Match::none ? ~combined[i] : combined[i];
    }
    chunk_.mask = mask;
    return std::ranges::any_of(mask, [](std::uint64_t word) { return word != 0; });
}

inline void QueryCursor::fetch(const ChunkHeader& header, std::size_t chunks, void** arrays) const {
    const Column* const* columns = query_.columns_.data() + match_ * query_.fetched_.size();
    for (const Term* term : query_.fetched_) {
        const Column* column = *columns++;
        if (!column || column->shared) {
            *arrays++ = column ? const_cast<void*>(column->shared.get()) : nullptr;
            continue;
        }
        *arrays++ = term->match == Term::Match::present ? static_cast<void*>(header.bits(column->layout))
                                                        : header.array(column->layout.values);
        if (term->fetch != Term::Fetch::write) continue;
        Version* const written = &header.written(column->layout);
        const std::size_t stride = header.archetype->column_count;
        const Version now = query_.storage_.now();
        for (std::size_t i = 0; i < chunks; ++i)
            std::atomic_ref(written[i * stride]).store(now, std::memory_order_relaxed);
    }
}

}  // namespace shoal::detail
