#include "run.hpp"

#include <shoal/core/suggest.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "hosting.hpp"
#include "online.hpp"
#include "plugins.hpp"
#include "runner/loop.hpp"
#include "runner/runner.hpp"

namespace tool {
namespace {

using namespace shoal;

/// Null for the path of a scene.
Result<const NamedPlugin*> find_sample(const std::string& name) {
    std::vector<std::string_view> known;
    for (const NamedPlugin& plugin : shoal_program().plugins) {
        if (!plugin.scene.empty() && known.emplace_back(plugin.name) == name) return &plugin;
    }
    std::error_code ignored;
    if (name.find_first_of("./") != std::string::npos || std::filesystem::is_regular_file(name, ignored))
        return nullptr;
    return unknown_name("sample", name, known);
}

/// One `shoal run` or `shoal serve`. It ends early, with no outputs, once a player has started the hosting.
class SampleRunner final : public Runner {
public:
    SampleRunner(const WorldOptions& options, const Scene& scene, bool from_file, Hosting* hosting = nullptr)
        : Runner(shoal_program(), options, scene, from_file), asked_(options), hosting_(hosting) {}

    /// The server of a game that is hosted. Its player's client gives the summary.
    Exit host(Hosting::Duty& duty) {
        Status ready = prepare();
        if (ready) ready = check_assignments();
        if (ready) ready = build();
        duty.report(ready ? Result(stage().app.world().singleton<Server>().address()) : ready.error());
        if (!ready) return Exit::failure;
        // With nobody there it would begin a round at once. Its player is to find the title, and wait there for others.
        stage().app.set_paused(true);
        EventReader<PeerEvent> comings(stage().app.world());
        run_in_real_time(stage().app, [&] {
            if (std::ranges::count(comings.read(), PeerEvent::Kind::joined, &PeerEvent::kind) > 0)
                stage().app.set_paused(false);
            return duty.is_over();
        });
        return write_outputs();
    }

private:
    Status check_usage() override {
        if (!asked_.is_server || stage().has("whales")) return {};
        return Error{fmt::format("'{}' cannot be played online; whales can", label())};
    }

    Status go_online() override { return asked_.is_server ? start_server(stage().app, asked_) : Status(); }

    double seconds_between_ticks() const override {
        const auto* const net = stage().app.world().try_singleton<NetStats>();
        return net ? net->busy : 0;
    }

    bool simulate() override {
        if (is_played() && stage().has("whales")) hosting_->offer(stage().app);
        return Runner::simulate() && !hosting_->has_started();
    }

    const WorldOptions& asked_;
    Hosting* hosting_;
};

}  // namespace

Exit run(const WorldOptions& options) {
    const Result<const NamedPlugin*> sample = find_sample(options.scene);
    if (!sample) return complain(Exit::usage, sample.error());
    if (options.print_scene) {
        if (!*sample)
            return complain(Exit::usage, {"--print-scene is for a sample, such as: shoal run boids --print-scene"});
        fmt::print("{}", (*sample)->scene);
        return Exit::success;
    }
    const Result<Scene> scene = *sample ? Scene::parse((*sample)->scene, options.scene) : Scene::read(options.scene);
    if (!scene) return complain(Exit::failure, scene.error());
    catch_interrupts();
    Hosting hosting(options, [&](const WorldOptions& own, Hosting::Duty& duty) {
        return SampleRunner(own, *scene, !*sample).host(duty);
    });
    const Exit status = SampleRunner(options, *scene, !*sample, &hosting).run();
    return hosting.has_started() ? hosting.play() : status;
}

}  // namespace tool
