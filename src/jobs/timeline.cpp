#include <shoal/jobs/timeline.hpp>

#include <shoal/jobs/detail/context.hpp>

#include <algorithm>
#include <chrono>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace shoal {

std::string_view Span::name_of(Kind kind) {
    switch (kind) {
        case Kind::system: return "system";
        case Kind::job: return "job";
        case Kind::loop: return "loop";
        case Kind::background_job: return "background job";
        case Kind::activity: break;
    }
    return "activity";
}

struct Timeline::State {
    struct Listener {
        ListenerId id;
        Function<void(const Span&)> callback;
    };

    struct Thread {
        std::thread::id id;
        std::string name;
    };

    std::uint32_t own_thread() {
        const std::thread::id id = std::this_thread::get_id();
        const auto index = std::ranges::find(threads, id, &Thread::id) - threads.begin();
        if (std::cmp_equal(index, threads.size())) {
            const std::string role = detail::thread_role();
            threads.push_back({id, !role.empty() ? role : id == creator ? "main" : "other"});
        }
        return static_cast<std::uint32_t>(index);
    }

    std::mutex mutex;
    std::vector<Listener> listeners;
    std::uint32_t listeners_ever = 0;
    std::set<std::string, std::less<>> names;
    std::deque<Thread> threads;
    std::thread::id creator = std::this_thread::get_id();
};

Timeline::Timeline() : state_(std::make_unique<State>()) {}

Timeline::~Timeline() = default;

Timeline::ListenerId Timeline::listen(Function<void(const Span&)> listener) {
    const std::lock_guard lock(state_->mutex);
    state_->listeners.push_back({ListenerId{++state_->listeners_ever}, std::move(listener)});
    listening_ = true;
    return state_->listeners.back().id;
}

void Timeline::stop(ListenerId listener) {
    const std::lock_guard lock(state_->mutex);
    std::erase_if(state_->listeners, [&](const State::Listener& each) { return each.id == listener; });
    listening_ = !state_->listeners.empty();
}

std::int64_t Timeline::now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

const char* detail::intern_name(Timeline& timeline, std::string_view name) {
    const std::lock_guard lock(timeline.state_->mutex);
    if (const auto known = timeline.state_->names.find(name); known != timeline.state_->names.end())
        return known->c_str();
    return timeline.state_->names.size() < Timeline::max_names ? timeline.state_->names.emplace(name).first->c_str()
                                                               : "other";
}

void Timeline::report(const char* name, Span::Kind kind, std::int64_t begin) {
    const std::int64_t end = now();
    const std::lock_guard lock(state_->mutex);
    const std::uint32_t thread = state_->own_thread();
    const Span span{name, state_->threads[thread].name, thread, kind, begin, end};
    for (State::Listener& listener : state_->listeners) listener.callback(span);
}

void Activity::begin(Timeline& timeline, std::string_view name) {
    name_ = detail::intern_name(timeline, name);
    outer_name_ = std::exchange(detail::job_context().activity, name_);
    timeline_ = &timeline;
    begin_ = Timeline::now();
}

void Activity::end() {
    detail::job_context().activity = outer_name_;
    timeline_->report(name_, kind_, begin_);
}

}  // namespace shoal
