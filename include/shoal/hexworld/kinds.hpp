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
    /// The blocks' colour. With an alpha under 1 they are translucent, and with 0 they are not drawn.
    vec4 color{0.8F, 0.8F, 0.8F, 1};
    /// The colour under a thin top of `color`, as soil lies under grass. Its alpha says how much of it shows.
    vec4 under{0};
    /// Whether the blocks stop bodies, and rays that name no kinds.
    bool solid = true;
    /// What a new block holds: the name of this kind or an earlier one, and from 0 to 255 of it.
    std::string constituent = "water";
    int amount = 0;
};
SHOAL_REFLECT(KindDefinition, name, color, under, solid, constituent, amount);

/// The registry of one world's block types: Shoal's own kinds, and then yours.
class BlockKinds {
public:
    /// The number of the first kind that is added; the rest follow in order. A world's file keeps the numbers, so add
    /// new kinds last.
    static constexpr int first_added = 24;
    static constexpr std::size_t max_name_bytes = 64;

    BlockKinds();

    Result<BlockKind> add(const KindDefinition& definition);

    /// The kind with this name. If there is none, the error suggests the nearest name.
    Result<BlockKind> find(std::string_view name) const;

    /// A kind's definition. A number that no kind has gives one with no name, which is neither drawn nor solid.
    const KindDefinition& operator[](BlockKind kind) const { return definitions_[slot(kind)]; }
    /// A new block of a kind, holding what its definition says.
    Block block(BlockKind kind) const { return blocks_[slot(kind)]; }
    /// Every kind that is defined, in the order of their numbers.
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
