#pragma once

#include <shoal/core/flat_fields.hpp>
#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>

#include <span>
#include <string>
#include <vector>

namespace shoal {

/// The bounds of a field of an observation or an action, and of every number inside that field.
struct FieldRange {
    /// The field's path, such as "speed", "velocity[1]" or "nearest.offset". An empty path means every field.
    std::string path;
    double low = -1;
    double high = 1;
};

/// One number of an observation or an action, with its bounds.
struct BoundedField : FlatField {
    double low = 0;
    double high = 0;
};

/// A type that an observation or an action can have: a reflected struct of numbers, bools, enums and arrays of those.
template <class T>
concept SpaceValue =
    Reflected<T> && std::is_class_v<T> && std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T>;

/// How the fields of an observation are shared out between arrays.
enum class ObservationLayout : std::uint8_t {
    /// One vector of floats: Gymnasium's Box.
    flat,
    /// An array for each field of the struct: Gymnasium's Dict. A field that is an array of numbers keeps its shape,
    /// and one of bytes stays bytes, as an image should.
    dictionary
};

/// The arrays that a learner sees in place of the values of a reflected type.
class ObservationSpace {
public:
    /// The most numbers in one observation.
    static constexpr std::size_t max_numbers = std::size_t{1} << 20;

    /// One array of an observation.
    struct Array {
        /// The name of the field that the array holds. Empty in a flat space.
        std::string name;
        std::vector<std::size_t> shape;
        /// Whether the elements are bytes, and not floats.
        bool has_bytes = false;
        /// The elements, in row-major order.
        std::vector<BoundedField> fields;
    };

    /// The space of T. A number without a range has the bounds of its type. Of two ranges for one number the later
    /// holds.
    template <SpaceValue T>
    static Result<ObservationSpace> of(std::span<const FieldRange> ranges = {},
                                       ObservationLayout layout = ObservationLayout::flat) {
        return make(detail::registration_of<T>, ranges, layout);
    }

    const TypeRegistration& type() const { return *type_; }
    std::span<const Array> arrays() const { return arrays_; }

    /// Writes one array for each of `count` observations, one after another, with each number clamped to its bounds.
    /// `out` has room for that many floats, or bytes.
    void encode(const void* observations, std::size_t count, std::size_t array, void* out) const;

private:
    /// Elements of an array that are of one type and are neighbours in the observation too.
    struct Run {
        FlatField first;
        std::vector<float> low;
        std::vector<float> high;
    };

    static Result<ObservationSpace> make(const TypeRegistration& type, std::span<const FieldRange> ranges,
                                         ObservationLayout layout);
    static std::vector<Run> runs_of(const Array& array);

    const TypeRegistration* type_ = nullptr;
    std::vector<Array> arrays_;
    /// The runs of each array.
    std::vector<std::vector<Run>> runs_;
};

/// The numbers that a learner gives in place of the values of a reflected type.
///
/// A type without floats has a *discrete* space, in which each number counts a field's choices from 0. In any other
/// space each number is a float, and a bool, enum or integer takes its choice from equal shares of -1 to 1.
class ActionSpace {
public:
    /// The most numbers in one action, and the most choices for one number.
    static constexpr std::size_t max_numbers = 65'536;
    static constexpr std::int64_t max_choices = 65'536;

    /// One number of an action. Its bounds are those of what the learner gives.
    struct Number : BoundedField {
        /// The values of a bool, enum or integer. Empty for a float.
        std::vector<std::int64_t> choices = {};
    };

    /// The space of T. A float goes from -1 to 1 unless it has a range, and an integer needs one.
    template <SpaceValue T>
    static Result<ActionSpace> of(std::span<const FieldRange> ranges = {}) {
        return make(detail::registration_of<T>, ranges);
    }

    const TypeRegistration& type() const { return *type_; }
    bool is_discrete() const { return is_discrete_; }
    std::span<const Number> numbers() const { return numbers_; }

    /// Fills in an action from as many `numbers` as the space has. A continuous space clamps them to its bounds. The
    /// error names a number that is not finite or is no choice, or is that of the type's `shoal_validate`.
    Status decode(const double* numbers, void* action) const;

private:
    static Result<ActionSpace> make(const TypeRegistration& type, std::span<const FieldRange> ranges);

    const TypeRegistration* type_ = nullptr;
    bool is_discrete_ = false;
    std::vector<Number> numbers_;
};

}  // namespace shoal
