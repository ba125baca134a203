#pragma once

#include <atomic>

#include "physics/support/radix_sort.hpp"

namespace shoal::detail {

/// Collects the results of many jobs into one array, in no stated order. It allocates only when there are far more than
/// ever before.
template <class T>
class ParallelCollector {
public:
    /// One job's buffer. It is flushed to the collector when it is full and when it is destroyed.
    class LocalBuffer {
    public:
        explicit LocalBuffer(ParallelCollector& collector) : collector_(collector) {}
        LocalBuffer(const LocalBuffer&) = delete;
        LocalBuffer& operator=(const LocalBuffer&) = delete;
        ~LocalBuffer() { flush(); }

        void add(const T& item) {
            items_[count_++] = item;
            if (count_ == items_.size()) flush();
        }

    private:
        void flush() {
            if (count_ == 0) return;
            const std::size_t place = collector_.count_.fetch_add(count_, std::memory_order_relaxed);
            if (place + count_ <= collector_.items_.size())
                std::copy_n(items_.data(), count_, &collector_.items_[place]);
            count_ = 0;
        }

        ParallelCollector& collector_;
        std::array<T, 2048 / sizeof(T)> items_;
        std::size_t count_ = 0;
    };

    /// Calls `search()`, whose jobs fill LocalBuffers, and returns what they added. If that does not fit, the array
    /// grows and `search` runs again. If it is more than `limit`, the result is empty and `overflowed` is true.
    template <class F>
    std::span<T> gather(const F& search, std::size_t limit = SIZE_MAX) {
        limit_ = limit;
        if (items_.size() == 0) resize_uninitialized(items_, 1024);
        for (;;) {
            count_ = 0;
            search();
            if (overflowed()) return {};
            if (count_ <= items_.size()) return {items_.data(), count_};
            resize_uninitialized(items_, 2 * count_);
        }
    }

    /// Whether the search has passed its limit, and so may as well stop.
    bool overflowed() const { return count_.load(std::memory_order_relaxed) > limit_; }

private:
    UninitializedVector<T> items_;
    std::atomic<std::size_t> count_ = 0;
    std::size_t limit_ = SIZE_MAX;
};

}  // namespace shoal::detail
