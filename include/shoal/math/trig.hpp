#pragma once

/// Trigonometry that gives the same bits on every platform, which `<cmath>` and GLM do not. Angles are in radians.
/// Results are within one unit in the last place; for `sin`, `cos` and `tan`, of angles up to 100,000.
namespace shoal::math {

inline constexpr float pi = 3.14159265358979323846F;

constexpr float radians(float degrees) { return degrees * (pi / 180); }
constexpr float degrees(float radians) { return radians * (180 / pi); }

float sin(float angle);
float cos(float angle);
float tan(float angle);

struct SinCos {
    float sin;
    float cos;
};
/// The results of `sin` and `cos`, for the cost of one.
SinCos sin_cos(float angle);

/// `asin` and `acos` clamp their argument to [-1, 1], so a dot product that rounding has pushed outside gives no NaN.
float asin(float sine);
float acos(float cosine);

float atan(float slope);
/// The angle of the point (x, y), in [-pi, pi]. Zeros and infinities are treated as std::atan2 treats them.
float atan2(float y, float x);

}  // namespace shoal::math
