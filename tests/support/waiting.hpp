#pragma once

#include <chrono>
#include <thread>

namespace support {

/// Waits for another thread to make a condition true. The limit only keeps a broken test from hanging.
template <class Condition>
bool eventually(const Condition& condition) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > limit) return false;
        std::this_thread::yield();
    }
    return true;
}

}  // namespace support
