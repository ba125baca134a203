#pragma once

#include <mutex>
#include <unordered_map>

#include "ecs/values.hpp"

namespace shoal::detail {

/// Keeps one copy of each shared value that a world has met, so that an address can stand for the value.
class SharedValues {
public:
    /// The world's copy, which lasts as long as the world. Any thread may call this.
    const void* intern(const TypeInfo& type, const void* value);

private:
    std::mutex mutex_;
    std::unordered_multimap<std::uint64_t, ValueCopy> by_hash_;
};

}  // namespace shoal::detail
