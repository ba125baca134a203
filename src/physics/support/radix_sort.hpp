#pragma once

#include <shoal/core/detail/uninitialized_vector.hpp>
#include <shoal/jobs/job_system.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace shoal::detail {

/// Resizes an array to `count` elements, which it does not initialise. The old values are lost if it has to grow.
template <class T>
std::span<T> resize_uninitialized(UninitializedVector<T>& array, std::size_t count) {
    array.shorten(array.size());
    return {array.extend(count), count};
}

/// A parallel LSD radix sort by `key(item)`, a 64-bit number. Bits that all keys share cost nothing. Equal keys come in
/// the order that they had. `spare` is scratch memory.
template <class T, class Key>
void radix_sort(std::span<T> items, UninitializedVector<T>& spare, JobSystem& jobs, const Key& key) {
    constexpr std::size_t few = 512;
    constexpr std::size_t max_parts = 8;
    constexpr int digit_bits = 10;
    constexpr std::size_t digits = std::size_t{1} << digit_bits;
    if (std::ranges::is_sorted(items, {}, key)) return;
    if (items.size() <= few) {
        const std::span<T> old = resize_uninitialized(spare, items.size());
        std::ranges::copy(items, old.begin());
        std::array<std::pair<std::uint64_t, std::size_t>, few> order;
        for (std::size_t i = 0; i < old.size(); ++i) order[i] = {key(old[i]), i};
        std::ranges::sort(std::span(order).first(old.size()));
        for (std::size_t i = 0; i < old.size(); ++i) items[i] = old[order[i].second];
        return;
    }

    std::uint64_t varying = 0;
    for (const T& item : items) varying |= key(item) ^ key(items[0]);

    const std::size_t wanted = std::min(max_parts, static_cast<std::size_t>(jobs.thread_count()));
    // An array that fits in one core's cache is sorted faster there than by cores that pass its lines around.
    const std::size_t batch = std::max<std::size_t>(131'072, items.size() / wanted + 1);
    const std::size_t parts = (items.size() + batch - 1) / batch;
    std::array<std::array<std::uint32_t, digits>, max_parts> places;
    std::span<T> from = items;
    std::span<T> to = resize_uninitialized(spare, items.size());
    while (varying != 0) {
        const int shift = std::countr_zero(varying);
        varying &= ~(std::uint64_t{digits - 1} << shift);
        jobs.parallel_for(items.size(), batch, [&places, &key, from, batch, shift](std::size_t begin, std::size_t end) {
            auto& counts = places[begin / batch];
            counts.fill(0);
            for (std::size_t i = begin; i < end; ++i) ++counts[(key(from[i]) >> shift) % digits];
        });
        std::uint32_t place = 0;
        for (std::size_t digit = 0; digit < digits; ++digit) {
            for (std::size_t part = 0; part < parts; ++part) place += std::exchange(places[part][digit], place);
        }
        jobs.parallel_for(items.size(), batch,
                          [&places, &key, from, to, batch, shift](std::size_t begin, std::size_t end) {
                              auto& next = places[begin / batch];
                              for (const T& item : from.subspan(begin, end - begin)) {
                                  to[next[(key(item) >> shift) % digits]++] = item;
                              }
                          });
        std::swap(from, to);
    }
    if (from.data() != items.data()) std::ranges::copy(from, items.begin());
}

}  // namespace shoal::detail
