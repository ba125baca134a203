#include "debugger/profile_view.hpp"

#include <shoal/core/detail/text.hpp>
#include <shoal/core/hash.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "debugger/widgets.hpp"

namespace shoal::detail {
namespace {

constexpr float graph_height = 44;
constexpr float bar_width = 3;
constexpr float lane_label_width = 80;

ImU32 color_of(std::string_view name) {
    return ImColor::HSV(static_cast<float>(Hasher().add(name).value() % 360) / 360, 0.5F, 0.62F);
}

void draw_span(const Span& span, ImVec2 low, ImVec2 high) {
    ImDrawList& picture = *ImGui::GetWindowDrawList();
    picture.AddRectFilled(low, high, color_of(span.name));
    if (high.x - low.x > 20) {
        const ImVec4 clip{low.x, low.y, high.x - 2, high.y};
        note_characters(span.name);
        picture.AddText(nullptr, 0, {low.x + 3, low.y}, IM_COL32_WHITE, std::string(span.name).c_str(), nullptr, 0,
                        &clip);
    }
    if (!ImGui::IsWindowHovered() || !ImGui::IsMouseHoveringRect(low, high)) return;
    ImGui::BeginTooltip();
    show_text(concat({Span::name_of(span.kind), " ", span.name, ": ",
                      with_decimals(static_cast<double>(span.end - span.begin) * 1e-6, 3), " ms"}));
    ImGui::EndTooltip();
}

}  // namespace

void ProfileView::draw(const Profile& profile) {
    if (profile.frames().empty()) return show_note("No frame has run yet.");
    draw_graph(profile);
    if (ImGui::Button(picked_ ? "Follow the latest###pick" : "Pick the slowest###pick", {132, 0})) {
        pick(profile,
             picked_ ? std::nullopt : std::optional(std::ranges::max(profile.frames(), {}, &Profile::Frame::ms)));
    }
    const Profile::Frame frame = picked_.value_or(profile.frames().back());
    ImGui::SameLine();
    show_text(
        concat({picked_ ? "picked" : "latest", " frame: ", with_decimals(frame.ms(), 2), " ms, tick ", frame.tick}));
    if (!frame.traced)
        return show_note(
            "This frame was not traced: tracing short frames would cost too much while the debugger is hidden.");
    if (picked_) draw_costs();
    ImGui::BeginChild("timeline", {}, false, ImGuiWindowFlags_NoScrollWithMouse);
    draw_timeline(profile, frame);
    ImGui::EndChild();
}

void ProfileView::pick(const Profile& profile, std::optional<Profile::Frame> frame) {
    picked_ = frame;
    costs_ = frame ? profile.costs_of(*frame) : std::vector<Profile::Cost>();
    std::erase_if(costs_, [&](const Profile::Cost& cost) { return cost.ms - cost.usual_ms < frame->ms() / 100; });
    view_begin_ = 0;
    view_width_ = 1;
}

void ProfileView::draw_graph(const Profile& profile) {
    const std::deque<Profile::Frame>& frames = profile.frames();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
    const float step = std::min(bar_width, width / static_cast<float>(frames.size()));
    const double tallest = std::ranges::max(frames, {}, &Profile::Frame::ms).ms();
    ImGui::InvisibleButton("graph", {width, graph_height});

    ImDrawList& picture = *ImGui::GetWindowDrawList();
    const float bottom = corner.y + graph_height;
    picture.AddRectFilled(corner, {corner.x + width, bottom}, IM_COL32(0, 0, 0, 90));
    const Profile::Frame* hovered = nullptr;
    float left = corner.x + width - step * static_cast<float>(frames.size());
    for (const Profile::Frame& frame : frames) {
        const bool is_picked = picked_ && picked_->begin == frame.begin;
        const float height = std::max(1.0F, static_cast<float>(frame.ms() / tallest) * graph_height);
        const ImU32 color = is_picked ? ImGui::GetColorU32(to_imgui(warning_color))
                                      : ImGui::GetColorU32(ImGuiCol_PlotHistogram, frame.traced ? 1 : 0.5F);
        picture.AddRectFilled({left, bottom - height}, {left + std::max(1.0F, step - 0.5F), bottom}, color);
        // A spike is thin, so the tallest bar near the mouse is the one that is meant.
        const bool is_near =
            ImGui::IsItemHovered() && std::abs(ImGui::GetIO().MousePos.x - left - step / 2) <= 2 * bar_width;
        if (is_near && (!hovered || frame.ms() > hovered->ms())) hovered = &frame;
        left += step;
    }
    picture.AddText({corner.x + 3, corner.y}, ImGui::GetColorU32(to_imgui(dim_color)),
                    (with_decimals(tallest, 1) + " ms").c_str());

    if (!hovered) return;
    if (ImGui::IsItemClicked()) pick(profile, *hovered);
    ImGui::BeginTooltip();
    show_text(concat({with_decimals(hovered->ms(), 2), " ms, tick ", hovered->tick}));
    ImGui::EndTooltip();
}

void ProfileView::draw_costs() const {
    if (costs_.empty()) show_text("nothing took longer than usual", dim_color);
    for (std::size_t i = 0; i < std::min<std::size_t>(costs_.size(), 2); ++i) {
        const Profile::Cost& cost = costs_[i];
        show_text(concat({Span::name_of(cost.kind), " ", cost.name, " took ", with_decimals(cost.ms, 2),
                          " ms, usually ", with_decimals(cost.usual_ms, 2)}),
                  i == 0 ? warning_color : dim_color);
    }
}

void ProfileView::draw_timeline(const Profile& profile, const Profile::Frame& frame) {
    const float left = ImGui::GetCursorScreenPos().x + lane_label_width;
    const float width = std::max(ImGui::GetContentRegionAvail().x - lane_label_width, 1.0F);
    if (const ImGuiIO& io = ImGui::GetIO(); ImGui::IsWindowHovered() && io.MouseWheel != 0) {
        const double at_mouse = std::clamp((io.MousePos.x - left) / width, 0.0F, 1.0F);
        const double narrower = std::clamp(view_width_ * std::pow(0.7, io.MouseWheel), 1e-5, 1.0);
        view_begin_ = std::clamp(view_begin_ + at_mouse * (view_width_ - narrower), 0.0, 1 - narrower);
        view_width_ = narrower;
    }
    const auto x_of = [&](std::int64_t time) {
        const double share = static_cast<double>(time - frame.begin) / static_cast<double>(frame.end - frame.begin);
        return left + width * static_cast<float>(std::clamp((share - view_begin_) / view_width_, 0.0, 1.0));
    };

    std::map<std::tuple<bool, std::string_view, std::uint32_t>, std::vector<Span>> lanes;
    for (const Span& span : profile.spans_of(frame)) {
        if (span.name != "frame") lanes[{span.thread_name != "main", span.thread_name, span.thread}].push_back(span);
    }
    const float row = ImGui::GetTextLineHeight() + 2;
    for (const auto& [key, spans] : lanes) {
        const float top = ImGui::GetCursorScreenPos().y;
        std::vector<std::int64_t> open_until;
        std::size_t rows = 1;
        for (const Span& span : spans) {
            while (!open_until.empty() && open_until.back() <= span.begin) open_until.pop_back();
            const float y = top + row * static_cast<float>(open_until.size());
            open_until.push_back(span.end);
            rows = std::max(rows, open_until.size());
            const float from = x_of(span.begin);
            if (x_of(span.end) > left && from < left + width)
                draw_span(span, {from, y}, {std::max(x_of(span.end), from + 1), y + row - 1});
        }
        show_text(std::get<std::string_view>(key), dim_color);
        ImGui::SameLine();
        ImGui::Dummy({0, row * static_cast<float>(rows)});
    }
}

}  // namespace shoal::detail
