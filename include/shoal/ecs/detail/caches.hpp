#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/type_map.hpp>

#include <memory>

namespace shoal::detail {

/// Lends its TypeInfo to the cache T, which may be a type that cannot be moved.
template <class T>
struct CacheKey {};

/// The objects of `World::cache`, one for each type.
class Caches {
public:
    Caches();
    ~Caches();

    /// The cache with this key, which `make` supplies if there is none. Any thread may call this.
    void* find(const TypeInfo& key, FunctionRef<std::shared_ptr<void>()> make) const;
    /// Destroys all caches, from the newest to the oldest.
    void clear();

private:
    struct Table;

    std::unique_ptr<Table> table_;
};

}  // namespace shoal::detail
