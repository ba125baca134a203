#pragma once

#include <shoal/ecs/detail/entity_table.hpp>

#include <new>

namespace shoal::detail {

/// The part of a sparse column that lies beside one chunk.
struct SparseChunk {
    /// The rows that have a value.
    RowMask present{};
    /// A page with room for a value in every row. Null while no row has one.
    std::byte* values = nullptr;
    /// The change version at which a row last gained or lost a value, or a pair.
    Version rearranged = 0;
    /// The change version at which the values were last handed out for writing. Jobs may share it, so use it through
    /// std::atomic_ref.
    mutable Version written = 0;
};

/// The values of one sparse component in a world, or the pairs of one relation as seen from one side.
///
/// The values are addressed by chunk and row, as those of an archetype's column are, and move with their rows. So a
/// query meets them in its ordinary order, and no second order exists that a save would have to hold.
class SparseColumn {
public:
    /// `cell` is the type of what a row holds: the component itself, or a PairList for a relation.
    SparseColumn(const TypeInfo& component, const TypeInfo& cell, bool inverse)
        : component_(component), cell_(cell), is_inverse_(inverse) {}
    SparseColumn(const SparseColumn&) = delete;
    SparseColumn& operator=(const SparseColumn&) = delete;

    const TypeInfo& component() const { return component_; }
    const TypeInfo& cell() const { return cell_; }
    /// Whether a row lists the sources of a target. In a relation's main column, it lists the targets of a source.
    bool is_inverse() const { return is_inverse_; }
    bool is_relation() const { return component_.kind == ComponentKind::relation; }

    SparseChunk& chunk(std::uint32_t id) { return chunks_[id]; }
    const SparseChunk& chunk(std::uint32_t id) const { return chunks_[id]; }

    /// The value at a location, or null. `stride` is the size of a cell, which typed callers know as a constant.
    [[gnu::always_inline]] std::byte* find(EntityLocation location, std::size_t stride) const {
        const SparseChunk& part = chunks_[location.chunk()];
        return has_row(part.present, location.row()) ? part.values + location.row() * stride : nullptr;
    }
    std::byte* find(EntityLocation location) const { return find(location, cell_.size); }

    /// Gives a chunk its page, unless it has one. Use `Storage::open_sparse`, which also tells the archetype.
    void open(SparseChunk& part) {
        if (part.values) return;
        if (!spare_) add_page();
        part.values = spare_;
        spare_ = *std::launder(reinterpret_cast<std::byte**>(part.values));
    }

    /// Takes back the page of a chunk in which no row has a value.
    void close_if_empty(SparseChunk& part) {
        if (has_any_row(part.present) || !part.values) return;
        ::new (part.values) std::byte*(spare_);
        spare_ = std::exchange(part.values, nullptr);
    }

    /// Marks a row as having no value. The caller has destroyed it, or moved it out.
    void vacate(EntityLocation location) {
        SparseChunk& part = chunks_[location.chunk()];
        flip_row(part.present, location.row());
        close_if_empty(part);
    }

    /// Destroys the values of one chunk, from the row `first` on.
    void clear(std::uint32_t id, std::uint32_t first = 0);
    /// Makes room for the chunks whose ids are below `count`.
    void cover(std::size_t count) { chunks_.resize(count); }
    /// The memory of the pages, the spare ones too.
    std::size_t bytes() const { return pages_.empty() ? 0 : pages_.size() * pages_.front().size(); }

    /// A relation's column for the other side of its pairs. That of a symmetric relation is the column itself.
    SparseColumn* opposite = nullptr;
    bool has_hooks = false;

private:
    void add_page();

    /// By chunk id.
    std::vector<SparseChunk> chunks_;
    /// The first page of the free list. Each spare page starts with the address of the next.
    std::byte* spare_ = nullptr;
    const TypeInfo& component_;
    const TypeInfo& cell_;
    bool is_inverse_;
    std::vector<Pages> pages_;
};

}  // namespace shoal::detail
