#include "gym/viewer.hpp"

#include <shoal/core/detail/platform.hpp>

#include <algorithm>
#include <atomic>

namespace shoal::detail {
namespace {

/// SDL's video and the loader of OpenGL belong to the process, so only one viewer works at a time.
std::mutex& graphics_mutex() {
    static std::mutex mutex;
    return mutex;
}

/// The viewers that exist, and the process that has made the first of them. A forked child has their driver's state
/// without its threads, and would wait for those for ever.
std::atomic<int> live_viewers = 0;
std::atomic<long> drawing_process = 0;

}  // namespace

Viewer::Viewer() : thread_([this] { serve(); }) {
    if (live_viewers++ == 0) drawing_process = platform::process_id();
}

Viewer::~Viewer() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    has_work_.notify_one();
    thread_.join();
    --live_viewers;
}

void Viewer::serve() {
    std::unique_lock lock(mutex_);
    for (bool goes_on = true; goes_on;) {
        has_work_.wait(lock, [&] { return work_.valid() || is_stopping_; });
        goes_on = work_.valid();
        if (!goes_on && !instance_) return;
        const std::lock_guard graphics(graphics_mutex());
        goes_on ? std::exchange(work_, {})() : instance_.reset();
    }
}

Status Viewer::run(FunctionRef<Status()> work) {
    std::future<Status> outcome;
    {
        const std::lock_guard lock(mutex_);
        work_ = std::packaged_task<Status()>(work);
        outcome = work_.get_future();
    }
    has_work_.notify_one();
    return outcome.get();
}

Status Viewer::draw(const std::shared_ptr<const InstanceRecipe>& recipe, ivec2 size, FunctionRef<Status(App&)> fill,
                    std::span<std::uint8_t> pixels) {
    if (drawing_process != platform::process_id())
        return Error{"this process was forked from one that had drawn, and cannot draw. Start it with 'spawn'"};
    return run([&]() -> Status {
        if (!instance_ || recipe != recipe_ || size != size_) {
            Result<GameInstance> made =
                GameInstance::create(*recipe, {.jobs = &jobs_, .read_only = true, .picture = size});
            if (!made) return made.error();
            instance_ = std::make_unique<GameInstance>(*std::move(made));
            recipe_ = recipe;
            size_ = size;
        }
        if (Status filled = fill(instance_->app()); !filled) return filled;
        const std::vector<std::uint8_t> drawn = instance_->draw();
        SHOAL_REQUIRE(drawn.size() == pixels.size(), "the picture has ", drawn.size(), " bytes, not ", pixels.size());
        std::ranges::copy(drawn, pixels.begin());
        return {};
    });
}

}  // namespace shoal::detail
