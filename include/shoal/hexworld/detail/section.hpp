#pragma once

#include <shoal/hexworld/block.hpp>

#include <utility>

namespace shoal::detail::hex {

/// 16 layers of a chunk. A copy shares the blocks until one of the two is written to, and may go to another thread.
///
/// The layers of a column lie together and fill one cache line. So a column is one vector, or a few, and all six of its
/// neighbours are loaded in the same way, whichever row it is in.
class Section {
public:
    static constexpr int side = 16;
    static constexpr int volume = side * side * side;

    static constexpr int index(int x, int y, int z) { return (z * side + x) * side + y; }

    Section() = default;
    explicit Section(Block all) : uniform_(all) {}
    Section(const Section& other);
    Section(Section&& other) noexcept { swap(other); }
    Section& operator=(Section other) noexcept {
        swap(other);
        return *this;
    }
    ~Section();

    Block operator[](int at) const { return blocks_ ? blocks_[at] : uniform_; }

    /// Null if it is uniform.
    const Block* blocks() const { return blocks_; }
    /// Its own blocks, to write to.
    Block* edit();
    /// The same, for one who writes them all: they may have any values.
    Block* overwrite();
    /// Gives up its memory if all its blocks are the same.
    void shrink();

private:
    struct Store;

    void swap(Section& other) noexcept {
        std::swap(store_, other.store_);
        std::swap(blocks_, other.blocks_);
        std::swap(uniform_, other.uniform_);
    }

    Store* store_ = nullptr;
    Block* blocks_ = nullptr;
    Block uniform_ = Block::of(BlockKind::air);
};

}  // namespace shoal::detail::hex
