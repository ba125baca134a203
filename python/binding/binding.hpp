#pragma once

#include <shoal/gym.hpp>

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "calls.hpp"

// The native half of the Python package. Its Python half is the API, and python/shoal/_native.pyi describes this one.
namespace shoal::python {

/// A NumPy array that Python has passed, which is read in place.
template <class T, std::size_t dimensions>
using Given = nb::ndarray<const T, nb::ndim<dimensions>, nb::c_contig, nb::device::cpu>;

/// Settings or options, as (name, value) in text.
using TextPairs = std::vector<std::pair<std::string, std::string>>;

inline std::vector<Assignment> to_assignments(const TextPairs& pairs) {
    std::vector<Assignment> assignments;
    for (const auto& [name, value] : pairs) assignments.push_back({name, value});
    return assignments;
}

/// A NumPy array that owns its memory, and that is yet to be filled.
template <class T>
class NewArray {
public:
    explicit NewArray(std::vector<std::size_t> shape) : shape_(std::move(shape)) {
        for (const std::size_t side : shape_) size_ *= side;
        elements_ = std::make_unique_for_overwrite<T[]>(size_);
    }

    std::span<T> elements() const { return {elements_.get(), size_}; }

    nb::object release() && {
        T* const first = elements_.get();
        const nb::capsule owner(elements_.release(), [](void* memory) noexcept { delete[] static_cast<T*>(memory); });
        return nb::ndarray<nb::numpy, T>(first, shape_.size(), shape_.data(), owner).cast();
    }

private:
    std::vector<std::size_t> shape_;
    std::size_t size_ = 1;
    std::unique_ptr<T[]> elements_;
};

/// A one-dimensional NumPy array with copies of some values, converted to T.
template <class T>
nb::object to_array(const auto& values) {
    NewArray<T> array({std::size(values)});
    std::ranges::copy(values, array.elements().begin());
    return std::move(array).release();
}

/// An image of three bytes a pixel, as an array of the shape (height, width, 3).
inline NewArray<std::uint8_t> new_picture(int width, int height) {
    if (std::min(width, height) < 16 || std::max(width, height) > 8192)
        refuse({"a picture's sides must be from 16 to 8192 pixels, not ", width, " by ", height});
    return NewArray<std::uint8_t>({static_cast<std::size_t>(height), static_cast<std::size_t>(width), 3});
}

/// A job system of so many threads, or with 0, of one for each core.
inline std::unique_ptr<JobSystem> make_jobs(int threads) {
    if (threads < 0 || threads > JobSystem::max_threads)
        refuse({"threads must be from 1 to ", JobSystem::max_threads, ", or 0 for one a core, not ", threads});
    return std::make_unique<JobSystem>(JobOptions{.threads = threads});
}

/// The games and environments of this module.
const Catalog& catalog();

void bind_environments(nb::module_& module);
void bind_worlds(nb::module_& module);

}  // namespace shoal::python
