#pragma once

#include <shoal/app.hpp>

#include <array>
#include <variant>

namespace tool {

struct RunOptions;

/// One figure of a sample's own, for the summary.
struct Stat {
    std::string name;
    std::variant<std::uint64_t, double> value;
};

/// What a scene can ask the command for, by listing its name under `plugins`. All but `build` and `is_used` may be
/// null.
struct NamedPlugin {
    std::string_view name;
    void (*build)(shoal::App& app);
    /// Whether a world has components that do nothing without it.
    bool (*is_used)(const shoal::World& world);
    /// For a sample: the scene that its name stands for.
    std::string_view (*scene_text)() = nullptr;
    /// For one that keeps a file of its own: once the scene is in, with all the settings that were asked for, and when
    /// the run has ended.
    shoal::Status (*open)(shoal::App& app, const RunOptions& options, std::span<const shoal::Assignment> all) = nullptr;
    shoal::Status (*close)(shoal::App& app) = nullptr;
    /// For one that puts more into a save: it calls `write`, and takes that out again after a load.
    shoal::Status (*save)(shoal::World& world, shoal::FunctionRef<shoal::Status()> write) = nullptr;
    shoal::Status (*resume)(shoal::World& world) = nullptr;
    /// Adds what draws it, to an app that has the RenderPlugin.
    void (*build_view)(shoal::App& app) = nullptr;
    /// A remark on a world that is allowed but probably not meant, or nothing.
    std::string (*advice)(const shoal::World& world) = nullptr;
    std::vector<Stat> (*stats)(const shoal::World& world) = nullptr;
    /// The other plugins whose components it puts to work.
    std::array<std::string_view, 2> covers = {};
};

std::span<const NamedPlugin> named_plugins();

}  // namespace tool
