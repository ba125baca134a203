#include "animation/blend_kernels.hpp"

#include <shoal/simd.hpp>

#include <cstring>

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
        const Turns unit = scaled(hn::Div(all(1), hn::Sqrt(hn::Add(dot(*this), all(1e-30F)))));
        float* const at = first + PoseLayout::rotation * stride;
        hn::StoreU(unit.x, Floats(), at);
        hn::StoreU(unit.y, Floats(), at + stride);
        hn::StoreU(unit.z, Floats(), at + 2 * stride);
        hn::StoreU(unit.w, Floats(), at + 3 * stride);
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
        turn.store_normalized(out + bone, stride);
    }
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

/// Writes the nine numbers of each bone's three axes, as `LocalToWorld::from` has them, an array for each.
void local_axes(const PoseLayout& layout, const float* row, float* axes) {
    const Floats d;
    const std::size_t stride = layout.stride;
    for (std::size_t bone = 0; bone < stride; bone += hn::Lanes(d)) {
        const auto [x, y, z, w] = Turns::load(row + bone, stride);
        const Vec x2 = hn::Add(x, x), y2 = hn::Add(y, y), z2 = hn::Add(z, z);
        const Vec xx = hn::Mul(x, x2), yy = hn::Mul(y, y2), zz = hn::Mul(z, z2);
        const Vec xy = hn::Mul(x, y2), xz = hn::Mul(x, z2), yz = hn::Mul(y, z2);
        const Vec wx = hn::Mul(w, x2), wy = hn::Mul(w, y2), wz = hn::Mul(w, z2);
        const auto store = [&](std::size_t axis, Vec a, Vec b, Vec c) HWY_ATTR {
            const Vec scale = hn::LoadU(d, row + (PoseLayout::scale + axis) * stride + bone);
            float* const at = axes + 3 * axis * stride + bone;
            hn::StoreU(hn::Mul(a, scale), d, at);
            hn::StoreU(hn::Mul(b, scale), d, at + stride);
            hn::StoreU(hn::Mul(c, scale), d, at + 2 * stride);
        };
        store(0, hn::Sub(all(1), hn::Add(yy, zz)), hn::Add(xy, wz), hn::Sub(xz, wy));
        store(1, hn::Sub(xy, wz), hn::Sub(all(1), hn::Add(xx, zz)), hn::Add(yz, wx));
        store(2, hn::Add(xz, wy), hn::Sub(yz, wx), hn::Sub(all(1), hn::Add(xx, yy)));
    }
}

/// A bone needs its parent's matrix, so here the lanes hold the x, y and z of a column, and not bones. Each column is
/// padded to four floats in `scratch`, from where its children read it.
void to_model(const PoseLayout& layout, const Skeleton& skeleton, const float* row, float* scratch, mat4x3* bones) {
    const std::size_t stride = layout.stride;
    const float* const axes = scratch;
    float* const padded = scratch + 12 * stride;
    local_axes(layout, row, scratch);

    const hn::CappedTag<float, 4> d;
    // Writes the columns of `outer` times a matrix, whose numbers `at(column, row)` gives.
    const auto compose = [&](const float* outer, const auto& at, float* out) HWY_ATTR {
        for (std::size_t part = 0; part < 4; part += hn::Lanes(d)) {
            const auto x = hn::LoadU(d, outer + part), y = hn::LoadU(d, outer + 4 + part),
                       z = hn::LoadU(d, outer + 8 + part);
            const auto origin = hn::LoadU(d, outer + 12 + part);
            const auto turned = [&](int column) HWY_ATTR {
                return hn::Add(hn::Add(hn::Mul(x, hn::Set(d, at(column, 0))), hn::Mul(y, hn::Set(d, at(column, 1)))),
                               hn::Mul(z, hn::Set(d, at(column, 2))));
            };
            const auto a = turned(0), b = turned(1), c = turned(2), moved = hn::Add(turned(3), origin);
            hn::StoreU(a, d, out + part);
            hn::StoreU(b, d, out + 4 + part);
            hn::StoreU(c, d, out + 8 + part);
            hn::StoreU(moved, d, out + 12 + part);
        }
    };
    static constexpr float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0};
    const std::size_t count = skeleton.bones.size();
    for (std::size_t index = 0; index < count; ++index) {
        const Skeleton::Bone& bone = skeleton.bones[index];
        float* const own = padded + 16 * index;
        const float* outer = bone.parent == Skeleton::no_bone ? identity : padded + 16 * std::size_t{bone.parent};
        if (bone.offset) {
            compose(outer, [&offset = *bone.offset](int column, int part) { return offset[column][part]; }, own);
            outer = own;
        }
        compose(
            outer,
            [&](int column, int part) {
                return (column == 3 ? row : axes + 3 * stride * column)[part * stride + index];
            },
            own);
        // Each column spills a float into the next, which the next overwrites.
        auto* const out = reinterpret_cast<std::byte*>(bones + index);
        for (std::size_t column = 0; column < 3; ++column) std::memcpy(out + 12 * column, own + 4 * column, 16);
        std::memcpy(out + 36, own + 12, 12);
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
