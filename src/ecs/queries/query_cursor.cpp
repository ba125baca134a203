#include <shoal/ecs/detail/query_cursor.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

constexpr RowMask every_row{UINT64_MAX, UINT64_MAX};

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

std::uint64_t load(std::uint64_t& word) { return std::atomic_ref(word).load(std::memory_order_relaxed); }

RowMask first_rows(std::size_t count) {
    const auto low_bits = [](std::size_t bits) {
        return bits >= word_bits ? UINT64_MAX : (std::uint64_t{1} << bits) - 1;
    };
    return {low_bits(count), low_bits(count - std::min(count, word_bits))};
}

const SparseChunk* sparse_part(const Storage& storage, const ChunkHeader& header, const TypeInfo& type) {
    const SparseColumn* const column = storage.sparse_column(type);
    return column ? &column->chunk(header.id()) : nullptr;
}

/// The rows of a chunk that have one of a term's components, as that term counts it.
RowMask rows_having(const Storage& storage, const ChunkHeader& header, const Term& term, const TypeInfo& type) {
    if (is_stored_sparsely(type.kind)) {
        const SparseChunk* const part = sparse_part(storage, header, type);
        return part ? part->present : RowMask{};
    }
    const ColumnLayout* layout = header.archetype->layouts.find(type);
    if (!layout || !term.masks_by(type)) return layout ? every_row : RowMask{};
    return {load(header.bits(*layout)[0]), load(header.bits(*layout)[1])};
}

}  // namespace

QueryCursor::QueryCursor(const QueryView& view, std::size_t begin, std::size_t end, bool join)
    : view_(view), query_(*view.state), end_(end), join_(join) {
    if (query_.required_sparse_) {
        required_ = storage().sparse_column(*query_.required_sparse_);
        if (!required_) return;
    }
    if (const QueryFilters* const filters = view.target_filters()) {
        selected_ = filters->selection ? * filters->selection : own_selection_ = view.select(*filters);
        selected_ = {std::ranges::lower_bound(selected_, begin, {}, &SelectedChunk::first),
                     std::ranges::lower_bound(selected_, end, {}, &SelectedChunk::first)};
        return;
    }
    for (match_ = view.first_match(); position_ < begin && match_ != QueryState::none;
         match_ = view.next_match(match_)) {
        const Archetype& archetype = *query_.matches_[match_].archetype;
        next_chunk_ = divide_up(begin - position_, chunk_rows);
        if (next_chunk_ < archetype.used_chunks) {
            position_ += next_chunk_ * chunk_rows;
            return;
        }
        position_ += archetype.size();
        next_chunk_ = 0;
    }
}

QueryCursor::~QueryCursor() = default;

bool QueryCursor::advance(void** arrays) {
    if (!selected_.empty()) [[unlikely]] {
        return next_selected(arrays);
    }
    while (match_ != QueryState::none && position_ < end_) {
        const QueryState::Match& match = query_.matches_[match_];
        const Archetype& archetype = *match.archetype;
        if (next_chunk_ == archetype.used_chunks) {
            match_ = view_.next_match(match_);
            next_chunk_ = 0;
            continue;
        }

        const bool is_tail = next_chunk_ + 1 == archetype.used_chunks;  // Spares a small archetype one cache miss.
        const std::uint32_t id = is_tail ? archetype.tail : archetype.chunks[next_chunk_];
        if (required_ && !required_->chunk(id).values) {
            position_ += archetype.rows_in(next_chunk_++);
            continue;
        }
        const ChunkHeader& header = storage().chunk(id);
        std::size_t chunks = 1;
        if (join_ && match.joinable) {
            chunks =
                std::min<std::size_t>(header.slab_chunks - header.index_in_slab, archetype.used_chunks - next_chunk_);
            if (end_ - position_ < chunks * chunk_rows) chunks = divide_up(end_ - position_, chunk_rows);
        }
        next_chunk_ += chunks;
        const std::size_t rows = (chunks - 1) * chunk_rows + archetype.rows_in(next_chunk_ - 1);
        chunk_ = {{header.entities(), rows}, std::exchange(position_, position_ + rows)};

        if ((query_.watches_changes_ && !has_changed(header)) || (match.masked && !make_mask(header, every_row)))
            continue;
        if (arrays) fetch(header, chunks, arrays);
        if (next_chunk_ == archetype.used_chunks) {  // After the last match, `next` then needs no call.
            match_ = view_.next_match(match_);
            next_chunk_ = 0;
        }
        return true;
    }
    return false;
}

