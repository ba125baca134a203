#pragma once

#include <shoal/core/result.hpp>
#include <shoal/hexworld/block.hpp>
#include <shoal/math/vector.hpp>

#include <string>
#include <vector>

namespace shoal {

/// What the blocks of one kind have in common.
struct KindDefinition {
    std::string name;
    /// With an alpha under 1 it is translucent, and with 0 it is not drawn.
    vec4 color{0.8F, 0.8F, 0.8F, 1};
    /// What lies under a thin top of `color`, as soil does under grass. Its alpha says how much of it shows.
    vec4 under{0};
    /// Whether it stops bodies, and rays that name no kinds.
    bool solid = true;
    /// What a new block holds: the name of this kind or an earlier one, and from 0 to 255 of it.
    std::string constituent = "water";
    int amount = 0;
};
SHOAL_REFLECT(KindDefinition, name, color, under, solid, constituent, amount);

/// The kinds of one world: Shoal's own, and then yours.
class BlockKinds {
public:
    /// Yours are numbered from here, in the order of adding. A world's file keeps the numbers, so add new ones last.
    static constexpr int first_added = 24;
    static constexpr std::size_t max_name_bytes = 64;

    BlockKinds();

    Result<BlockKind> add(const KindDefinition& definition);

    /// The error names the nearest.
    Result<BlockKind> find(std::string_view name) const;

    /// A number that no kind has gives one with no name, which is neither seen nor solid.
    const KindDefinition& operator[](BlockKind kind) const { return definitions_[slot(kind)]; }
    /// A new block of that kind.
    Block block(BlockKind kind) const { return blocks_[slot(kind)]; }
    /// In the order of their numbers.
    const std::vector<BlockKind>& all() const { return all_; }

    KindSet solid() const { return solid_; }
    KindSet opaque() const { return opaque_; }
    KindSet translucent() const { return translucent_; }

private:
    static std::size_t slot(BlockKind kind) { return static_cast<std::size_t>(kind) % KindSet::capacity; }
    Result<BlockKind> define(int number, const KindDefinition& definition);

    std::vector<KindDefinition> definitions_;
    std::vector<Block> blocks_;
    std::vector<BlockKind> all_;
    KindSet solid_;
    KindSet opaque_;
    KindSet translucent_;
};

}  // namespace shoal
