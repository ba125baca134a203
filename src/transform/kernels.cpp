#include "transform/kernels.hpp"

#include "transform/affine.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transform/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <shoal/simd/detail/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

void compose_matrices(const TransformColumns& shared) {
    const TransformColumns chunk = shared;  // A copy, which no store below can change.
    for_each_vector(chunk.matrices.size(), [&](auto d, std::size_t i) HWY_ATTR {
        prefetch_rows(&chunk.matrices[i]);
        const auto zero = hn::Zero(d);
        const auto one = hn::Set(d, 1);
        auto px = zero, py = zero, pz = zero;
        auto x = zero, y = zero, z = zero, w = one;
        auto sx = one, sy = one, sz = one;
        if (chunk.positions) {
            prefetch_rows(&chunk.positions[i]);
            hn::LoadInterleaved3(d, &chunk.positions[i].value.x, px, py, pz);
        }
        if (chunk.rotations) {
            prefetch_rows(&chunk.rotations[i]);
            hn::LoadInterleaved4(d, &chunk.rotations[i].value.x, x, y, z, w);
        }
        if (chunk.scales) {
            prefetch_rows(&chunk.scales[i]);
            hn::LoadInterleaved3(d, &chunk.scales[i].value.x, sx, sy, sz);
        }

        const auto x2 = hn::Add(x, x), y2 = hn::Add(y, y), z2 = hn::Add(z, z);
        const auto xx = hn::Mul(x, x2), yy = hn::Mul(y, y2), zz = hn::Mul(z, z2);
        const auto xy = hn::Mul(x, y2), xz = hn::Mul(x, z2), yz = hn::Mul(y, z2);
        const auto wx = hn::Mul(w, x2), wy = hn::Mul(w, y2), wz = hn::Mul(w, z2);

        // Twelve values an entity are interleaved in two steps: the four columns of each row, then the three rows.
        HWY_ALIGN float rows[3][4 * max_lanes];
        hn::StoreInterleaved4(hn::Mul(hn::Sub(one, hn::Add(yy, zz)), sx), hn::Mul(hn::Sub(xy, wz), sy),
                              hn::Mul(hn::Add(xz, wy), sz), px, d, rows[0]);
        hn::StoreInterleaved4(hn::Mul(hn::Add(xy, wz), sx), hn::Mul(hn::Sub(one, hn::Add(xx, zz)), sy),
                              hn::Mul(hn::Sub(yz, wx), sz), py, d, rows[1]);
        hn::StoreInterleaved4(hn::Mul(hn::Sub(xz, wy), sx), hn::Mul(hn::Add(yz, wx), sy),
                              hn::Mul(hn::Sub(one, hn::Add(xx, yy)), sz), pz, d, rows[2]);
        auto* out = reinterpret_cast<float*>(&chunk.matrices[i]);
        for (std::size_t column = 0; column < 4 * hn::Lanes(d); column += hn::Lanes(d)) {
            hn::StoreInterleaved3(hn::Load(d, rows[0] + column), hn::Load(d, rows[1] + column),
                                  hn::Load(d, rows[2] + column), d, out + 3 * column);
        }
    });
}

void multiply_matrices(std::span<const mat4x3* const> parents, const LocalToWorld* locals, LocalToWorld* out) {
    for (std::size_t i = 0; i < parents.size(); ++i) {
        if (!parents[i]) continue;
#if HWY_TARGET == HWY_SCALAR
        out[i].value = multiply_affine(*parents[i], locals[i].value);
#else
        // A column goes in the first three lanes of a vector. The last column is loaded and stored one float early, so
        // as to stay inside the matrix.
        const hn::FixedTag<float, 4> d;
        const auto* const parent = reinterpret_cast<const float*>(parents[i]);
        const auto x = hn::LoadU(d, parent), y = hn::LoadU(d, parent + 3), z = hn::LoadU(d, parent + 6);
        const auto turn = [&](int column) HWY_ATTR {
            const vec3& v = locals[i].value[column];
            return dot(x, y, z, hn::Set(d, v.x), hn::Set(d, v.y), hn::Set(d, v.z));
        };
        const auto first = turn(0), second = turn(1), third = turn(2);
        const auto origin = hn::Add(turn(3), hn::ShiftRightLanes<1>(d, hn::LoadU(d, parent + 8)));
        auto* const result = reinterpret_cast<float*>(out + i);
        hn::StoreU(first, d, result);
        hn::StoreU(second, d, result + 3);
        hn::StoreU(third, d, result + 6);
        hn::StoreU(hn::CombineShiftRightBytes<12>(d, origin, hn::ShiftLeftLanes<1>(d, third)), d, result + 8);
#endif
    }
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail {

HWY_EXPORT(compose_matrices);
HWY_EXPORT(multiply_matrices);

void compose_matrices(SimdTarget simd, const TransformColumns& transforms) {
    SHOAL_SIMD_DISPATCH(simd, compose_matrices)(transforms);
}

void multiply_matrices(SimdTarget simd, std::span<const mat4x3* const> parents, const LocalToWorld* locals,
                       LocalToWorld* out) {
    SHOAL_SIMD_DISPATCH(simd, multiply_matrices)(parents, locals, out);
}

}  // namespace shoal::detail
#endif
