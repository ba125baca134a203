#include "net/rollback/setup.hpp"

#include <shoal/core/type_registry.hpp>
#include <shoal/core/version.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/scene/save.hpp>

#include <set>

#include "net/packets/message_codec.hpp"

namespace shoal {
namespace {

void add_rollback_settings(Settings& settings, RollbackOptions& options) {
    const auto add = [&](const char* name, auto& variable, auto... rest) {
        settings.add(std::string("rollback.") + name, variable, rest...).at_start_only = true;
    };
    constexpr int automatic = RollbackOptions::automatic;
    add("input_delay", options.input_delay, automatic, 64, "ticks from an input to its effect; -1 adapts to the link");
    add("window", options.window, automatic, RollbackOptions::max_window,
        "the most ticks to predict; 0 is lockstep, and -1 adapts to the link");
    add("wait_for", options.wait_for, 0, detail::PlayerInputSource::seat_limit, "players before a server's first tick");
    add("spectators", options.spectators, 0, 256, "that a server seats");
    add("relay", options.relay, "whether a server only orders inputs, and lets nobody join late");
    add("transfer_rate", options.transfer_rate, 10'000, 1'000'000'000, "of saves from a server, in bytes a second");
    add("max_save_mib", options.max_save_mib, 1, 4096, "the most that a client spends on the server's save");
    add("desync_folder", options.desync_folder, "where a client leaves the files of a desync; none if empty");
}

constexpr std::string_view type_prefix = "the type ";

/// An entry for each reflected type that can be part of the state, as far as a manifest has room.
std::vector<detail::net::ManifestEntry> type_manifest() {
    constexpr std::size_t max_types = 2000;
    std::vector<detail::net::ManifestEntry> entries;
    for (const TypeRegistration* registration : TypeRegistry().all()) {
        if (registration->type.transient) continue;
        const Schema& schema = registration->type.schema();
        const auto digest = static_cast<std::uint32_t>(Hasher().add(detail::net::type_signature(schema)).value());
        entries.push_back({detail::concat({type_prefix, full_name(registration->type)}),
                           detail::concat({"#", digest, " of ", schema.fields.size(), " fields"}), true});
    }
    std::ranges::sort(entries, {}, [](const auto& entry) { return std::tie(entry.subject, entry.description); });
    entries.resize(std::min(entries.size(), max_types));
    return entries;
}

/// Whether a server tells its clients a setting. Text may be a path, which is neither a server's to tell nor a client's
/// to take.
bool is_told(const World& world, const Settings::Entry& setting) {
    return detail::net::scope_of(world, setting) != detail::net::SettingScope::local &&
           !std::holds_alternative<std::string*>(setting.variable);
}

}  // namespace

void RollbackPlugin::build(App& app) {
    add_rollback_settings(app.settings(), app.world().set_singleton(std::move(options)));
}

Status check_server_settings(const App& app, const ServerInfo& server) {
    for (const Assignment& setting : server.settings) {
        if (Status known = app.settings().check(setting); !known) return known;
        if (!is_told(app.world(), **app.settings().find(setting.name)))
            return Error{setting.name + " is not a server's to set"};
    }
    return {};
}

namespace detail::net {

Result<Protocol> rollback_protocol(App& app) {
    World& world = app.world();
    if (!world.has_singleton<RollbackOptions>()) return Error{"a rollback game needs the RollbackPlugin"};
    const auto* const source = world.try_singleton<const PlayerInputSource>();
    if (!source) return Error{"a rollback game must read its players' input through add_player_input"};
    RollbackOptions options = world.singleton<const RollbackOptions>();
    Settings ranges;
    add_rollback_settings(ranges, options);
    for (const Assignment& each : ranges.values()) {
        if (const Status valid = ranges.check(each); !valid) return valid.error();
    }
    if (options.wait_for > source->max_players)
        return Error{
            concat({"rollback.wait_for is ", options.wait_for, ", but the game has ", source->max_players, " seats"})};
    if (const Status saveable = check_saveable(world); !saveable)
        return Error{"players join a rollback game from a save, but " + saveable.error().message};
    const std::string game =
        concat({options.game, options.version.empty() ? "" : " ", options.version, " by rollback"});
    return CompiledProtocol::of_input(game, {source->type, source->with_default, source->validate}, options.input);
}

std::vector<ManifestEntry> rollback_manifest(App& app) {
    const World& world = app.world();
    std::vector<ManifestEntry> manifest{
        {"Shoal's release", std::string(engine_version)},
        {"the number of seats", concat({world.singleton<PlayerInputSource>().max_players})}};
    for (const SystemReport& system : app.schedule().report()) {
        // A window may bring systems that take the whole world only to read it.
        if (system.is_simulation && (system.writes_state || system.is_exclusive))
            manifest.push_back({"the system " + system.name, "in " + system.group, !system.writes_state});
    }
    for (const AssetDigest& asset : app.run_hooks().assets())
        manifest.push_back({asset.name, concat({"#", asset.hash}), true});
    for (const Settings::Entry& setting : app.settings().entries()) {
        const SettingScope scope = scope_of(world, setting);
        if (scope == SettingScope::outside_world || (scope == SettingScope::in_world && setting.at_start_only))
            manifest.push_back({"the setting " + setting.name, setting.value(), true});
    }
    std::ranges::move(type_manifest(), std::back_inserter(manifest));
    for (ManifestEntry& entry : manifest) {
        if (entry.description.size() > CompiledProtocol::max_manifest_text_bytes)
            entry.description = concat({"#", Hasher().add(entry.description).value()});
    }
    return manifest;
}

std::string rollback_mismatch(App& server, const CompiledProtocol& protocol, std::span<const ManifestEntry> client) {
    std::set<std::string_view> clients_subjects;
    for (const ManifestEntry& entry : client) clients_subjects.insert(entry.subject);
    std::set<std::string> optional_assets;
    for (const AssetDigest& asset : server.run_hooks().assets()) {
        if (asset.may_be_absent) optional_assets.insert(asset.name);
    }
    std::vector<ManifestEntry> manifest(protocol.manifest().begin(), protocol.manifest().end());
    for (ManifestEntry& entry : rollback_manifest(server)) {
        // Either side may link modules that the game does not use, so only the types that both have count.
        const bool may_be_absent = entry.subject.starts_with(type_prefix) || optional_assets.contains(entry.subject);
        if (!may_be_absent || clients_subjects.contains(entry.subject)) manifest.push_back(std::move(entry));
    }
    return describe_mismatch(manifest, client);
}

SettingScope scope_of(const World& world, const Settings::Entry& setting) {
    if (setting.is_local) return SettingScope::local;
    for (const auto [type, value] : untyped::singletons(world)) {
        if (setting.lies_in(*type, value)) return type->transient ? SettingScope::local : SettingScope::in_world;
    }
    return SettingScope::outside_world;
}

ServerInfo rollback_info(const App& app) {
    const World& world = app.world();
    ServerInfo info{world.singleton<RollbackOptions>().game, true, world.singleton<Seed>().value};
    for (const Settings::Entry& setting : app.settings().entries()) {
        if (is_told(world, setting)) info.settings.push_back({setting.name, setting.value()});
    }
    return info;
}

}  // namespace detail::net
}  // namespace shoal
