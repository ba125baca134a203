#include "animation/blend_kernels.hpp"

#include <shoal/simd.hpp>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "animation/blend_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {
namespace {

using Vec = hn::Vec<Floats>;

HWY_INLINE Vec all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Vec mix(Vec from, Vec to, Vec share) { return hn::Add(from, hn::Mul(hn::Sub(to, from), share)); }

/// A quaternion in each lane.
struct Turns {
    Vec x, y, z, w;

    static HWY_INLINE Turns load(const float* first, std::size_t stride) {
        const float* const at = first + PoseLayout::rotation * stride;
        return {hn::LoadU(Floats(), at), hn::LoadU(Floats(), at + stride), hn::LoadU(Floats(), at + 2 * stride),
                hn::LoadU(Floats(), at + 3 * stride)};
    }

    HWY_INLINE Vec dot(const Turns& other) const {
        return hn::Add(hn::Add(hn::Mul(x, other.x), hn::Mul(y, other.y)),
                       hn::Add(hn::Mul(z, other.z), hn::Mul(w, other.w)));
    }
    HWY_INLINE Turns scaled(Vec by) const { return {hn::Mul(x, by), hn::Mul(y, by), hn::Mul(z, by), hn::Mul(w, by)}; }

    /// Adds `weight` times another rotation, as whichever of q and -q is nearer.
    HWY_INLINE Turns plus(const Turns& other, Vec weight, const Turns& side) const {
        const Turns more = other.scaled(hn::IfThenElse(hn::Lt(side.dot(other), all(0)), hn::Neg(weight), weight));
        return {hn::Add(x, more.x), hn::Add(y, more.y), hn::Add(z, more.z), hn::Add(w, more.w)};
    }

    /// The Hamilton product.
    HWY_INLINE Turns times(const Turns& b) const {
        const auto sum = [](Vec p, Vec q, Vec r, Vec s) HWY_ATTR { return hn::Add(hn::Add(p, q), hn::Sub(r, s)); };
        return {sum(hn::Mul(w, b.x), hn::Mul(x, b.w), hn::Mul(y, b.z), hn::Mul(z, b.y)),
                sum(hn::Mul(w, b.y), hn::Mul(y, b.w), hn::Mul(z, b.x), hn::Mul(x, b.z)),
                sum(hn::Mul(w, b.z), hn::Mul(z, b.w), hn::Mul(x, b.y), hn::Mul(y, b.x)),
                hn::Sub(hn::Sub(hn::Mul(w, b.w), hn::Mul(x, b.x)), hn::Add(hn::Mul(y, b.y), hn::Mul(z, b.z)))};
    }

    /// Stores the rotations with length 1. One of no length stays so, and then counts as no rotation.
    HWY_INLINE void store_normalized(float* first, std::size_t stride) const {
        scaled(hn::Div(all(1), hn::Sqrt(hn::Add(dot(*this), all(1e-30F))))).store(first, stride);
    }

