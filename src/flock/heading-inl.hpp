// The heading of a boid, for the kernels that steer and move it. The guard lets this in once for each target.
#if defined(SHOAL_FLOCK_HEADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_FLOCK_HEADING_INL
#undef SHOAL_FLOCK_HEADING_INL
#else
#define SHOAL_FLOCK_HEADING_INL
#endif

#include <shoal/simd/detail/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::HWY_NAMESPACE {

/// Scales a velocity to length 1, and returns the length it had. A boid at rest faces +z.
template <class D, class V>
HWY_INLINE V to_heading(D d, V& x, V& y, V& z) {
    const V squared = dot(x, y, z, x, y, z);
    const auto at_rest = hn::Lt(squared, hn::Set(d, 1e-30F));
    const V speed = hn::Sqrt(squared);
    const V inverse = hn::IfThenZeroElse(at_rest, hn::Div(hn::Set(d, 1), speed));
    x = hn::Mul(x, inverse);
    y = hn::Mul(y, inverse);
    z = hn::IfThenElse(at_rest, hn::Set(d, 1), hn::Mul(z, inverse));
    return hn::IfThenZeroElse(at_rest, speed);
}

}  // namespace shoal::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
