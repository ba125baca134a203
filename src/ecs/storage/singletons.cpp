#include <shoal/ecs/detail/singletons.hpp>

#include <algorithm>

#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal::detail {

Singletons::~Singletons() {
    while (!entries_.empty()) remove(*entries_.back().type);
    for (const Entry& allocation : allocations_)
        ::operator delete(allocation.value, std::align_val_t{allocation.type->alignment});
}

void Singletons::fail_missing(const TypeInfo& type) {
    fail({caller_name(), " needs the singleton ", type.name,
          ", which the world does not have. Call set_singleton() first, or ask for a pointer if it may be absent"});
}

void* Singletons::memory_for(const TypeInfo& type) {
    for (const Entry& allocation : allocations_) {
        if (*allocation.type == type) return allocation.value;
    }
    if (!values_.find(type)) values_.insert(type, {});
    allocations_.reserve(allocations_.size() + 1);
    entries_.reserve(allocations_.size() + 1);
    allocations_.push_back(
        {&type, ::operator new(std::max(type.size, type.alignment), std::align_val_t{type.alignment})});
    return allocations_.back().value;
}

void Singletons::mark_constructed(const TypeInfo& type) {
    entries_.push_back({&type, memory_for(type)});
    values_.find(type)->value = entries_.back().value;
}

void Singletons::set(const TypeInfo& type, void* value) {
    void* const old = find(type);
    if (old) destroy_value(type, old);
    void* const memory = memory_for(type);
    if (type.size > 0) move_values(type, memory, static_cast<std::byte*>(value), 1);
    if (!old) mark_constructed(type);
}

bool Singletons::remove(const TypeInfo& type) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return *entry.type == type; });
    if (found == entries_.end()) return false;
    const Entry entry = *found;
    entries_.erase(found);
    values_.find(type)->value = nullptr;
    destroy_value(type, entry.value);
    return true;
}

}  // namespace shoal::detail
