#include <shoal/math/trig.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

// Everything here is built from operations that IEEE 754 defines exactly. Working in double leaves so many spare digits
// that plain Taylor series will do.
namespace shoal::math {
namespace {

constexpr double half_pi = std::numbers::pi / 2;

struct SineCosine {
    double sine;
    double cosine;
};

SineCosine sine_cosine(double angle) {
    if (!std::isfinite(angle))
        return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
    if (std::abs(angle) > 1e6) angle = std::fmod(angle, 4 * half_pi);

    // Cody-Waite range reduction, with pi/2 in two parts. The first has 33 bits, so its product with the count of
    // quarter turns is exact.
    constexpr double half_pi_head = 0x1.921fb544p0;
    constexpr double half_pi_tail = 0x1.0b4611a626331p-34;
    const int quarters = static_cast<int>(angle * (1 / half_pi) + std::copysign(0.5, angle));
    const double rest = angle - quarters * half_pi_head - quarters * half_pi_tail;

    const double square = rest * rest;
    double sine = 1;
    double cosine = 1;
#pragma GCC unroll 6
    for (int n = 12; n > 0; n -= 2) {
        sine = 1 - square * (1.0 / (n * (n + 1))) * sine;
        cosine = 1 - square * (1.0 / (n * (n - 1))) * cosine;
    }
    sine *= rest;

    switch (quarters & 3) {
        case 0: return {sine, cosine};
        case 1: return {cosine, -sine};
        case 2: return {-sine, -cosine};
        default: return {-cosine, sine};
    }
}

/// The arctangent of a slope in [0, 1].
double shallow_atan(double slope) {
    // Halving the angle brings the slope under 0.42, where the series converges quickly.
    const double half = slope / (1 + std::sqrt(1 + slope * slope));
    double sum = 0;
#pragma GCC unroll 12
    for (int n = 23; n > 0; n -= 2) sum = 1.0 / n - half * half * sum;
    return 2 * half * sum;
}

float angle_of(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return std::numeric_limits<float>::quiet_NaN();
    const double across = std::abs(x);
    const double up = std::abs(y);
    double angle = 0;
    if (up == across) {
        angle = up == 0 ? 0 : half_pi / 2;
    } else {
        angle = up < across ? shallow_atan(up / across) : half_pi - shallow_atan(across / up);
    }
    return static_cast<float>(std::copysign(std::signbit(x) ? 2 * half_pi - angle : angle, y));
}

}  // namespace

float sin(float angle) { return static_cast<float>(sine_cosine(angle).sine); }

float cos(float angle) { return static_cast<float>(sine_cosine(angle).cosine); }

SinCos sin_cos(float angle) {
    const auto [sine, cosine] = sine_cosine(angle);
    return {static_cast<float>(sine), static_cast<float>(cosine)};
}

float tan(float angle) {
    const auto [sine, cosine] = sine_cosine(angle);
    return static_cast<float>(sine / cosine);
}

float asin(float sine) {
    const double y = std::clamp(sine, -1.0F, 1.0F);
    return angle_of(y, std::sqrt(1 - y * y));
}

float acos(float cosine) {
    const double x = std::clamp(cosine, -1.0F, 1.0F);
    return angle_of(std::sqrt(1 - x * x), x);
}

float atan(float slope) { return angle_of(slope, 1); }

float atan2(float y, float x) { return angle_of(y, x); }

}  // namespace shoal::math
