#include <shoal/ecs/commands.hpp>

#include <shoal/core/detail/on_exit.hpp>
#include <shoal/core/float_mode.hpp>

#include <numeric>

#include "ecs/placeholder.hpp"
#include "ecs/playback.hpp"
#include "ecs/running_systems.hpp"
#include "ecs/values.hpp"

namespace shoal {
namespace {

/// The world's clock gives a new reading to everyone who asks. It is spread out by a factor that shares none with
/// `max_tag`, so that a placeholder does not look like a pair of everyday numbers.
std::uint32_t new_tag(const World& world) {
    constexpr std::uint64_t range = detail::placeholder::max_tag;
    constexpr std::uint64_t factor = 2'592'221;
    static_assert(std::gcd(range, factor) == 1);
    return static_cast<std::uint32_t>(detail::Inside::storage(world).advance_clock() % range * factor % range) + 1;
}

}  // namespace

Commands::Commands(World& world) : world_(world), tag_(new_tag(world)) {}

Commands::~Commands() { drop_records(); }

Commands::Recorded Commands::begin_record(const detail::Payload& payload) {
    SHOAL_REQUIRE(!applying_, detail::caller_name(),
                  " cannot record in Commands that are being applied. Change the world directly");
    if (payload.needs_destroying && !needs_destroying_.load(std::memory_order_relaxed)) {
        needs_destroying_.store(true, std::memory_order_relaxed);
    }
    const auto [memory, address] = journal_.append(payload.size, payload.alignment);
    return {*::new (memory) detail::Command{}, detail::placeholder::make(tag_, address)};
}

SkippedCommands Commands::apply() {
    SHOAL_REQUIRE(!applying_, detail::caller_name(), " cannot apply Commands that are being applied");
    detail::Inside::storage(world_).require_unfrozen("apply commands");
    if (empty()) return {};
    const DefaultFloatMode float_mode;
    applying_ = true;
    const detail::OnExit finish([&] {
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
        journal_.read([](std::span<void* const> records) {
            for (void* record : records) {
                auto& command = *static_cast<detail::Command*>(record);
                const detail::TypeList types = command.payload->types;
                for (std::size_t i = 0; i < types.size(); ++i) detail::destroy_value(*types[i], command.value(i));
            }
        });
    }
    journal_.clear();
}

}  // namespace shoal
