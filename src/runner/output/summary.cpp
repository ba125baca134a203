#include "runner/output/summary.hpp"

#include <shoal/simd.hpp>

#include <fmt/format.h>

#include <cmath>

#include "runner/output/json.hpp"
#include "runner/screen.hpp"

namespace shoal::detail::runner {
namespace {

constexpr double bins_per_doubling = 1024;

double total_ms(const SystemReport& system) {
    return std::chrono::duration<double, std::milli>(system.total_time).count();
}

Json summary_as_json(App& app, std::span<const Stat> stats, const TickTimes& times) {
    const World& world = app.world();
    Json summary = {{"ticks", times.count()},
                    {"entities", world.entity_count()},
                    {"threads", world.jobs().thread_count()},
                    {"simd", world.singleton<SimdTarget>().name()},
                    {"state_hash", fmt::format("{:016x}", world.state_hash())},
                    {"tick_ms",
                     {{"mean", times.mean_ms()},
                      {"p50", times.percentile_ms(0.5)},
                      {"p99", times.percentile_ms(0.99)},
                      {"max", times.max_ms()}}},
                    {"systems", Json::array()},
                    {"stats", Json::object()}};
    for (const SystemReport& system : app.schedule().report()) {
        summary["systems"].push_back(
            {{"name", system.name},
             {"group", system.group},
             {"runs", system.runs},
             {"mean_ms", system.runs == 0 ? 0 : total_ms(system) / static_cast<double>(system.runs)}});
    }
    for (const Stat& stat : stats) {
        std::visit([&](auto value) { summary["stats"][stat.name] = value; }, stat.value);
    }
    for (const Stat& stat : render_stats(world)) {
        std::visit([&](auto value) { summary["picture"][stat.name] = value; }, stat.value);
    }
    return summary;
}

std::string summary_as_table(const Json& summary) {
    const auto shown = [](const Json& value) {
        if (value.is_string()) return value.get<std::string>();
        return value.is_number_float() ? fmt::format("{:.3f}", value.get<double>()) : json_text(value);
    };
    std::string text;
    const auto row = [&](std::string_view name, std::string_view value) {
        text += fmt::format("{:<28}{}\n", name, value);
    };
    for (const char* name : {"ticks", "entities", "threads", "simd", "state_hash"}) row(name, shown(summary[name]));
    for (const auto& stat : summary["stats"].items()) row(stat.key(), shown(stat.value()));
    const Json& tick = summary["tick_ms"];
    row("tick", fmt::format("{} ms (p50 {}, p99 {}, max {})", shown(tick["mean"]), shown(tick["p50"]),
                            shown(tick["p99"]), shown(tick["max"])));
    for (const Json& system : summary["systems"]) {
        if (system["group"] == groups::simulation) row("  " + shown(system["name"]), shown(system["mean_ms"]) + " ms");
    }
    return text;
}

}  // namespace

void TickTimes::add(double seconds) {
    const double ms = std::max(1000 * seconds, 1e-6);
    ++histogram_[static_cast<int>(std::ceil(std::log2(ms) * bins_per_doubling))];
    ++count_;
    total_ms_ += ms;
    max_ms_ = std::max(max_ms_, ms);
}

double TickTimes::percentile_ms(double share) const {
    std::uint64_t so_far = 0;
    for (const auto& [bin, ticks] : histogram_) {
        so_far += ticks;
        if (static_cast<double>(so_far) >= share * static_cast<double>(count_)) {
            return std::min(std::exp2(bin / bins_per_doubling), max_ms_);
        }
    }
    return 0;
}

std::string summarize(App& app, std::span<const Stat> stats, const TickTimes& times, bool json) {
    const Json summary = summary_as_json(app, stats, times);
    return json ? json_text(summary) + "\n" : summary_as_table(summary);
}

}  // namespace shoal::detail::runner
