#include <shoal/ecs/detail/singletons.hpp>

#include <algorithm>

#include "ecs/running_systems.hpp"

namespace shoal::detail {

Singletons::~Singletons() {
    while (!entries_.empty()) remove(*entries_.back().type);
}

void Singletons::fail_missing(const TypeInfo& type) {
    fail({caller_name(), " needs the singleton ", type.name,
          ", which the world does not have. Call set_singleton() first, or ask for a pointer if it may be absent"});
}

void Singletons::adopt(const Entry& entry) {
    entries_.push_back(entry);
    void** slot = values_.find(*entry.type);
    (slot ? *slot : values_.insert(*entry.type, nullptr)) = entry.value;
}

bool Singletons::remove(const TypeInfo& type) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return *entry.type == type; });
    if (found == entries_.end()) return false;
    const Entry entry = *found;
    entries_.erase(found);
    *values_.find(type) = nullptr;
    entry.release(entry.value);
    return true;
}

}  // namespace shoal::detail
