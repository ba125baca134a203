#include "physics/broad_phase/bvh_kernels.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/broad_phase/bvh_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {
namespace {

using Node = Bvh::Node;
using Slots = hn::CappedTag<float, Bvh::width>;
constexpr std::size_t stack_depth = Bvh::max_levels * Bvh::width;

/// A SIMD mask as an integer, with a bit for each lane.
template <class D, class M>
HWY_INLINE unsigned bits_of(D d, M mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(d, mask, bytes);
    return bytes[0] | static_cast<unsigned>(bytes[1]) << 8;
}

/// A mask of the slots that have none of `bits` set.
HWY_INLINE auto slots_without(const std::uint32_t* slots, std::uint32_t bits) {
    const hn::RebindToUnsigned<Slots> u;
    return hn::RebindMask(Slots(), hn::Eq(hn::And(hn::Load(u, slots), hn::Set(u, bits)), hn::Zero(u)));
}

/// A bit for each slot of a node that overlaps `probe` and passes its filter. Without `mutual`, the slots' masks do not
/// count.
template <bool mutual = true>
HWY_INLINE unsigned overlapping_slots(const Node& node, const BvhEntry& probe) {
    const Slots d;
    unsigned bits = 0;
    for (std::size_t i = 0; i < Bvh::width; i += hn::Lanes(d)) {
        const auto apart = [&](int axis) HWY_ATTR {
            return hn::Or(hn::Gt(hn::Load(d, node.low[axis] + i), hn::Set(d, probe.box.high[axis])),
                          hn::Lt(hn::Load(d, node.high[axis] + i), hn::Set(d, probe.box.low[axis])));
        };
        auto hidden = slots_without(node.layers + i, probe.mask);
        if constexpr (mutual) hidden = hn::Or(hidden, slots_without(node.mask + i, probe.layers));
        bits |= bits_of(d, hn::Or(hn::Or(apart(0), apart(1)), hn::Or(apart(2), hidden))) << i;
    }
    return ~bits & 0xffU;
}

/// Clears the lowest set bit, and returns its position.
HWY_INLINE unsigned take_lowest(unsigned& bits) {
    const auto slot = static_cast<unsigned>(std::countr_zero(bits));
    bits &= bits - 1;
    return slot;
}

struct NodeRef {
    std::uint32_t level;
    std::uint32_t index;
};

/// Depth-first traversal: calls `leaf(index, slots)` for each leaf from `first` on that `probe` reaches, in order, with
/// a bit for each slot that it overlaps. It ends when `leaf` returns false.
template <bool mutual = true, class F>
HWY_INLINE void traverse(const Bvh& tree, const BvhEntry& probe, std::size_t first, const F& leaf) {
    NodeRef stack[stack_depth];
    std::size_t size = 0;
    stack[size++] = {static_cast<std::uint32_t>(tree.levels() - 1), 0};
    while (size > 0) {
        const auto [level, index] = stack[--size];
        unsigned slots = overlapping_slots<mutual>(tree.node(level, index), probe);
        if (level == 0) {
            if (!leaf(index, slots)) return;
            continue;
        }
        const std::size_t lowest = first >> (3 * (level - 1));
        if (lowest / Bvh::width == index) slots &= ~0U << (lowest % Bvh::width);
        size += static_cast<std::size_t>(std::popcount(slots));
        for (std::size_t place = size; slots != 0;) stack[--place] = {level - 1, index * 8 + take_lowest(slots)};
    }
}

/// Nearest-first traversal, which lets a probe's hit prune the rest. `measure(node, i)` gives the distances of one
/// vector of a node's slots, from slot i on.
template <class Measure>
HWY_INLINE void traverse_nearest_first(const Bvh& tree, float reach, std::uint32_t mask, const Measure& measure,
                                       Bvh::EntryTest probe) {
    struct PendingNode {
        /// The node's level plus one, so that 0 stands for an entry.
        std::uint32_t height;
        std::uint32_t index;
        float distance;
    };
    const Slots d;
    PendingNode stack[stack_depth];
    std::size_t size = 0;
    stack[size++] = {static_cast<std::uint32_t>(tree.levels()), 0, 0};
    while (size > 0) {
        const PendingNode next = stack[--size];
        if (next.distance > reach) continue;
        if (next.height == 0) {
            reach = std::clamp(probe(tree.id_at(0, next.index)), 0.0F, reach);
            continue;
        }
        const Node& node = tree.node(next.height - 1, next.index);
        HWY_ALIGN float distances[Bvh::width];
        unsigned slots = 0;
        for (std::size_t i = 0; i < Bvh::width; i += hn::Lanes(d)) {
            const auto distance = measure(node, i);
            hn::Store(distance, d, distances + i);
            slots |= bits_of(d, hn::AndNot(slots_without(node.layers + i, mask), hn::Le(distance, hn::Set(d, reach))))
                     << i;
        }
        for (const std::size_t bottom = size; slots != 0; ++size) {
            const unsigned slot = take_lowest(slots);
            if (next.height > 1) {
                const auto* below = reinterpret_cast<const char*>(&tree.node(next.height - 2, next.index * 8 + slot));
                for (std::size_t line = 0; line < sizeof(Node); line += cache_line) __builtin_prefetch(below + line);
            }
            std::size_t place = size;
            for (; place > bottom && stack[place - 1].distance < distances[slot]; --place) {
                stack[place] = stack[place - 1];
            }
            stack[place] = {next.height - 1, next.index * 8 + slot, distances[slot]};
        }
    }
}

}  // namespace

