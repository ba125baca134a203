#include <shoal/ecs/detail/singletons.hpp>

#include <algorithm>

#include "ecs/running_systems.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {

Singletons::~Singletons() {
    while (!entries_.empty()) remove(*entries_.back().type);
    for (const Entry& home : homes_) ::operator delete(home.value, std::align_val_t{home.type->alignment});
}

void Singletons::fail_missing(const TypeInfo& type) {
    fail({caller_name(), " needs the singleton ", type.name,
          ", which the world does not have. Call set_singleton() first, or ask for a pointer if it may be absent"});
}

void* Singletons::home_of(const TypeInfo& type) {
    for (const Entry& home : homes_) {
        if (*home.type == type) return home.value;
    }
    if (!values_.find(type)) values_.insert(type, {});
    homes_.reserve(homes_.size() + 1);
    entries_.reserve(homes_.size() + 1);
    homes_.push_back({&type, ::operator new(std::max(type.size, type.alignment), std::align_val_t{type.alignment})});
    return homes_.back().value;
}

void Singletons::adopt(const TypeInfo& type) {
    entries_.push_back({&type, home_of(type)});
    values_.find(type)->value = entries_.back().value;
}

void Singletons::set(const TypeInfo& type, void* value) {
    void* const old = find(type);
    if (old) destroy_value(type, old);
    move_values(type, home_of(type), static_cast<std::byte*>(value), 1);
    if (!old) adopt(type);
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