bool QueryCursor::next_selected(void** arrays) {
    while (!selected_.empty()) {
        const SelectedChunk& selected = selected_.front();
        selected_ = selected_.subspan(1);
        const ChunkHeader& header = storage().chunk(selected.id);
        chunk_ = {{header.entities(), header.archetype->rows_in(header.index)}, selected.first};
        const bool is_unchanged = query_.watches_changes_ && selected.admitted <= view_.since && !has_changed(header);
        if (is_unchanged || !make_mask(header, selected.rows)) continue;
        match_ = selected.match;
        if (arrays) fetch(header, 1, arrays);
        match_ = QueryState::none;
        return true;
    }
    return false;
}

bool QueryCursor::has_changed(const ChunkHeader& header) const {
    if (header.rearranged > view_.since) return true;
    bool satisfied = true;
    for (const Term& term : query_.terms_) {
        const bool watches = term.match == Term::Match::changed;
        bool written = false;
        for (const TypeInfo* type : term.types) {
            // A change of a mask counts too, since it can bring an entity into the query whose earlier changes were
            // not shown. So does an optional sparse value that comes or goes, as a plain one would have moved the
            // entity.
            const bool masks = term.masks_by(*type);
            const bool is_sparse = is_stored_sparsely(type->kind) && term.match != Term::Match::of_target;
            if (!masks && !watches && !is_sparse) continue;
            if (is_sparse) {
                const SparseChunk* const part = sparse_part(storage(), header, *type);
                if (part && part->rearranged > view_.since) return true;
                written |= part && watches && load(part->written) > view_.since;
            } else if (const ColumnLayout* layout = header.archetype->layouts.find(*type);
                       layout && load(header.written(*layout)) > view_.since) {
                if (masks) return true;
                written = true;
            }
        }
        satisfied &= written || !watches;
    }
    return satisfied;
}

/// Computes which of the `allowed` rows match, and returns whether any does.
bool QueryCursor::make_mask(const ChunkHeader& header, const RowMask& allowed) {
    const RowMask used = first_rows(chunk_.size());
    mask_ = {used[0] & allowed[0], used[1] & allowed[1]};
    for (const Term& term : query_.terms_) {
        if (std::ranges::none_of(term.types, [&](const TypeInfo* type) { return term.masks_by(*type); })) continue;
        const bool all = term.match == Term::Match::all;
        RowMask combined = all ? every_row : RowMask{};
        for (const TypeInfo* type : term.types) {
            const RowMask present = rows_having(storage(), header, term, *type);
            for (std::size_t i = 0; i < present.size(); ++i)
                combined[i] = all ? combined[i] & present[i] : combined[i] | present[i];
        }
        for (std::size_t i = 0; i < mask_.size(); ++i)
            mask_[i] &= term.match == Term::Match::none ? ~combined[i] : combined[i];
    }
    if (!join_ || mask_ != used) chunk_.mask = std::span(mask_).first(words_for(chunk_.size()));
    return has_any_row(mask_);
}

inline void QueryCursor::fetch(const ChunkHeader& header, std::size_t chunks, void** arrays) {
    const Column* const* columns = query_.columns_.data() + match_ * query_.fetched_.size();
    for (const Term* term : query_.fetched_) {
        const Column* column = *columns++;
        const bool writes = term->fetch == Term::Fetch::write;
        if (term->match == Term::Match::of_target) {
            *arrays++ = this;
        } else if (!column) {
            const TypeInfo& type = *term->types.front();
            const SparseChunk* part = is_stored_sparsely(type.kind) ? sparse_part(storage(), header, type) : nullptr;
            if (part && !part->values) part = nullptr;
            if (part && writes) storage().touch(part->written);
            *arrays++ = const_cast<SparseChunk*>(part);
        } else if (column->shared) {
            *arrays++ = const_cast<void*>(column->shared.get());
        } else {
            *arrays++ = term->match == Term::Match::present ? static_cast<void*>(header.bits(column->layout))
                                                            : header.array(column->layout.values);
            if (!writes) continue;
            Version* const written = &header.written(column->layout);
            const Version now = storage().now();
            for (std::size_t i = 0; i < chunks; ++i) std::atomic_ref(written[i]).store(now, std::memory_order_relaxed);
        }
    }
}

}  // namespace shoal::detail
