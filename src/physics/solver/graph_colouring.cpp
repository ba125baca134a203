#include "physics/solver/graph_colouring.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace shoal::detail {

std::uint8_t ConstraintGraph::choose_colour(const SolverBodies& bodies, std::uint32_t a, std::uint32_t b) {
    const bool moves_a = bodies[a].dynamic() && bodies[a].active;
    const bool moves_b = bodies[b].dynamic() && bodies[b].active;
    if (!moves_a && !moves_b) return no_colour;
    const int colour = std::min<int>(std::countr_one(taken_[a] | taken_[b]), overflow_colour);
    taken_[a] |= std::uint64_t{moves_a} << colour;
    taken_[b] |= std::uint64_t{moves_b} << colour;
    return static_cast<std::uint8_t>(colour);
}

void ConstraintGraph::build(const SolverBodies& bodies, std::span<const ContactLink> links,
                            const JointConstraints& joints) {
    constexpr std::size_t width = ContactBlock::width;
    taken_.assign(bodies.size(), 0);
    for (Colour& colour : colours_) colour.joints.clear();
    for (const JointConstraint& constraint : joints.all()) {
        const std::uint8_t colour = choose_colour(bodies, constraint.a.slot, constraint.b.slot);
        if (colour != no_colour) colours_[colour].joints.push_back(&constraint);
    }

    // `lanes` first counts the lanes for each colour and number of points, and later holds the next free one. A contact
    // of the overflow colour has a block to itself, since it may share a body with any other.
    std::array<std::array<std::size_t, Manifold::max_points>, colour_count + 1> lanes{};
    const auto lanes_for = [](std::size_t colour) { return colour == overflow_colour ? width : 1; };
    resize_uninitialized(contact_colours_, links.size());
    for (std::size_t i = 0; i < links.size(); ++i) {
        const std::uint8_t colour = contact_colours_[i] = choose_colour(bodies, links[i].a, links[i].b);
        lanes[colour][links[i].count - 1] += lanes_for(colour);
    }
    std::size_t block_count = 0;
    for (const auto& colour : std::span(lanes).first(colour_count)) {
        for (const std::size_t count : colour) block_count += (count + width - 1) / width;
    }
    const std::span<ContactBlock> blocks = resize_uninitialized(blocks_, block_count);
    std::size_t next = 0;
    for (std::size_t colour = 0; colour < colour_count; ++colour) {
        const std::size_t first = next;
        for (std::uint32_t points = 1; points <= Manifold::max_points; ++points) {
            const std::size_t end = next + (std::exchange(lanes[colour][points - 1], next * width) + width - 1) / width;
            for (; next < end; ++next) {
                std::ranges::fill(blocks[next].contacts, ContactBlock::none);
                blocks[next].point_count = points;
            }
        }
        colours_[colour].blocks = blocks.subspan(first, next - first);
    }
    for (std::uint32_t i = 0; i < links.size(); ++i) {
        if (contact_colours_[i] == no_colour) continue;
        std::size_t& lane = lanes[contact_colours_[i]][links[i].count - 1];
        blocks[lane / width].contacts[lane % width] = i;
        lane += lanes_for(contact_colours_[i]);
    }
}

}  // namespace shoal::detail
