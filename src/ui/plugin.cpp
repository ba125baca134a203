#include "ui/context.hpp"

namespace shoal {
namespace {

/// Has the Ui see the input first, and work through it before any system declares a widget.
class UiInput final : public AppObserver {
public:
    UiInput(App& app, const Ui& ui, detail::ui::Context& context) : world_(app.world()), ui_(ui), context_(context) {
        world_.singleton<Input>().set_filter(&context.interaction);
    }

private:
    void before_presentation() override { context_.begin_frame(ui_, world_); }

    World& world_;
    const Ui& ui_;
    detail::ui::Context& context_;
};

}  // namespace

void UiPlugin::build(App& app) {
    SHOAL_REQUIRE(app.world().has_singleton<Window>(),
                  "the UiPlugin needs the RenderPlugin: add it in the game's view");
    const Ui& made = app.world().set_singleton(Ui());
    app.observe<UiInput>(made, *made.context_);
    const auto draw = [](const World& world, Ui& ui, Input& input, Canvas& canvas, Window& window) {
        ui.context_->end_frame(ui, world, input, canvas, window);
    };
    app.add_system("ui.draw", draw)
        .in(groups::presentation)
        .last()
        .after("render.follow")
        .after("visual.late")
        .before("render.present")
        .on_main_thread();
}

}  // namespace shoal
