#pragma once

#include <shoal/hexworld/block.hpp>

#include <utility>

namespace shoal::detail::hex {

/// 16 layers of a chunk, copy-on-write: a copy shares the blocks until one of the two is written to, and may go to
/// another thread. A *uniform* section, whose blocks are all equal, stores just one.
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

    /// The section's blocks in the order of `index`, or null if the section is uniform.
    const Block* blocks() const { return blocks_; }
    /// The section's blocks, for writing. They are first copied if they are shared, or expanded if the section is
    /// uniform.
    Block* edit();
    /// Unshared memory for a caller that writes every block. The old values may be lost.
    Block* overwrite();
    /// Makes the section uniform, and frees its memory, if all its blocks are equal.
    void shrink();

private:
    struct SharedBlocks;

    void swap(Section& other) noexcept {
        std::swap(shared_, other.shared_);
        std::swap(blocks_, other.blocks_);
        std::swap(uniform_, other.uniform_);
    }

    SharedBlocks* shared_ = nullptr;
    Block* blocks_ = nullptr;
    Block uniform_ = Block::of(BlockKind::air);
};

}  // namespace shoal::detail::hex
