#pragma once

#include <shoal/hexworld/block.hpp>

#include <utility>

namespace shoal::detail::hex {

/// 16 layers of a chunk, copy-on-write: a copy shares the blocks until one of the two is written to, and may go to
/// another thread. A *uniform* section, whose blocks are all equal, stores just one.
///
/// The blocks are a structure of arrays, with one *plane* for each of their four bytes, so a kernel reads and writes
/// just the fields that it needs. In a plane the layers of a column lie together, and a vector holds whole columns.
class Section {
public:
    static constexpr int side = 16;
    static constexpr int volume = side * side * side;
    static constexpr int planes = sizeof(Block);
    static constexpr int byte_count = planes * volume;

    static constexpr int index(int x, int y, int z) { return (z * side + x) * side + y; }

    /// The byte that a block has in one plane.
    static constexpr std::uint8_t byte_of(Block block, int plane) {
        return static_cast<std::uint8_t>(block.bits >> 8 * plane);
    }
    /// `read` and `write` take a block from, and put one into, memory that is laid out as `bytes`.
    [[gnu::always_inline]] static Block read(const std::uint8_t* bytes, int at) {
        const std::uint8_t* const low = bytes + at;
        return {low[0] | std::uint32_t{low[volume]} << 8 | std::uint32_t{low[2 * std::ptrdiff_t{volume}]} << 16 |
                std::uint32_t{low[3 * std::ptrdiff_t{volume}]} << 24};
    }
    static void write(std::uint8_t* bytes, int at, Block block) {
        for (int plane = 0; plane < planes; ++plane) bytes[plane * volume + at] = byte_of(block, plane);
    }

    Section() = default;
    explicit Section(Block all) : uniform_(all) {}
    Section(const Section& other);
    Section(Section&& other) noexcept { swap(other); }
    Section& operator=(Section other) noexcept {
        swap(other);
        return *this;
    }
    ~Section();

    [[gnu::always_inline]] Block operator[](int at) const { return bytes_ ? read(bytes_, at) : uniform_; }
    /// A block's kind, for which only one plane is read.
    BlockKind kind(int at) const { return (bytes_ ? Block{bytes_[at]} : uniform_).kind(); }

    bool is_uniform() const { return bytes_ == nullptr; }
    /// The planes, from that of the lowest byte up and each in the order of `index`, or null if the section is uniform.
    const std::uint8_t* bytes() const { return bytes_; }
    /// The planes, for writing. They are first copied if they are shared, or expanded if the section is uniform.
    std::uint8_t* edit();
    /// Writes `count` equal blocks from the index `first` on.
    void fill(int first, int count, Block block);
    /// Makes the section uniform, and frees its memory, if all its blocks are equal.
    void shrink();

private:
    struct SharedBlocks;

    void swap(Section& other) noexcept {
        std::swap(shared_, other.shared_);
        std::swap(bytes_, other.bytes_);
        std::swap(uniform_, other.uniform_);
    }

    SharedBlocks* shared_ = nullptr;
    std::uint8_t* bytes_ = nullptr;
    Block uniform_ = Block::of(BlockKind::air);
};

}  // namespace shoal::detail::hex
