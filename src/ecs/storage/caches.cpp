#include <shoal/ecs/detail/caches.hpp>

#include <mutex>
#include <vector>

namespace shoal::detail {

struct Caches::Table {
    /// Recursive, since one cache's constructor may ask for another.
    std::recursive_mutex mutex;
    std::vector<std::pair<const TypeInfo*, std::shared_ptr<void>>> entries;
};

Caches::Caches() : table_(std::make_unique<Table>()) {}

Caches::~Caches() { clear(); }

void* Caches::find(const TypeInfo& key, FunctionRef<std::shared_ptr<void>()> make) const {
    const std::lock_guard lock(table_->mutex);
    for (const auto& [type, cache] : table_->entries) {
        if (*type == key) return cache.get();
    }
    std::shared_ptr<void> made = make();
    return table_->entries.emplace_back(&key, std::move(made)).second.get();
}

void Caches::clear() {
    while (!table_->entries.empty()) table_->entries.pop_back();
}

}  // namespace shoal::detail
