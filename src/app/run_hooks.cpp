#include <shoal/app/run_hooks.hpp>

#include <shoal/core/path.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/ecs/serialization.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>
#include <ranges>

namespace shoal {

void RunHooks::protect(std::string_view path) {
    if (!path.empty()) files_.push_back(absolute_path(path));
}

void RunHooks::add_entry(detail::ExternalStateEntry entry) {
    std::vector<detail::ExternalStateEntry>& entries = serialization::external_state(world_);
    SHOAL_REQUIRE(std::ranges::none_of(entries, [&](const auto& added) { return *added.type == *entry.type; }),
                  "the external state ", entry.type->name, " was added twice");
    // A save that was loaded before this plugin was added has left the value among the singletons.
    if (const void* const waiting = untyped::singleton(world_, *entry.type)) {
        if (const Status loaded = entry.load(waiting); !loaded) warn(loaded.error().message);
        untyped::remove_singleton(world_, *entry.type);
    }
    entries.push_back(std::move(entry));
}

std::vector<AssetDigest> RunHooks::assets() {
    std::vector<AssetDigest> all;
    for (auto& list : asset_lists_) std::ranges::move(list(), std::back_inserter(all));
    return all;
}

void RunHooks::on_read_only(Function<void()> stop_writing) {
    is_read_only_ ? stop_writing() : read_only_steps_.push_back(std::move(stop_writing));
}

void RunHooks::make_read_only() {
    is_read_only_ = true;
    for (Function<void()>& step : std::exchange(read_only_steps_, {})) step();
}

void RunHooks::cancel() {
    std::vector<Function<void()>> steps = std::exchange(cancel_steps_, {});
    for (Function<void()>& step : std::views::reverse(steps)) step();
}

Status RunHooks::close() {
    std::string errors;
    std::vector<Function<Status()>> steps = std::exchange(close_steps_, {});
    for (Function<Status()>& step : std::views::reverse(steps)) {
        if (const Status closed = step(); !closed) errors += (errors.empty() ? "" : "; ") + closed.error().message;
    }
    return errors.empty() ? Status() : Error{errors};
}

}  // namespace shoal