// Skilling's construction (2004): from the top bit down, each axis mirrors x or trades its lower bits with x.
// Interleaving the axes' bits, as for a Morton code, then gives the Hilbert index in Gray code.
void hilbert_indices(HilbertCells& cells) {
    const hn::ScalableTag<std::uint32_t> d;
    const auto spread = [&](auto v) HWY_ATTR {
        v = hn::And(hn::Or(v, hn::ShiftLeft<16>(v)), hn::Set(d, 0x030000ff));
        v = hn::And(hn::Or(v, hn::ShiftLeft<8>(v)), hn::Set(d, 0x0300f00f));
        v = hn::And(hn::Or(v, hn::ShiftLeft<4>(v)), hn::Set(d, 0x030c30c3));
        return hn::And(hn::Or(v, hn::ShiftLeft<2>(v)), hn::Set(d, 0x09249249));
    };
    for (std::size_t i = 0; i < HilbertCells::count; i += hn::Lanes(d)) {
        auto x = hn::Load(d, cells.axes[0] + i), y = hn::Load(d, cells.axes[1] + i), z = hn::Load(d, cells.axes[2] + i);
        for (std::uint32_t top = 1U << (HilbertCells::bits - 1); top > 1; top >>= 1) {
            const auto bit = hn::Set(d, top), lower = hn::Set(d, top - 1);
            const auto turn = [&](auto& other) HWY_ATTR {
                const auto mirrors = hn::TestBit(other, bit);
                const auto traded = hn::IfThenZeroElse(mirrors, hn::And(hn::Xor(x, other), lower));
                x = hn::Xor(x, hn::IfThenElse(mirrors, lower, traded));
                other = hn::Xor(other, traded);
            };
            x = hn::Xor(x, hn::IfThenElseZero(hn::TestBit(x, bit), lower));
            turn(y);
            turn(z);
        }
        auto place = hn::Or(hn::Or(hn::ShiftLeft<2>(spread(x)), hn::ShiftLeft<1>(spread(y))), spread(z));
        for (int shift = 1; shift < 32; shift *= 2) place = hn::Xor(place, hn::ShiftRightSame(place, shift));
        hn::Store(place, d, cells.axes[0] + i);
    }
}

void pair_leaves(const Bvh& tree, std::size_t begin, std::size_t end, ParallelCollector<IdPair>& pairs) {
    ParallelCollector<IdPair>::LocalBuffer buffer(pairs);
    for (std::size_t own = begin; own < end && !pairs.overflowed(); ++own) {
        const Node& leaf = tree.node(0, own);
        const BvhEntry whole = tree.levels() > 1 ? tree.node(1, own / Bvh::width).slot(own % Bvh::width)
                                                 : BvhEntry{Bounds::around(vec3(0), vec3(large_float)), UINT32_MAX};
        traverse(tree, whole, own, [&](std::size_t index, unsigned slots) HWY_ATTR {
            while (slots != 0) {
                const unsigned slot = take_lowest(slots);
                unsigned partners = overlapping_slots(leaf, tree.node(0, index).slot(slot));
                if (index == own) partners &= (1U << slot) - 1;
                while (partners != 0)
                    buffer.add(pair_of(tree.id_at(own, take_lowest(partners)), tree.id_at(index, slot)));
            }
            return true;
        });
    }
}