    HWY_INLINE void store(float* first, std::size_t stride) const {
        float* const at = first + PoseLayout::rotation * stride;
        hn::StoreU(x, Floats(), at);
        hn::StoreU(y, Floats(), at + stride);
        hn::StoreU(z, Floats(), at + 2 * stride);
        hn::StoreU(w, Floats(), at + 3 * stride);
    }
};

/// Calls `visit(offset, bone)` for each vector of translations and scales, and `visit_morph(offset)` for each of morph
/// weights. All of those blend linearly.
HWY_INLINE void each_linear(const PoseLayout& layout, const auto& visit, const auto& visit_morph) {
    const std::size_t lanes = hn::Lanes(Floats());
    for (const std::size_t channel : {0, 1, 2, 7, 8, 9}) {
        for (std::size_t bone = 0; bone < layout.stride; bone += lanes) visit(channel * layout.stride + bone, bone);
    }
    for (std::size_t at = layout.first_morph(); at < layout.size; at += lanes) visit_morph(at);
}

void blend(const PoseLayout& layout, std::span<const RowSample> samples, float* out) {
    const Floats d;
    const std::size_t stride = layout.stride;
    for (std::size_t bone = 0; bone < stride; bone += hn::Lanes(d)) {
        Vec t0 = all(0), t1 = t0, t2 = t0, s0 = t0, s1 = t0, s2 = t0;
        Turns turn{t0, t0, t0, t0};
        for (const RowSample& sample : samples) {
            const Vec share = all(sample.share);
            const Vec weight = all(sample.weight);
            const auto channel = [&](std::size_t which) HWY_ATTR {
                const std::size_t at = which * stride + bone;
                return mix(hn::LoadU(d, sample.from + at), hn::LoadU(d, sample.to + at), share);
            };
            const auto add = [&](Vec& sum, std::size_t which)
                                 HWY_ATTR { sum = hn::Add(sum, hn::Mul(channel(which), weight)); };
            add(t0, 0), add(t1, 1), add(t2, 2), add(s0, 7), add(s1, 8), add(s2, 9);
            turn = turn.plus({channel(3), channel(4), channel(5), channel(6)}, weight, turn);
        }
        const auto store = [&](Vec sum, std::size_t which)
                               HWY_ATTR { hn::StoreU(sum, d, out + which * stride + bone); };
        store(t0, 0), store(t1, 1), store(t2, 2), store(s0, 7), store(s1, 8), store(s2, 9);
        turn.store(out + bone, stride);
    }
    // Apart from the loop above, the square roots and divisions of several vectors overlap.
    for (std::size_t bone = 0; bone < stride; bone += hn::Lanes(d))
        Turns::load(out + bone, stride).store_normalized(out + bone, stride);
    for (std::size_t at = layout.first_morph(); at < layout.size; at += hn::Lanes(d)) {
        Vec sum = all(0);
        for (const RowSample& sample : samples) {
            const Vec value = mix(hn::LoadU(d, sample.from + at), hn::LoadU(d, sample.to + at), all(sample.share));
            sum = hn::Add(sum, hn::Mul(value, all(sample.weight)));
        }
        hn::StoreU(sum, d, out + at);
    }
}

void overlay(const PoseLayout& layout, const float* layer, const float* weights, float morph_weight, float* pose) {
    const Floats d;
    const auto move = [&](std::size_t at, Vec weight) HWY_ATTR {
        hn::StoreU(mix(hn::LoadU(d, pose + at), hn::LoadU(d, layer + at), weight), d, pose + at);
    };
    each_linear(
        layout, [&](std::size_t at, std::size_t bone) HWY_ATTR { move(at, hn::LoadU(d, weights + bone)); },
        [&](std::size_t at) HWY_ATTR { move(at, all(morph_weight)); });
    for (std::size_t bone = 0; bone < layout.stride; bone += hn::Lanes(d)) {
        const Vec weight = hn::LoadU(d, weights + bone);
        const Turns under = Turns::load(pose + bone, layout.stride);
        under.scaled(hn::Sub(all(1), weight))
            .plus(Turns::load(layer + bone, layout.stride), weight, under)
            .store_normalized(pose + bone, layout.stride);
    }
}

void add(const PoseLayout& layout, const float* layer, const float* reference, const float* weights, float morph_weight,
         float* pose) {
    const Floats d;
    const auto move = [&](std::size_t at, Vec weight) HWY_ATTR {
        const Vec change = hn::Sub(hn::LoadU(d, layer + at), hn::LoadU(d, reference + at));
        hn::StoreU(hn::Add(hn::LoadU(d, pose + at), hn::Mul(change, weight)), d, pose + at);
    };
    each_linear(
        layout, [&](std::size_t at, std::size_t bone) HWY_ATTR { move(at, hn::LoadU(d, weights + bone)); },
        [&](std::size_t at) HWY_ATTR { move(at, all(morph_weight)); });
    const Turns none{all(0), all(0), all(0), all(1)};
    for (std::size_t bone = 0; bone < layout.stride; bone += hn::Lanes(d)) {
        const Vec weight = hn::LoadU(d, weights + bone);
        const Turns from = Turns::load(reference + bone, layout.stride);
        const Turns change = Turns{hn::Neg(from.x), hn::Neg(from.y), hn::Neg(from.z), from.w}.times(
            Turns::load(layer + bone, layout.stride));
        Turns::load(pose + bone, layout.stride)
            .times(none.scaled(hn::Sub(all(1), weight)).plus(change, weight, none))
            .store_normalized(pose + bone, layout.stride);
    }
}

/// Writes each bone's local matrix, as `LocalToWorld::from` has it, as three rows of four floats. The first rows of all
/// bones come first, and then the second and the third.
void local_matrices(const PoseLayout& layout, const float* row, float* out) {
    const Floats d;
    const std::size_t stride = layout.stride;
    for (std::size_t bone = 0; bone < stride; bone += hn::Lanes(d)) {
        const auto [x, y, z, w] = Turns::load(row + bone, stride);
        const Vec x2 = hn::Add(x, x), y2 = hn::Add(y, y), z2 = hn::Add(z, z);
        const Vec xx = hn::Mul(x, x2), yy = hn::Mul(y, y2), zz = hn::Mul(z, z2);
        const Vec xy = hn::Mul(x, y2), xz = hn::Mul(x, z2), yz = hn::Mul(y, z2);
        const Vec wx = hn::Mul(w, x2), wy = hn::Mul(w, y2), wz = hn::Mul(w, z2);
        const auto channel = [&](std::size_t which) HWY_ATTR { return hn::LoadU(d, row + which * stride + bone); };
        const auto store = [&](std::size_t which, Vec a, Vec b, Vec c) HWY_ATTR {
            hn::StoreInterleaved4(hn::Mul(a, channel(7)), hn::Mul(b, channel(8)), hn::Mul(c, channel(9)),
                                  channel(which), d, out + 4 * (which * stride + bone));
        };
        store(0, hn::Sub(all(1), hn::Add(yy, zz)), hn::Sub(xy, wz), hn::Add(xz, wy));
        store(1, hn::Add(xy, wz), hn::Sub(all(1), hn::Add(xx, zz)), hn::Sub(yz, wx));
        store(2, hn::Sub(xz, wy), hn::Add(yz, wx), hn::Sub(all(1), hn::Add(xx, yy)));
    }
}

// A bone needs its parent's matrix, so from here on the lanes hold the numbers of one matrix, and not bones. It has
// three rows of four floats, and four floats of padding.

/// Multiplies `outer` by the matrix whose rows are `step` floats apart from `inner` on. `out` may be `outer`.
HWY_INLINE void multiply(const float* outer, const float* inner, std::size_t step, float* out) {
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t at = 0; at < 12; at += 4) {
        const float a = outer[at], b = outer[at + 1], c = outer[at + 2], origin = outer[at + 3];
        for (std::size_t i = 0; i < 4; ++i) out[at + i] = a * inner[i] + b * inner[step + i] + c * inner[2 * step + i];
        out[at + 3] += origin;
    }
#else
    const Floats d;
    const auto is_origin = hn::Eq(hn::Broadcast<3>(hn::Iota(d, 0)), hn::Iota(d, 0));
    for (std::size_t at = 0; at < 12; at += hn::Lanes(d)) {
        const Vec rows = hn::Load(d, outer + at);
        const Vec turned = hn::Add(hn::Add(hn::Mul(hn::Broadcast<0>(rows), hn::LoadDup128(d, inner)),
                                           hn::Mul(hn::Broadcast<1>(rows), hn::LoadDup128(d, inner + step))),
                                   hn::Mul(hn::Broadcast<2>(rows), hn::LoadDup128(d, inner + 2 * step)));
        hn::Store(hn::IfThenElse(is_origin, hn::Add(turned, rows), turned), d, out + at);
    }
#endif
}

