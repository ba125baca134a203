#include "physics/solver/graph_colouring.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace shoal::detail {
namespace {

constexpr std::size_t block_width = ConstraintBlock::width;
constexpr std::uint32_t colours_in_a_mask = 64;

std::size_t blocks_for(std::size_t constraints) { return (constraints + block_width - 1) / block_width; }

}  // namespace

inline std::uint32_t ConstraintGraph::choose_bin(std::uint32_t a, std::uint32_t b, std::size_t group) {
    Node& first = nodes_[a];
    Node& second = nodes_[b];
    if (!first.moves && !second.moves) return no_bin;
    auto colour = static_cast<std::uint32_t>(std::countr_one(first.taken | second.taken));
    if (colour < colours_in_a_mask) [[likely]] {
        first.taken |= std::uint64_t{first.moves} << colour;
        second.taken |= std::uint64_t{second.moves} << colour;
    } else {
        colour = std::max(first.first_free, second.first_free);
        if (first.moves) first.first_free = colour + 1;
        if (second.moves) second.first_free = colour + 1;
    }
    const std::size_t bin = colour * group_count + group;
    if (bin >= lanes_.size()) lanes_.resize((colour + std::size_t{1}) * group_count);
    ++lanes_[bin];
    return static_cast<std::uint32_t>(bin);
}

void ConstraintGraph::lay_out() {
    std::array<std::size_t, 2> totals{};
    for (std::size_t bin = 0; bin < lanes_.size(); ++bin)
        totals[bin % group_count < joint_groups ? 0 : 1] += blocks_for(lanes_[bin]);
    const std::span<JointBlock> joints = resize_uninitialized(joint_blocks_, totals[0]);
    const std::span<ContactBlock> contacts = resize_uninitialized(contact_blocks_, totals[1]);

    colours_.resize(lanes_.size() / group_count);
    std::size_t bin = 0;
    // Takes the blocks of the next `groups` bins, from block `next` on.
    const auto take = [&](auto blocks, std::size_t& next, std::size_t groups, const auto& label) {
        const std::size_t first = next;
        for (std::uint32_t group = 0; group < groups; ++group, ++bin) {
            const std::size_t end = next + blocks_for(std::exchange(lanes_[bin], next * block_width));
            if (end > next) std::ranges::fill(blocks[end - 1].sources, ConstraintBlock::none);
            for (; next < end; ++next) label(blocks[next], group);
        }
        return blocks.subspan(first, next - first);
    };
    std::array<std::size_t, 2> next{};
    for (Colour& colour : colours_) {
        colour.joints = take(joints, next[0], joint_groups, [](JointBlock& block, std::uint32_t group) {
            block.kind = static_cast<JointKind>(group);
        });
        colour.contacts = take(contacts, next[1], Manifold::max_points,
                               [](ContactBlock& block, std::uint32_t group) { block.point_count = group + 1; });
    }
}

void ConstraintGraph::build(const SolverBodies& bodies, std::uint8_t refinement, std::span<const ContactLink> links,
                            std::span<const JointConstraint> joints) {
    resize_uninitialized(nodes_, bodies.size());
    for (std::size_t slot = 0; slot < bodies.size(); ++slot)
        nodes_[slot] = {0, colours_in_a_mask,
                        bodies[slot].role == Role::awake && bodies[slot].refinement == refinement};
    lanes_.clear();
    std::uint32_t* bin = resize_uninitialized(bins_, joints.size() + links.size()).data();
    for (const JointConstraint& joint : joints)
        *bin++ = choose_bin(joint.a, joint.b, static_cast<std::size_t>(joint.kind));
    for (const ContactLink& link : links) *bin++ = choose_bin(link.a, link.b, joint_groups + link.count - 1);
    lay_out();

    bin = bins_.data();
    const auto fill = [&](auto& blocks, std::size_t count) {
        for (std::uint32_t source = 0; source < count; ++source, ++bin) {
            if (*bin == no_bin) continue;
            const std::size_t lane = lanes_[*bin]++;
            blocks[lane / block_width].sources[lane % block_width] = source;
        }
    };
    fill(joint_blocks_, joints.size());
    fill(contact_blocks_, links.size());
}

}  // namespace shoal::detail
