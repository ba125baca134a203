#pragma once

#include <shoal/assets/skeleton.hpp>

#include <new>

namespace shoal {

namespace detail {

/// Allocates on cache lines, so that no SIMD load straddles two.
template <class T>
struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::align_val_t alignment{64};

    static T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
    static void deallocate(T* first, std::size_t /*count*/) { ::operator delete(first, alignment); }

    friend bool operator==(CacheLineAllocator, CacheLineAllocator) = default;
};

}  // namespace detail

/// Rows of a PoseLayout, one after another.
using PoseRows = std::vector<float, detail::CacheLineAllocator<float>>;

/// How the local transforms of all bones lie in one *row* of floats, as a structure of arrays (SoA): every bone's
/// translation in x, then in y, and so on, and last the morph weights. Each array is padded for the widest SIMD vector,
/// with transforms that do nothing.
struct PoseLayout {
    static constexpr std::size_t lanes = 16;
    /// The first channel of each part of a transform. A rotation is x, y, z, w.
    static constexpr std::size_t translation = 0, rotation = 3, scale = 7, channels = 10;

    explicit PoseLayout(const Skeleton& skeleton)
        : stride(padded(skeleton.bones.size())), size(channels * stride + padded(skeleton.morph_weights.size())) {}

    static std::size_t padded(std::size_t count) { return (count + lanes - 1) / lanes * lanes; }

    std::size_t first_morph() const { return channels * stride; }

    BoneTransform get(const float* row, std::size_t bone) const {
        const auto at = [&](std::size_t channel) { return row[channel * stride + bone]; };
        return {{at(0), at(1), at(2)}, quat(at(6), at(3), at(4), at(5)), {at(7), at(8), at(9)}};
    }

    void set(float* row, std::size_t bone, const BoneTransform& transform) const {
        const auto& [t, r, s] = transform;
        const float values[channels] = {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z};
        for (std::size_t channel = 0; channel < channels; ++channel) row[channel * stride + bone] = values[channel];
    }

    /// The row of the rest pose.
    std::vector<float> rest_row(const Skeleton& skeleton) const;
    void write_rest(const Skeleton& skeleton, float* row) const;

    /// One bone between two rows: linear, and for the rotation normalised linear (nlerp) by the shorter way.
    BoneTransform between(const float* from, const float* to, float share, std::size_t bone) const;

    /// The whole pose between two rows, in the model's space.
    void pose_between(const Skeleton& skeleton, const float* from, const float* to, float share,
                      SkeletonPose& pose) const;

    /// The floats from one channel to the next, and in a whole row.
    std::size_t stride;
    std::size_t size;
};

}  // namespace shoal