/// Transposes a matrix of rows into one of columns. With `may_spill` it may write into the matrix after that.
HWY_INLINE void store_columns(const float* rows, mat4x3& out, bool may_spill) {
    if constexpr (max_lanes == 16) {
        static constexpr std::int32_t order[16] = {0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11};
        const Floats d;
        if (may_spill)
            return hn::StoreU(hn::TableLookupLanes(hn::Load(d, rows), hn::SetTableIndices(d, order)), d, &out[0].x);
    }
    const hn::CappedTag<float, 4> d;
    for (std::size_t column = 0; column < 4; column += hn::Lanes(d)) {
        hn::StoreInterleaved3(hn::Load(d, rows + column), hn::Load(d, rows + 4 + column),
                              hn::Load(d, rows + 8 + column), d, &out[static_cast<int>(column)].x);
    }
}

void to_model(const PoseLayout& layout, const Skeleton& skeleton, const float* row, float* scratch, mat4x3* bones) {
    const std::size_t stride = layout.stride;
    float* const matrices = scratch + 12 * stride;
    local_matrices(layout, row, scratch);
    alignas(64) static constexpr float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const std::span<const Skeleton::Bone> all_bones = skeleton.bones;
    for (std::size_t index = 0; index < all_bones.size(); ++index) {
        const Skeleton::Bone& bone = all_bones[index];
        float* const own = matrices + 16 * index;
        const float* outer = bone.parent == Skeleton::no_bone ? identity : matrices + 16 * std::size_t{bone.parent};
        if (bone.offset) [[unlikely]] {
            alignas(16) const glm::mat3x4 offset = glm::transpose(*bone.offset);
            multiply(outer, &offset[0].x, 4, own);
            outer = own;
        }
        multiply(outer, scratch + 4 * index, 4 * stride, own);
        store_columns(own, bones[index], index + 1 < all_bones.size());
    }
}

}  // namespace
}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(blend);
HWY_EXPORT(overlay);
HWY_EXPORT(add);
HWY_EXPORT(to_model);

void blend_rows(SimdTarget simd, const PoseLayout& layout, std::span<const RowSample> samples, float* out) {
    SHOAL_SIMD_DISPATCH(simd, blend)(layout, samples, out);
}

void overlay_row(SimdTarget simd, const PoseLayout& layout, const float* layer, const float* weights,
                 float morph_weight, float* pose) {
    SHOAL_SIMD_DISPATCH(simd, overlay)(layout, layer, weights, morph_weight, pose);
}

void add_row(SimdTarget simd, const PoseLayout& layout, const float* layer, const float* reference,
             const float* weights, float morph_weight, float* pose) {
    SHOAL_SIMD_DISPATCH(simd, add)(layout, layer, reference, weights, morph_weight, pose);
}

void row_to_model(SimdTarget simd, const PoseLayout& layout, const Skeleton& skeleton, const float* row, float* scratch,
                  mat4x3* bones) {
    SHOAL_SIMD_DISPATCH(simd, to_model)(layout, skeleton, row, scratch, bones);
}

}  // namespace shoal::detail
#endif
