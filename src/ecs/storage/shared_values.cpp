#include "ecs/storage/shared_values.hpp"

#include <shoal/core/float_mode.hpp>

#include <mutex>
#include <unordered_map>

#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal::detail {

struct SharedValues::Table {
    std::mutex mutex;
    std::unordered_multimap<std::uint64_t, Interned*> by_hash;
};

/// One interned shared value, whose destructor removes it from the table.
class SharedValues::Interned : public std::enable_shared_from_this<Interned> {
public:
    Interned(std::shared_ptr<Table> table, std::uint64_t hash, const TypeInfo& type, const void* original)
        : value(type, original), table_(std::move(table)), hash_(hash) {}
    Interned(const Interned&) = delete;
    Interned& operator=(const Interned&) = delete;

    ~Interned() {
        const std::lock_guard lock(table_->mutex);
        for (auto [entry, end] = table_->by_hash.equal_range(hash_); entry != end; ++entry) {
            if (entry->second != this) continue;
            table_->by_hash.erase(entry);
            break;
        }
    }

    ValueCopy value;

private:
    std::shared_ptr<Table> table_;
    std::uint64_t hash_;
};

SharedValues::SharedValues() : table_(std::make_shared<Table>()) {}

// Values that compare equal but hash apart, as 0 and -0 do, are interned apart. Otherwise the state hash would depend
// on which of them the world met first.
SharedValue SharedValues::intern(const TypeInfo& type, const void* value) {
    const DefaultFloatMode float_mode;  // A host may take subnormal numbers for zero when it compares them.
    Hasher hasher;
    hasher.add(type.hash);
    if (type.schema) hash_value(hasher, type.schema(), value);

    std::shared_ptr<Interned> found;  // Declared before the lock, since its destructor may take the mutex.
    const std::lock_guard lock(table_->mutex);
    for (auto [entry, end] = table_->by_hash.equal_range(hasher.value()); entry != end && !found; ++entry) {
        ValueCopy& known = entry->second->value;
        // The weak pointer has expired if another thread has just released the value, and waits for the mutex to remove
        // it.
        if (known.type() == type && type.operations.equal(known.get(), value))
            found = entry->second->weak_from_this().lock();
    }
    if (!found) {
        SHOAL_REQUIRE(type.operations.equal(value, value), caller_name(), " cannot share a value of ", type.name,
                      " that does not equal itself. Does it hold a NaN?");
        found = std::make_shared<Interned>(table_, hasher.value(), type, value);
        table_->by_hash.emplace(hasher.value(), found.get());
    }
    const void* const address = found->value.get();
    return {std::move(found), address};
}

std::size_t SharedValues::size() const {
    const std::lock_guard lock(table_->mutex);
    return table_->by_hash.size();
}

}  // namespace shoal::detail
