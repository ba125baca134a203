#include "physics/broad_phase/bvh.hpp"

#include "physics/broad_phase/bvh_kernels.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t leaf_batch = 64;

void set_slot(Bvh::Node& node, std::size_t slot, const BvhEntry& value) {
    for (int axis = 0; axis < 3; ++axis) {
        node.low[axis][slot] = value.box.low[axis];
        node.high[axis][slot] = value.box.high[axis];
    }
    node.layers[slot] = value.layers;
    node.mask[slot] = value.mask;
}

constexpr BvhEntry no_box{empty_bounds, 0, 0};

/// The union of a node's slots, which is the node's own entry in its parent.
BvhEntry all_of(const Bvh::Node& node) {
    BvhEntry all = no_box;
    for (std::size_t slot = 0; slot < Bvh::width; ++slot) {
        const BvhEntry one = node.slot(slot);
        all = {all.box.merged(one.box), all.layers | one.layers, all.mask | one.mask};
    }
    return all;
}

}  // namespace

void Bvh::build(std::span<const BvhEntry> boxes, JobSystem& jobs, SimdTarget simd) {
    simd_ = simd;
    order_.sort(boxes, jobs, simd);
    fill_levels(boxes, order_.size(), jobs);
}

void Bvh::build_in_order(std::span<const BvhEntry> boxes, JobSystem& jobs, SimdTarget simd) {
    simd_ = simd;
    order_.sort({}, jobs, simd);
    fill_levels(boxes, boxes.size(), jobs);
}

void Bvh::fill_levels(std::span<const BvhEntry> boxes, std::size_t count, JobSystem& jobs) {
    levels_ = 0;
    for (std::size_t below = count; below > (levels_ == 0 ? 0 : 1); ++levels_) {
        below = (below + width - 1) / width;
        starts_[levels_ + 1] = starts_[levels_] + below;
    }
    resize_uninitialized(nodes_, starts_[levels_]);

    for (std::size_t level = 0; level < levels_; ++level) {
        const std::size_t below = level == 0 ? count : starts_[level] - starts_[level - 1];
        jobs.parallel_for(starts_[level + 1] - starts_[level], leaf_batch, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin * width; i < end * width; ++i) {
                BvhEntry content = no_box;
                if (i < below) content = level == 0 ? boxes[id_at(0, i)] : all_of(node(level - 1, i));
                set_slot(nodes_[starts_[level] + i / width], i % width, content);
            }
        });
    }
}

void Bvh::find_pairs(JobSystem& jobs, ParallelCollector<IdPair>& pairs) const {
    if (levels_ == 0) return;
    jobs.parallel_for(starts_[1], leaf_batch / 2,
                      [&](std::size_t begin, std::size_t end) { pair_leaves(simd_, *this, begin, end, pairs); });
}

void Bvh::find_some_pairs(std::size_t most, JobSystem& jobs, ParallelCollector<IdPair>& pairs) const {
    if (levels_ == 0) return;
    jobs.parallel_for(starts_[1], leaf_batch / 2, [&](std::size_t begin, std::size_t end) {
        pair_crowded_leaves(simd_, *this, begin, end, most, pairs);
    });
}

}  // namespace shoal::detail
