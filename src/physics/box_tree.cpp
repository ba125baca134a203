#include "physics/box_tree.hpp"

#include "physics/tree_kernels.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t leaf_batch = 64;

void set_slot(BoxTree::Node& node, std::size_t slot, const TreeBox& value) {
    for (int axis = 0; axis < 3; ++axis) {
        node.low[axis][slot] = value.box.low[axis];
        node.high[axis][slot] = value.box.high[axis];
    }
    node.layers[slot] = value.layers;
    node.mask[slot] = value.mask;
}

constexpr TreeBox no_box{{}, 0, 0};

/// The union of a node's slots, which is the node's own entry in its parent.
TreeBox all_of(const BoxTree::Node& node) {
    TreeBox all = no_box;
    for (std::size_t slot = 0; slot < BoxTree::width; ++slot) {
        const TreeBox one = node.slot(slot);
        all = {all.box.joined(one.box), all.layers | one.layers, all.mask | one.mask};
    }
    return all;
}

}  // namespace

void BoxTree::build(std::span<const TreeBox> boxes, JobSystem& jobs, SimdTarget simd) {
    simd_ = simd;
    order_.sort(boxes, jobs, simd);
    fill_levels(boxes, order_.size(), jobs);
}

void BoxTree::build_in_order(std::span<const TreeBox> boxes, JobSystem& jobs, SimdTarget simd) {
    simd_ = simd;
    order_.sort({}, jobs, simd);
    fill_levels(boxes, boxes.size(), jobs);
}

void BoxTree::fill_levels(std::span<const TreeBox> boxes, std::size_t count, JobSystem& jobs) {
    levels_ = 0;
    for (std::size_t below = count; below > (levels_ == 0 ? 0 : 1); ++levels_) {
        below = (below + width - 1) / width;
        starts_[levels_ + 1] = starts_[levels_] + below;
    }
    sized(nodes_, starts_[levels_]);

    for (std::size_t level = 0; level < levels_; ++level) {
        const std::size_t below = level == 0 ? count : starts_[level] - starts_[level - 1];
        jobs.parallel_for(starts_[level + 1] - starts_[level], leaf_batch, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin * width; i < end * width; ++i) {
                TreeBox content = no_box;
                if (i < below) content = level == 0 ? boxes[number_at(0, i)] : all_of(node(level - 1, i));
                set_slot(nodes_[starts_[level] + i / width], i % width, content);
            }
        });
    }
}

void BoxTree::find_pairs(const BoxTree& other, JobSystem& jobs, Harvest<BoxPair>& pairs) const {
    if (levels_ == 0 || other.levels_ == 0) return;
    jobs.parallel_for(starts_[1], leaf_batch / 2,
                      [&](std::size_t begin, std::size_t end) { pair_leaves(simd_, *this, begin, end, other, pairs); });
}

}  // namespace shoal::detail
