#include <shoal/ecs/commands.hpp>

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/float_mode.hpp>

#include <numeric>

#include "ecs/commands/placeholder.hpp"
#include "ecs/commands/playback.hpp"
#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/value_operations.hpp"

namespace shoal {
namespace {

/// A fresh tag for a buffer's placeholders, from the world's change clock, which gives each caller a new reading. The
/// reading is multiplied by a factor coprime to `max_tag`, so that a placeholder does not look like a pair of everyday
/// numbers.
std::uint32_t new_tag(const World& world) {
    constexpr std::uint64_t range = detail::placeholder::max_tag;
    constexpr std::uint64_t factor = 2'592'221;
    static_assert(std::gcd(range, factor) == 1);
    return static_cast<std::uint32_t>(detail::WorldInternals::storage(world).advance_clock() % range * factor % range) +
           1;
}

}  // namespace

Commands::Commands(World& world) : world_(world), tag_(new_tag(world)) {}

Commands::~Commands() { drop_records(); }

Commands::Recorded Commands::begin_record(const detail::CommandPayload& payload) {
    SHOAL_REQUIRE(!applying_, detail::caller_name(),
                  " cannot record in Commands that are being applied. Change the world directly");
    if (payload.needs_destroying && !needs_destroying_.load(std::memory_order_relaxed)) {
        needs_destroying_.store(true, std::memory_order_relaxed);
    }
    const auto [memory, address] = log_.append(payload.size, payload.alignment);
    return {*::new (memory) detail::Command{}, detail::placeholder::make(tag_, address)};
}

SkippedCommands Commands::apply() {
    SHOAL_REQUIRE(!applying_, detail::caller_name(), " cannot apply Commands that are being applied");
    detail::WorldInternals::storage(world_).require_unfrozen("apply commands");
    if (empty()) return {};
    const DefaultFloatMode float_mode;
    applying_ = true;
    const detail::ScopeGuard finish([&] {
        applying_ = false;
        clear();
    });
    return detail::CommandPlayer(*this).run();
}

void Commands::clear() {
    SHOAL_REQUIRE(!applying_, detail::caller_name(), " cannot clear Commands that are being applied");
    drop_records();
    tag_ = new_tag(world_);
}

void Commands::drop_records() {
    if (needs_destroying_.exchange(false, std::memory_order_relaxed)) {
        log_.read([](std::span<void* const> records) {
            for (void* record : records) {
                auto& command = *static_cast<detail::Command*>(record);
                const detail::TypeList types = command.payload->types;
                for (std::size_t i = 0; i < types.size(); ++i) detail::destroy_value(*types[i], command.value(i));
            }
        });
    }
    log_.clear();
}

}  // namespace shoal
