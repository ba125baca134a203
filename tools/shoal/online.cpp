#include "online.hpp"

#include <shoal/core/input_file.hpp>
#include <shoal/core/output_file.hpp>

#include <fmt/core.h>

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include <cstdlib>
#include <filesystem>
#include <random>

#include "runner/exit.hpp"
#include "whales/online.hpp"

namespace tool {
namespace {

using namespace shoal;

/// Singleton: how it would serve.
struct Serving {
    static constexpr bool shoal_transient = true;

    ServerOptions options;
};

/// glibc would keep for good the most that clients have ever taken together.
void return_free_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

class Logbook final : public AppObserver {
public:
    explicit Logbook(App& app) : events_(app.world()) {}

private:
    void before_presentation() override {
        using Kind = PeerEvent::Kind;
        bool any_left = false;
        for (const PeerEvent& event : events_.read()) {
            any_left = any_left || event.kind == Kind::left;
            const std::string who = fmt::format("whale {} \"{}\"", event.id + 1, event.name);
            if (event.kind == Kind::joined) remark(fmt::format("{} joined from {}", who, event.address));
            if (event.kind == Kind::returned) remark(fmt::format("{} rejoined from {}", who, event.address));
            if (event.kind == Kind::left) remark(fmt::format("{} left: {}", who, event.reason));
            if (event.kind == Kind::refused) remark(fmt::format("refused {}: {}", event.address, event.reason));
        }
        if (any_left) return_free_memory();
    }

    EventReader<PeerEvent> events_;
};

Result<std::string> read_or_make_identity() {
    namespace fs = std::filesystem;
    const char* const state = std::getenv("XDG_STATE_HOME");
    const char* const home = std::getenv("HOME");
    if (!(state && *state) && !(home && *home)) return Error{"neither XDG_STATE_HOME nor HOME is set"};
    const fs::path folder = (state && *state ? fs::path(state) : fs::path(home) / ".local/state") / "shoal";
    const std::string path = (folder / "identity").string();
    if (std::error_code error; !fs::exists(path, error)) {
        fs::create_directories(folder, error);
        fs::permissions(folder, fs::perms::owner_all, error);
        Result<OutputFile> file = OutputFile::create(path);
        if (!file) return file.error();
        std::random_device random;
        file->write(fmt::format("{:08x}{:08x}{:08x}{:08x}\n", random(), random(), random(), random()));
        if (const Status written = std::move(*file).commit(); !written) return written.error();
    }
    Result<std::string> text = read_file(path, 4096);
    return text && text->size() < 16 ? Error{fmt::format("'{}' is too short; delete it", path)} : text;
}

}  // namespace

Result<Secret> find_secret(const WorldOptions& options) {
    if (options.secret_file) return Secret::read(*options.secret_file);
    const char* const text = std::getenv("SHOAL_SECRET");
    if (!text) return Secret();
    // An empty one is more likely a mistake in a script than a wish for none.
    const Result<Secret> secret = Secret::parse(text);
    return secret ? secret : Error{fmt::format("SHOAL_SECRET: {}", secret.error().message)};
}

std::string identity_for(std::string_view name) {
    if (name.empty()) return {};
    const Result<std::string> own = read_or_make_identity();
    if (!own) remark(fmt::format("a later run will not get this whale back: {}", own.error().message));
    return own ? fmt::format("{} {}", *own, name) : std::string();
}

bool is_for_the_player(const Assignment& setting) {
    const std::string family = lower_case(setting.name.substr(0, setting.name.find('.')));
    return family == "window" || family == "link";
}

void add_net_settings(App& app, bool may_serve) {
    if (may_serve) {
        ServerOptions& options = app.world().set_singleton(Serving()).options;
        options.add_to(app.settings());
        app.settings().add_rule([&options] { return whales::check_seats(options); });
    }
    app.world().set_singleton(LinkConditions()).add_to(app.settings());
}

Status start_server(App& app, const WorldOptions& options) {
    const Result<Secret> secret = find_secret(options);
    if (!secret) return secret.error();
    ServerOptions& server = app.world().singleton<Serving>().options;
    server.address = options.address;
    server.secret = *secret;
    if (Status listening = whales::open_server(app, server); !listening) return listening;
    app.observe<Logbook>();
    const std::string& address = app.world().singleton<Server>().address();
    remark(fmt::format("listening on {}{}", address,
                       *secret                       ? " for those who have the secret"
                       : address.starts_with("127.") ? ""
                                                     : " with no secret, so anyone who reaches it can join"));
    return {};
}

std::vector<Stat> net_stats(const World& world) {
    const auto* const net = world.try_singleton<NetStats>();
    if (!net) return {};
    std::vector<Stat> stats{{"snapshots", net->snapshots},           {"replicated_entities", net->replicated},
                            {"bytes_received", net->bytes_received}, {"bytes_sent", net->bytes_sent},
                            {"round_trip_ms", net->round_trip_ms},   {"loss", net->loss},
                            {"rejected_packets", net->rejected}};
    if (world.has_singleton<Server>()) {
        stats.push_back({"clients", world.singleton<Peers>().all.size()});
        stats.push_back({"late_inputs", net->late_inputs});
    } else {
        stats.push_back({"corrections", net->corrections});
        stats.push_back({"whale", static_cast<std::uint64_t>(world.singleton<whales::Station>().place) + 1});
    }
    return stats;
}

}  // namespace tool
