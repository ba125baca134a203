#pragma once

#include <shoal/app.hpp>

#include <memory>
#include <optional>
#include <variant>

namespace tool {

/// One figure of a sample's own, for the summary.
struct Stat {
    std::string name;
    std::variant<std::uint64_t, double> value;
};

/// What the command needs of a sample.
class Sample {
public:
    virtual ~Sample() = default;

    virtual void add_settings(shoal::Settings& settings) = 0;
    /// Whether the settings make sense together.
    virtual shoal::Status validate() const = 0;
    /// A remark on settings that are allowed but probably not meant, or nothing.
    virtual std::string advice() const = 0;
    virtual void build(shoal::App& app, std::optional<std::uint64_t> seed) = 0;
    /// Adds what draws it, to an app that has the RenderPlugin.
    virtual void build_view(shoal::App& app) const = 0;
    virtual std::vector<Stat> stats(const shoal::World& world) const = 0;
};

shoal::Result<std::unique_ptr<Sample>> make_sample(std::string_view name);

}  // namespace tool
