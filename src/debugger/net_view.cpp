#include "debugger/net_view.hpp"

#include <shoal/net/client.hpp>
#include <shoal/net/peers.hpp>

#include "debugger/widgets.hpp"

namespace shoal::detail {
namespace {

void draw_peers(const Peers& peers) {
    if (!begin_table("peers", {"id", "name", "round trip"}, 1)) return;
    for (const Peer& peer : peers.all) {
        number_cell(with_commas(peer.id));
        text_cell(peer.name);
        number_cell(with_decimals(peer.round_trip_ms, 0) + " ms");
    }
    ImGui::EndTable();
}

}  // namespace

void NetView::take_rates(const World& world, const NetStats& stats) {
    const double now = ImGui::GetTime();
    const bool is_stale = std::exchange(world_, &world) != &world || now - taken_at_ > 3;
    if (!is_stale && now - taken_at_ < 1) return;
    older_ = is_stale ? stats : newer_;
    newer_ = stats;
    seconds_ = std::max(now - std::exchange(taken_at_, now), 1.0);
}

void NetView::draw(const World& world) {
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
    if (begin_table("link", {client ? "client" : "server", "now"})) {
        row("Round trip", with_decimals(stats.round_trip_ms, 0) + " ms");
        row("Loss", with_decimals(100 * stats.loss, 1) + "%");
        row("Received", with_decimals(rate(&NetStats::bytes_received) / 1000, 1) + " KB/s");
        row("Sent", with_decimals(rate(&NetStats::bytes_sent) / 1000, 1) + " KB/s");
        row("Snapshots", counted(&NetStats::snapshots));
        row("Entities", with_commas(stats.replicated));
        if (client) {
            row("Corrections", counted(&NetStats::corrections));
            row("Resimulated ticks", counted(&NetStats::resimulated_ticks));
            row("Avatar ahead by", with_decimals(stats.ticks_ahead, 1) + " ticks");
        } else {
            row("Late inputs", counted(&NetStats::late_inputs));
        }
        row("Rejected packets", counted(&NetStats::rejected));
        ImGui::EndTable();
    }
    ImGui::Spacing();
    draw_shares();
    if (client) return;
    ImGui::Spacing();
    draw_peers(world.singleton<Peers>());
}

void NetView::draw_shares() const {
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
    ImGui::EndTable();
}

}  // namespace shoal::detail
