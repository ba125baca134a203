#include "hexworld/fairies/user_rule_runner.hpp"

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/blocks/known_kind.hpp"

namespace shoal {
namespace detail::hex {
namespace {

template <class F>
void each_cell(const F& visit) {
    for (int i = 0; i < Section::volume; ++i) visit(ivec3(i >> 4 & 15, i & 15, i >> 8), i);
}

bool is_nothing(const Gift& gift) { return gift.amount == 0 && gift.heat == 0 && !gift.swap; }

}  // namespace

bool UserRuleRunner::apply(HexSide side, const Section& section, SectionPatch& patch) {
    patch.reset(all_planes);
    fairy.gives ? exchange(side, section, patch) : transform(section, patch);
    return stays_awake;
}

void UserRuleRunner::transform(const Section& section, SectionPatch& patch) {
    each_cell([&](ivec3 cell, int i) {
        const Block own = padded[cell];
        if (!fairy.visits.has(own.kind())) return;
        const Block next = fairy.rule(visit(cell));
        require_known(kinds, next);
        if (next != own) patch.set(section, i, next);
    });
}

Visit UserRuleRunner::visit(ivec3 cell) {
    return {*this, padded.at(cell), PaddedSection::steps[cell.z & 1].data(), cell};
}

Gift UserRuleRunner::offer(ivec3 cell, HexSide side) {
    const Block from = padded[cell];
    if (!fairy.visits.has(from.kind())) return {};
    const Block to = padded[cell + HexGrid::step(cell.z, side)];
    if (to.kind() == boundary_block.kind()) return {};
    const Gift wish = fairy.gives(visit(cell), side);
    if (wish.swap) return {.swap = true};
    const bool mixes = to.constituent() == from.constituent() || to.amount() == 0;
    return {.amount = std::clamp(wish.amount, 0, mixes ? std::min(from.amount(), Block::max_amount - to.amount()) : 0),
            .heat = std::clamp(wish.heat, 0, std::min(heat_of(from), 255 - heat_of(to)))};
}

// All blocks give in one direction, so each has one giver and one taker, and a gift that fits its pair cannot overflow.
void UserRuleRunner::exchange(HexSide side, const Section& section, SectionPatch& patch) {
    Gift inside[Section::volume];
    each_cell([&](ivec3 cell, int i) { inside[i] = offer(cell, side); });
    const auto offer_of = [&](ivec3 cell) {
        return cell == (cell & 15) ? inside[Section::index(cell.x, cell.y, cell.z)] : offer(cell, side);
    };
    const auto after_gifts = [&](ivec3 cell, int i) {
        const ivec3 behind = cell + HexGrid::step(cell.z, HexGrid::opposite(side));
        const ivec3 ahead = cell + HexGrid::step(cell.z, side);
        const Block own = padded[cell];
        if (inside[i].swap) return is_nothing(offer_of(ahead)) ? padded[ahead] : own;
        const Block giver = padded[behind];
        const Gift taken = offer_of(behind);
        const Gift given = is_nothing(inside[i]) || offer_of(ahead).swap ? Gift() : inside[i];
        Block next{own.bits + (static_cast<unsigned>(taken.amount - given.amount) << amount_shift) +
                   (static_cast<unsigned>(taken.heat - given.heat) << heat_shift)};
        if (taken.amount > 0) next = next.with_constituent(giver.constituent());
        // Air that smoke has passed through would otherwise take no water again.
        if (given.amount > 0 && next.amount() == 0) next = next.with_constituent(kinds.block(own.kind()).constituent());
        return taken.swap && is_nothing(inside[i]) ? giver : next;
    };
    each_cell([&](ivec3 cell, int i) {
        if (const Block next = after_gifts(cell, i); next != padded[cell]) patch.set(section, i, next);
    });
}

}  // namespace detail::hex

int Visit::count(KindSet kinds) const {
    return static_cast<int>(
        std::ranges::count_if(HexGrid::sides, [&](HexSide side) { return kinds.has(neighbor(side).kind()); }));
}

ivec3 Visit::cell() const { return runner_->grid.wrap(runner_->corner + within_); }

bool Visit::chance(float probability) const {
    if (!(probability > 0 && probability < 1)) return probability >= 1;
    runner_->stays_awake = true;
    const ivec3 own = cell();
    const std::uint64_t bits = Hasher().add(runner_->salt).add(own.x).add(own.y).add(own.z).add(draws_++).value();
    return static_cast<float>(bits >> 40) * 0x1p-24F < probability;
}

std::uint64_t Visit::age() const {
    runner_->stays_awake = true;
    return runner_->age;
}

}  // namespace shoal
