#include <shoal/audio/plugin.hpp>

#include <shoal/audio/view_seam.hpp>
#include <shoal/core/detail/glue.hpp>
#include <shoal/math.hpp>
#include <shoal/transform.hpp>

#include "audio/mixing/panning.hpp"
#include "audio/sources/scene_sounds.hpp"
#include "audio/sources/source_player.hpp"

namespace shoal {
namespace {

/// The system "audio.play".
class PlayAudio {
public:
    explicit PlayAudio(const detail::AudioViewSeam& view) : view_(view) {}

    void update(const World& world, const Frame& frame, Speaker& speaker) {
        if (view_.is_on_screen(world)) speaker.connect();
        speaker.update();
        find_listeners(world);
        if (!listeners_.empty()) speaker.set_listeners(listeners_);
        sources_.update(world, view_.local_objects(world), frame.dt, speaker);
    }

private:
    void find_listeners(const World& world) {
        cameras_.clear();
        view_.find_cameras(world, cameras_);
        listeners_.clear();
        for (const Entity entity : world.singleton<SoundListeners>().entities) {
            const auto* const matrix = world.alive(entity) ? world.try_get<LocalToWorld>(entity) : nullptr;
            if (!matrix) continue;
            const vec3 position = matrix->value[3];
            listeners_.push_back({position, cameras_.empty() ? math::normalize_or(matrix->value[0], {1, 0, 0})
                                                             : detail::nearest_listener(cameras_, position).right});
        }
        if (listeners_.empty()) listeners_ = cameras_;
    }

    detail::AudioViewSeam view_;
    std::vector<ListenerPose> cameras_;
    std::vector<ListenerPose> listeners_;
    detail::SourcePlayer sources_;
};

}  // namespace

void AudioPlugin::build(App& app) const {
    app.add_plugin(TransformPlugin{});
    World& world = app.world();
    if (!world.has_singleton<Speaker>()) world.set_singleton(Speaker());
    if (!world.has_singleton<SoundListeners>()) world.set_singleton(SoundListeners());
    detail::AudioViewSeam view;
    detail::Glue::attach_all(view);
    if (view.is_on_screen(world)) world.singleton<Speaker>().connect();
    add_baker<SoundSource>(app, detail::SceneSounds());
    app.add_system("audio.play", PlayAudio(view)).in(groups::presentation).last().on_main_thread();
}

}  // namespace shoal