void pair_crowded_leaves(const Bvh& tree, std::size_t begin, std::size_t end, std::size_t most,
                         ParallelCollector<IdPair>& pairs) {
    ParallelCollector<IdPair>::LocalBuffer buffer(pairs);
    for (std::size_t place = begin * Bvh::width; place < end * Bvh::width; ++place) {
        const std::size_t own = place / Bvh::width;
        std::size_t left = most;
        traverse(tree, tree.node(0, own).slot(place % Bvh::width), own,
                 [&](std::size_t index, unsigned slots) HWY_ATTR {
                     if (index == own) slots &= ~1U << place % Bvh::width;
                     for (; slots != 0 && left > 0; --left)
                         buffer.add(pair_of(tree.id_at(0, place), tree.id_at(index, take_lowest(slots))));
                     return left > 0;
                 });
    }
}

void search_box(const Bvh& tree, const BvhEntry& probe, FunctionRef<void(std::uint32_t)> visit) {
    const auto visit_leaf = [&](std::size_t leaf, unsigned slots) HWY_ATTR {
        while (slots != 0) visit(tree.id_at(leaf, take_lowest(slots)));
        return true;
    };
    if (probe.layers == 0) {
        traverse<false>(tree, probe, 0, visit_leaf);
    } else {
        traverse(tree, probe, 0, visit_leaf);
    }
}

/// The kernel of `Bvh::each_on_ray`, by the slab method. `inverse` is 1 / direction.
void search_ray(const Bvh& tree, const Bounds& start, vec3 inverse, float reach, std::uint32_t mask,
                Bvh::EntryTest probe) {
    const Slots d;
    const auto measure = [&](const Node& node, std::size_t i) HWY_ATTR {
        auto enter = hn::Zero(d), leave = hn::Set(d, large_float);
        const auto narrow = [&](int axis) HWY_ATTR {
            const auto rate = hn::Set(d, inverse[axis]);
            const auto low = hn::Mul(hn::Sub(hn::Load(d, node.low[axis] + i), hn::Set(d, start.high[axis])), rate);
            const auto high = hn::Mul(hn::Sub(hn::Load(d, node.high[axis] + i), hn::Set(d, start.low[axis])), rate);
            enter = hn::Max(enter, hn::Min(low, high));
            leave = hn::Min(leave, hn::Max(low, high));
        };
        narrow(0);
        narrow(1);
        narrow(2);
        // Rounding must lose neither a graze nor a tie.
        enter = hn::Mul(enter, hn::Set(d, 0.99999F));
        return hn::IfThenElse(hn::Le(enter, leave), enter, hn::Set(d, 2 * large_float));
    };
    traverse_nearest_first(tree, reach, mask, measure, probe);
}

void search_near(const Bvh& tree, vec3 point, float reach, std::uint32_t mask, Bvh::EntryTest probe) {
    const Slots d;
    const auto measure = [&](const Node& node, std::size_t i) HWY_ATTR {
        const auto outside = [&](int axis) HWY_ATTR {
            const auto p = hn::Set(d, point[axis]);
            return hn::ZeroIfNegative(
                hn::Max(hn::Sub(hn::Load(d, node.low[axis] + i), p), hn::Sub(p, hn::Load(d, node.high[axis] + i))));
        };
        const auto x = outside(0), y = outside(1), z = outside(2);
        return hn::Mul(hn::Sqrt(dot(x, y, z, x, y, z)), hn::Set(d, 0.99999F));
    };
    traverse_nearest_first(tree, reach, mask, measure, probe);
}

std::size_t float_lanes() { return hn::Lanes(Floats()); }

