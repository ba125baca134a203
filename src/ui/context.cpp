#include "ui/context.hpp"

#include <shoal/core/detail/scope_guard.hpp>

#include <algorithm>

#include "ui/keyboard.hpp"
#include "ui/painter.hpp"

namespace shoal::detail::ui {
namespace {

constexpr int max_depth = 64;

Id mix_id(Id id, std::uint64_t more) {
    const Id product = (id ^ more) * 0x9E3779B97F4A7C15;
    return (product ^ (product >> 32)) | 1;
}

}  // namespace

Id Context::next_id(std::string_view key) {
    return mix_id(mix_id(scope_.id, std::uint64_t{2} * ++scope_.count), std::hash<std::string_view>()(key));
}

void Context::add_layer(Layer layer, const Node& root, std::string_view name, Ui::Body body) {
    SHOAL_REQUIRE(depth_ == 0, "a screen, a panel or a follower cannot be inside another");
    // A panel is known by its place, so that others may come and go.
    scope_ = {std::hash<std::string_view>()(name)};
    for (const float number : {layer.anchor.at.x, layer.anchor.at.y, layer.anchor.area.x, layer.anchor.area.y})
        scope_.id = mix_id(scope_.id, std::hash<float>()(number));
    layer.root = static_cast<std::uint32_t>(building.nodes.size());
    const auto order_of = [](const Layer& each) { return each.anchor.order; };
    building.layers.insert(std::ranges::upper_bound(building.layers, layer.anchor.order, {}, order_of), layer);
    const ScopeGuard leave([&] { --depth_; });
    ++depth_;
    add_container(root, body);
}

void Context::add_container(Node node, Ui::Body body) {
    SHOAL_REQUIRE(depth_ < max_depth, "containers may nest ", max_depth, " deep");
    const std::size_t index = building.nodes.size();
    node.id = next_id({});
    add_leaf(node.kind) = node;
    const ScopeGuard close([&, outer = std::exchange(scope_, {node.id})] {
        building.nodes[index].end = static_cast<std::uint32_t>(building.nodes.size());
        scope_ = outer;
        --depth_;
    });
    ++depth_;
    body();
}

Node& Context::add_leaf(Kind kind) {
    SHOAL_REQUIRE(depth_ > 0, "widgets, rows and columns go inside a screen, a panel or a follower");
    const auto end = static_cast<std::uint32_t>(building.nodes.size() + 1);
    return building.nodes.emplace_back(Node{.kind = kind, .is_enabled = is_enabled, .end = end});
}

Node& Context::add_text(Kind kind, std::string_view key, std::string_view shown, float size) {
    Node& node = add_leaf(kind);
    node.key = building.keep(key.substr(0, Canvas::max_text_bytes));
    node.text = shown.data() == key.data() ? node.key : building.keep(shown.substr(0, Canvas::max_text_bytes));
    node.text_size = size;
    if (node.is_widget()) node.id = next_id(key);
    return node;
}

void Context::begin_frame(const Ui& ui, World& world) {
    const Frame& frame = world.singleton<const Frame>();
    interaction.process(ui.theme, world.singleton<Canvas>(), world.singleton<Window>(),
                        frame.under_way ? static_cast<float>(frame.dt) : 0);
    // The on-screen keyboard is the topmost screen, though it is declared last.
    std::optional<Editing>& editing = interaction.editing;
    if (editing && editing->has_keyboard && std::exchange(interaction.outcome.is_back, false)) editing->is_done = true;
}

void Context::end_frame(Ui& ui, const World& world, Input& input, Canvas& canvas, Window& window) {
    std::optional<Editing>& editing = interaction.editing;
    if (!std::exchange(has_seen_edited, false)) editing.reset();
    if (editing && editing->has_keyboard) show_keyboard(ui, *editing, window);

    std::swap(building, drawn);
    building.clear();
    for (const Layer& layer : drawn.layers) lay_out(drawn, layer, ui.theme, interaction.scrolled, canvas);
    interaction.adopt(drawn);
    std::erase_if(interaction.scrolled, [&](const auto& each) { return !editing && !interaction.target(each.first); });
    if (interaction.has_just_opened()) input.release_all();

    Painter painter(drawn, ui.theme, interaction, canvas);
    painter.paint(world);
    if (painter.caret) {
        window.start_text_input(painter.caret->low, painter.caret->high);
    } else {
        window.stop_text_input();
    }
}

}  // namespace shoal::detail::ui
