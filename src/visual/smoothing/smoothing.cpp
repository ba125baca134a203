#include "visual/smoothing/smoothing.hpp"

#include <shoal/ecs/restore_hooks.hpp>
#include <shoal/visual/camera.hpp>
#include <shoal/visual/look.hpp>

#include "visual/smoothing/transform_history.hpp"

namespace shoal {

Status CorrectionSmoothing::shoal_validate() const {
    if (!(seconds >= 0 && seconds <= 60)) return Error{"seconds must be from 0 to 60"};
    if (!(max_distance >= 0)) return Error{"max_distance cannot be negative"};
    return {};
}

std::optional<LocalToWorld> shown_transform(const World& world, Entity entity) {
    const auto* const matrix = world.try_get<LocalToWorld>(entity);
    if (!matrix) return std::nullopt;
    const auto& history = world.singleton<detail::TransformHistory>();
    const detail::TransformHistory::Track* const track = history.find(entity);
    if (!track) {
        // The history tracks the camera's entity by itself, so a following camera does not pay for all the others.
        const auto* const camera = world.try_singleton<Camera>();
        if (!camera || camera->follows != entity) history.track_all();
        return *matrix;
    }
    const auto* const look = world.try_get<Look>(entity);
    return LocalToWorld{history.shown(*track, matrix->value, look ? look->max_glide : INFINITY)};
}

namespace detail {
namespace {

class TransformHistoryObserver final : public AppObserver {
public:
    explicit TransformHistoryObserver(App& app) : app_(app) {}

    void before_rollback() override { history().before_rollback(app_.world()); }
    void after_rollback() override { history().after_rollback(app_.world()); }
    void before_presentation() override { history().before_picture(app_.world(), app_.paused()); }

private:
    TransformHistory& history() const { return app_.world().singleton<TransformHistory>(); }

    App& app_;
};

}  // namespace

void add_transform_history(App& app) {
    app.world().set_singleton(TransformHistory());
    app.observe<TransformHistoryObserver>();
    on_restore(app.world(), [](World& world) {
        const auto* const time = world.try_singleton<const Time>();
        world.singleton<TransformHistory>().after_restore(time ? time->tick : 0);
    });
}

}  // namespace detail
}  // namespace shoal
