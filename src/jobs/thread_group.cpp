#include "jobs/thread_group.hpp"

#include <memory>

#if defined(__linux__)
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace shoal::detail {
namespace {

void set_name_and_priority([[maybe_unused]] ThreadRole role) {
#if defined(__linux__)
    pthread_setname_np(pthread_self(), role == ThreadRole::worker ? "shoal worker" : "shoal backgrnd");
    if (role != ThreadRole::background) return;
    // A background thread gets the batch policy, or on waking it could preempt the frame that woke it, whatever its
    // priority.
    const sched_param none{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
    // On Linux a nice value belongs to one thread. At 10, the thread gets about a tenth of a core that a worker wants
    // too.
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 10);
#endif
}

}  // namespace

void ThreadGroup::start(ThreadRole role, Function<void()> body) {
    if (!host_) {
        own_.emplace_back([role, body = std::move(body)]() mutable {
            set_name_and_priority(role);
            body();
        });
        return;
    }

    // `hosted_` falls when the body returns, or when the host drops it uncalled.
    const auto count_down = [](ThreadGroup* self) {
        const std::lock_guard lock(self->mutex_);
        --self->hosted_;
        self->returned_.notify_all();
    };
    {
        const std::lock_guard lock(mutex_);
        ++hosted_;
    }
    std::unique_ptr<ThreadGroup, decltype(count_down)> ticket(this, count_down);
    host_(role, [body = std::move(body), ticket = std::move(ticket)]() mutable {
        body();
        ticket.reset();
    });
}

void ThreadGroup::join() {
    for (std::thread& thread : own_) thread.join();
    own_.clear();
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return hosted_ == 0; });
}

}  // namespace shoal::detail
