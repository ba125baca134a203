#pragma once

#include <algorithm>
#include <cstdint>

namespace shoal::detail {

/// A deterministic sort key. It says when a piece of work would run if there were one thread, and each job ran at the
/// moment it was scheduled. Sorting by it puts what parallel work produced into an order that no timing changes.
///
/// A path reads like a section number: the step within the outermost strand (a sequential run of work), then for each
/// fork on the way the branch that was taken and the step within that branch.
class WorkPath {
public:
    static constexpr int max_forks = 7;

    /// Returns the point at which new branches leave this strand, and moves the strand past it.
    WorkPath fork() {
        if (overflowed()) return *this;
        ++numbers_[length_ - 1];
        WorkPath point = *this;
        ++numbers_[length_ - 1];
        return point;
    }

    /// The path at the start of branch `index`. Call this on a point that `fork` returned.
    WorkPath branch(std::uint64_t index) const {
        WorkPath path;
        path.enter_branch(*this, index);
        return path;
    }

    /// Sets this path to `point.branch(index)`, copying only the numbers that are in use.
    void enter_branch(const WorkPath& point, std::uint64_t index) {
        length_ = point.overflowed() || point.length_ == max_length ? 0 : point.length_ + 2;
        if (overflowed()) return;
        for (std::size_t i = 0; i < point.length_; ++i) numbers_[i] = point.numbers_[i];
        numbers_[length_ - 2] = index;
        numbers_[length_ - 1] = 0;
    }

    /// Whether the path is nested deeper than `max_forks`, and so can no longer order anything.
    bool overflowed() const { return length_ == 0; }

    friend bool operator==(const WorkPath& a, const WorkPath& b) {
        if (a.length_ != b.length_) return false;
        for (std::size_t i = a.length_; i-- > 0;) {
            if (a.numbers_[i] != b.numbers_[i]) return false;
        }
        return true;
    }

    friend bool operator<(const WorkPath& a, const WorkPath& b) {
        return std::lexicographical_compare(a.numbers_, a.numbers_ + a.length_, b.numbers_, b.numbers_ + b.length_);
    }

private:
    static constexpr std::size_t max_length = 2 * max_forks + 1;

    std::size_t length_ = 1;
    std::uint64_t numbers_[max_length] = {};
};

}  // namespace shoal::detail
