#pragma once

#include <shoal/runner/instance.hpp>

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

namespace shoal::detail {

/// A second instance of a game, with its views and an off-screen window. An OpenGL context belongs to one thread, and a
/// host such as Python calls from any, so the viewer does all its work on a thread of its own.
class Viewer {
public:
    Viewer();
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    ~Viewer();

    /// Has `fill` give the viewer's app the state to be drawn, and draws that into `pixels`.
    Status draw(const std::shared_ptr<const InstanceRecipe>& recipe, ivec2 size, FunctionRef<Status(App&)> fill,
                std::span<std::uint8_t> pixels);

private:
    /// Runs `work` on the viewer's thread, and waits for it.
    Status run(FunctionRef<Status()> work);
    void serve();

    JobSystem jobs_{{.threads = 1}};
    /// What the instance was built for.
    std::shared_ptr<const InstanceRecipe> recipe_;
    ivec2 size_{0};
    std::unique_ptr<GameInstance> instance_;

    std::mutex mutex_;
    std::condition_variable has_work_;
    std::packaged_task<Status()> work_;
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace shoal::detail