void brute_force_pairs(const BoundingSpheres& shared, std::span<const BvhEntry> boxes,
                       FunctionRef<void(std::size_t, std::uint32_t)> visit) {
    const BoundingSpheres spheres = shared;  // A copy, which `visit` cannot change.
    for_each_vector(spheres.count, [&](auto d, std::size_t row) HWY_ATTR {
        auto x = hn::Zero(d), y = x, z = x, radius = hn::Set(d, spheres.radius);
        if (spheres.scales) {
            hn::LoadInterleaved3(d, &spheres.scales[row].x, x, y, z);
            radius = hn::Mul(radius, hn::Max(hn::Max(hn::Abs(x), hn::Abs(y)), hn::Abs(z)));
        }
        if (spheres.velocities) {
            hn::LoadInterleaved3(d, &spheres.velocities[row].x, x, y, z);
            radius = hn::Add(radius, hn::Mul(hn::Sqrt(dot(x, y, z, x, y, z)), hn::Set(d, spheres.dt)));
        }
        prefetch_lines<3>(&spheres.positions[row]);
        hn::LoadInterleaved3(d, &spheres.positions[row].x, x, y, z);
        if (spheres.planar) z = hn::Zero(d);
        for (std::uint32_t id = 0; id < boxes.size(); ++id) {
            const auto within = [&](auto center, int axis) HWY_ATTR {
                return hn::And(hn::Le(hn::Sub(center, radius), hn::Set(d, boxes[id].box.high[axis])),
                               hn::Ge(hn::Add(center, radius), hn::Set(d, boxes[id].box.low[axis])));
            };
            unsigned lanes = bits_of(d, hn::And(hn::And(within(x, 0), within(y, 1)), within(z, 2)));
            while (lanes != 0) visit(row + take_lowest(lanes), id);
        }
    });
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(hilbert_indices);
HWY_EXPORT(pair_leaves);
HWY_EXPORT(pair_crowded_leaves);
HWY_EXPORT(search_box);
HWY_EXPORT(search_ray);
HWY_EXPORT(search_near);
HWY_EXPORT(float_lanes);
HWY_EXPORT(brute_force_pairs);

void hilbert_indices(SimdTarget simd, HilbertCells& cells) { SHOAL_SIMD_DISPATCH(simd, hilbert_indices)(cells); }

void pair_leaves(SimdTarget simd, const Bvh& tree, std::size_t begin, std::size_t end,
                 ParallelCollector<IdPair>& pairs) {
    SHOAL_SIMD_DISPATCH(simd, pair_leaves)(tree, begin, end, pairs);
}

void pair_crowded_leaves(SimdTarget simd, const Bvh& tree, std::size_t begin, std::size_t end, std::size_t most,
                         ParallelCollector<IdPair>& pairs) {
    SHOAL_SIMD_DISPATCH(simd, pair_crowded_leaves)(tree, begin, end, most, pairs);
}

std::size_t brute_force_limit(SimdTarget simd) {
    return 32 * std::min<std::size_t>(SHOAL_SIMD_DISPATCH(simd, float_lanes)(), 8);
}

void brute_force_pairs(SimdTarget simd, const BoundingSpheres& spheres, std::span<const BvhEntry> boxes,
                       FunctionRef<void(std::size_t, std::uint32_t)> visit) {
    SHOAL_SIMD_DISPATCH(simd, brute_force_pairs)(spheres, boxes, visit);
}

void Bvh::each_overlap(const BvhEntry& probe, FunctionRef<void(std::uint32_t)> visit) const {
    if (levels_ > 0) SHOAL_SIMD_DISPATCH(simd_, search_box)(*this, probe, visit);
}

void Bvh::each_on_ray(vec3 origin, vec3 direction, vec3 half, float reach, std::uint32_t mask, EntryTest probe) const {
    if (levels_ == 0) return;
    vec3 inverse;
    for (int axis = 0; axis < 3; ++axis) {
        inverse[axis] = std::abs(direction[axis]) > 1 / large_float ? 1 / direction[axis] : large_float;
    }
    // A ray that runs along a box's side must still enter it.
    const Bounds start = Bounds::around(origin, half + 1e-6F * (1 + max_component(abs_of(origin))));
    SHOAL_SIMD_DISPATCH(simd_, search_ray)(*this, start, inverse, std::min(reach, large_float), mask, probe);
}

void Bvh::each_near(vec3 point, float reach, std::uint32_t mask, EntryTest probe) const {
    if (levels_ > 0)
        SHOAL_SIMD_DISPATCH(simd_, search_near)(*this, point, std::clamp(reach, 0.0F, large_float), mask, probe);
}

}  // namespace shoal::detail
#endif
