#include "physics/solver.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t block_batch = 32;
constexpr std::size_t motion_batch = 2048;

ContactTuning tuning_for(const PhysicsSettings& settings, float dt) {
    const float substep = dt / static_cast<float>(settings.substeps);
    // The speed that a resting body gains by falling for two ticks must not make it bounce.
    return {substep, Softness::of(substep), 2 * glm::length(settings.gravity) * dt + 0.01F};
}

}  // namespace

std::uint8_t ImpulseSolver::choose_colour(const Bodies& bodies, std::uint32_t a, std::uint32_t b) {
    const bool moves_a = bodies[a].dynamic() && bodies[a].active;
    const bool moves_b = bodies[b].dynamic() && bodies[b].active;
    if (!moves_a && !moves_b) return idle;
    const int colour = std::min<int>(std::countr_one(taken_[a] | taken_[b]), last_colour);
    taken_[a] |= std::uint64_t{moves_a} << colour;
    taken_[b] |= std::uint64_t{moves_b} << colour;
    return static_cast<std::uint8_t>(colour);
}

void ImpulseSolver::arrange(const Bodies& bodies, std::span<const ContactLink> links, const Joints& joints) {
    constexpr std::size_t width = ContactBlock::width;
    taken_.assign(bodies.size(), 0);
    for (Colour& colour : colours_) colour.tethers.clear();
    for (const Tether& tether : joints.all()) {
        const std::uint8_t colour = choose_colour(bodies, tether.a.slot, tether.b.slot);
        if (colour != idle) colours_[colour].tethers.push_back(&tether);
    }

    // `lanes` first counts the lanes for each colour and number of points, and later holds the next free one. A contact
    // of the overflow colour has a block to itself, since it may share a body with any other.
    std::array<std::array<std::size_t, Manifold::max_points>, colour_count + 1> lanes{};
    const auto lanes_for = [](std::size_t colour) { return colour == last_colour ? width : 1; };
    sized(contact_colours_, links.size());
    for (std::size_t i = 0; i < links.size(); ++i) {
        const std::uint8_t colour = contact_colours_[i] = choose_colour(bodies, links[i].a, links[i].b);
        lanes[colour][links[i].count - 1] += lanes_for(colour);
    }
    std::size_t block_count = 0;
    for (const auto& colour : std::span(lanes).first(colour_count)) {
        for (const std::size_t count : colour) block_count += (count + width - 1) / width;
    }
    const std::span<ContactBlock> blocks = sized(blocks_, block_count);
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
        if (contact_colours_[i] == idle) continue;
        std::size_t& lane = lanes[contact_colours_[i]][links[i].count - 1];
        blocks[lane / width].contacts[lane % width] = i;
        lane += lanes_for(contact_colours_[i]);
    }
}

void ImpulseSolver::sweep(Sweep sweep, const Bodies& bodies, const ContactTuning& tuning, const Ambience& ambience) {
    for (const Colour& colour : colours_) {
        const std::size_t blocks = colour.blocks.size();
        const std::size_t count = blocks + colour.tethers.size();
        if (count == 0) continue;
        const std::size_t batch = &colour == &colours_.back() ? count : block_batch;
        ambience.jobs.parallel_for(count, batch, [&](std::size_t begin, std::size_t end) {
            if (begin < blocks) {
                sweep_blocks(ambience.simd, colour.blocks.subspan(begin, std::min(end, blocks) - begin),
                             bodies.motions(), sweep, tuning);
            }
            for (std::size_t i = std::max(begin, blocks); i < end; ++i) {
                sweep_joint(*colour.tethers[i - blocks], bodies, sweep, tuning.substep, ambience.planar);
            }
        });
    }
}

void ImpulseSolver::solve(Bodies& bodies, std::span<Contact> contacts, std::span<ContactLink> links,
                          const Joints& joints, const PhysicsSettings& settings, const Ambience& ambience) {
    JobSystem& jobs = ambience.jobs;
    const ContactTuning tuning = tuning_for(settings, ambience.dt);
    arrange(bodies, links, joints);
    const std::span blocks(blocks_.data(), blocks_.size());
    jobs.parallel_for(blocks.size(), block_batch, [&](std::size_t begin, std::size_t end) {
        prepare_blocks(ambience.simd, blocks.subspan(begin, end - begin), contacts.data(), links.data(), bodies);
    });

    for (int substep = 0; substep < settings.substeps; ++substep) {
        jobs.parallel_for(bodies.size(), motion_batch,
                          [&](std::size_t begin, std::size_t end) { bodies.accelerate(begin, end); });
        sweep(Sweep::warm, bodies, tuning, ambience);
        sweep(Sweep::solve, bodies, tuning, ambience);
        jobs.parallel_for(bodies.size(), motion_batch,
                          [&](std::size_t begin, std::size_t end) { bodies.advance(begin, end, tuning.substep); });
        sweep(Sweep::relax, bodies, tuning, ambience);
    }
    if (std::ranges::any_of(blocks, &ContactBlock::bouncy)) sweep(Sweep::bounce, bodies, tuning, ambience);

    jobs.parallel_for(blocks.size(), block_batch, [&](std::size_t begin, std::size_t end) {
        store_blocks(blocks.subspan(begin, end - begin), contacts.data(), links.data());
    });
    joints.forget_overflows();
}

}  // namespace shoal::detail
