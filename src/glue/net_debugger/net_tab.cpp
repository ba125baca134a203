#include <shoal/core/detail/glue.hpp>
#include <shoal/debugger/extensions.hpp>
#include <shoal/debugger/widgets.hpp>
#include <shoal/net/client.hpp>
#include <shoal/net/peers.hpp>
#include <shoal/net/rollback.hpp>
#include <shoal/net/stats.hpp>

#include <imgui.h>

namespace shoal::detail {
namespace {

using namespace debug_ui;

/// The Net tab: the connection of a server or a client, and where its bytes go.
class NetTab {
public:
    /// The world must have NetStats.
    void draw(const World& world);

private:
    void take_rates(const World& world, const NetStats& stats);
    void draw_shares() const;

    const World* world_ = nullptr;
    /// Two readings of the counters, about a second apart, whose difference gives the rates.
    NetStats older_;
    NetStats newer_;
    double seconds_ = 1;
    double taken_at_ = 0;
};

void draw_peers(const Peers& peers) {
    if (!begin_table("peers", {"id", "name", "round trip"}, 1)) return;
    for (const Peer& peer : peers.all) {
        number_cell(with_commas(peer.id));
        text_cell(peer.name);
        number_cell(with_decimals(peer.round_trip_ms, 0) + " ms");
    }
    end_table();
}

void NetTab::take_rates(const World& world, const NetStats& stats) {
    const double now = ImGui::GetTime();
    const bool is_stale = std::exchange(world_, &world) != &world || now - taken_at_ > 3;
    if (!is_stale && now - taken_at_ < 1) return;
    older_ = is_stale ? stats : newer_;
    newer_ = stats;
    seconds_ = std::max(now - std::exchange(taken_at_, now), 1.0);
}

void NetTab::draw(const World& world) {
    const NetStats& stats = world.singleton<NetStats>();
    take_rates(world, stats);
    const auto rate = [&](std::uint64_t NetStats::* count) {
        return static_cast<double>(newer_.*count - older_.*count) / seconds_;
    };
    const auto row = [](std::string_view name, const std::string& value) {
        text_cell(name);
        number_cell(value);
    };
    const auto counted = [&](std::uint64_t NetStats::* count) {
        return concat({with_commas(stats.*count), " (", with_decimals(rate(count), 0), " a second)"});
    };

    const auto* const client = world.try_singleton<Client>();
    if (client && !client->reason().empty()) show_note(client->reason(), warning_color);
    if (!stats.problem.empty()) show_note(concat({"Not shown: ", stats.problem}), warning_color);
    const auto* const rollback = world.try_singleton<RollbackStatus>();
    if (rollback && !rollback->last_desync.empty()) show_note(rollback->last_desync, warning_color);
    if (begin_table("link", {client ? "client" : "server", "now"})) {
        row("Round trip", with_decimals(stats.round_trip_ms, 0) + " ms");
        row("Loss", with_decimals(100 * stats.loss, 1) + "%");
        row("Received", with_decimals(rate(&NetStats::bytes_received) / 1000, 1) + " KB/s");
        row("Sent", with_decimals(rate(&NetStats::bytes_sent) / 1000, 1) + " KB/s");
        if (rollback) {
            row("Confirmed tick", with_commas(rollback->confirmed_tick));
            row("Desyncs", with_commas(rollback->desyncs));
        } else {
            row("Snapshots", counted(&NetStats::snapshots));
            row("Entities", with_commas(stats.replicated));
        }
        if (rollback && client) {
            row("Input delay", with_commas(rollback->input_delay) + " ticks");
            row("Window", with_commas(rollback->window) + " ticks");
            row("Stalled ticks", with_commas(rollback->stalled_ticks));
        }
        if (client) {
            row("Corrections", counted(&NetStats::corrections));
            row("Resimulated ticks", counted(&NetStats::resimulated_ticks));
            row(rollback ? "Predicted" : "Avatar ahead by", with_decimals(stats.ticks_ahead, 1) + " ticks");
        } else {
            row("Late inputs", counted(&NetStats::late_inputs));
        }
        row("Rejected packets", counted(&NetStats::rejected));
        end_table();
    }
    ImGui::Spacing();
    if (!rollback) draw_shares();
    if (client) return;
    ImGui::Spacing();
    draw_peers(world.singleton<Peers>());
}

void NetTab::draw_shares() const {
    if (!begin_table("shares", {"kind and component", "bytes/s", "updates/s", "bits each"})) return;
    for (std::size_t i = 0; i < std::min(newer_.shares.size(), older_.shares.size()); ++i) {
        const NetStats::Share& share = newer_.shares[i];
        const auto bits = static_cast<double>(share.bits - older_.shares[i].bits);
        const auto updates = static_cast<double>(share.updates - older_.shares[i].updates);
        if (share.updates == 0) continue;
        text_cell(share.component.empty() ? share.kind : concat({"  ", share.component}));
        number_cell(with_decimals(bits / 8 / seconds_, 0));
        number_cell(with_decimals(updates / seconds_, 0));
        number_cell(updates > 0 ? with_decimals(bits / updates, 1) : "");
    }
    end_table();
}

void attach(DebuggerExtensions& debugger) {
    const auto is_online = [](const World& world) { return world.has_singleton<NetStats>(); };
    debugger.online_tests.emplace_back(is_online);
    debugger.tabs.push_back(
        {"Net", [tab = NetTab()](InspectedWorld& inspected) mutable { tab.draw(*inspected.world); }, is_online});
}

}  // namespace
}  // namespace shoal::detail

SHOAL_DETAIL_GLUE(net_debugger, shoal::detail::attach);
