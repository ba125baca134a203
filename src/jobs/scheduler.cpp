#include "jobs/scheduler.hpp"

#include <shoal/core/check.hpp>
#include <shoal/core/detail/catch_failure.hpp>
#include <shoal/core/detail/platform.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/jobs/detail/context.hpp>

namespace shoal::detail {
namespace {

using namespace std::chrono_literals;

/// How long an idle thread spins before it sleeps. The time covers the gaps between the loops of one frame, and costs
/// about 1% of a core in the gap between two frames.
constexpr std::chrono::microseconds spin_time = 150us;

/// The thread-local state of the job system: a thread's role, and the work that it is doing.
struct ThreadState {
    /// On a worker thread, the scheduler that owns it and the index of its queue. Null and zero on other threads.
    const Scheduler* scheduler = nullptr;
    std::size_t queue = 0;
    bool background_thread = false;
    /// Whether the thread's current work belongs to a background job.
    bool background = false;
    /// Whether the thread is running a job or helping a loop, which cannot finish until the current call returns.
    bool inside_job = false;
    /// Whether the thread is counted in `Scheduler::waiting_in_background_`.
    bool waiting_in_background = false;
    JobContext context;
    WorkOrigin origin;
};

constinit thread_local ThreadState this_thread;

/// Makes the calling thread act for a job, or for another thread's loop, until the result is destroyed.
auto enter_job(const JobContext& context, WorkOrigin origin, bool background) {
    const ThreadState outer = this_thread;
    this_thread.inside_job = true;
    this_thread.background = background;
    this_thread.context = context;
    this_thread.origin = origin;
    return ScopeGuard([outer] { this_thread = outer; });
}

/// Gives the calling thread its role until the result is destroyed. A thread that the host owns then gets its old state
/// back.
auto enter_thread(const ThreadState& role) {
    return ScopeGuard([outer = std::exchange(this_thread, role)] { this_thread = outer; });
}

std::size_t thread_count_for(const JobOptions& options) {
    SHOAL_REQUIRE(options.threads >= 0 && options.threads <= JobSystem::max_threads, "JobOptions::threads is ",
                  options.threads, "; it must be from 1 to ", JobSystem::max_threads, ", or 0 for one a core");
    SHOAL_REQUIRE(options.background_threads >= 1 && options.background_threads <= JobSystem::max_threads,
                  "JobOptions::background_threads is ", options.background_threads, "; it must be from 1 to ",
                  JobSystem::max_threads);
    if (!platform::has_threads()) return 1;
    return options.threads == 0 ? usable_cores() : options.threads;
}

}  // namespace

JobContext& job_context() { return this_thread.context; }

std::string thread_role() {
    if (this_thread.background_thread) return "background";
    return this_thread.scheduler ? concat({"worker ", this_thread.queue}) : std::string();
}

Scheduler::Scheduler(JobOptions& options)
    : queues_(thread_count_for(options)),
      background_threads_(options.background_threads),
      threads_(std::move(options.start_thread)) {}

Scheduler::~Scheduler() {
    stopping_ = true;
    work_arrived_.notify_all();
    background_work_arrived_.notify_all();
    threads_.join();
}

void Scheduler::start_workers() {
    for (std::size_t queue = 1; queue < queues_.size(); ++queue) {
        threads_.start(ThreadRole::worker, [this, queue] { work(queue); });
    }
}

void Scheduler::finish_all() {
    idle_until([&] { return graph_.empty(); }, [&] { return run_any_job(); });
}

template <class F>
void Scheduler::publish(const F& change_graph) {
    int frame_jobs = 0;
    int background_jobs = 0;
    change_graph([&](JobHandle job) {
        const bool background = Job::of(job)->background;
        (background ? background_queue_ : queues_[own_queue()]).push(job);
        ++(background ? background_jobs : frame_jobs);
    });
    if (frame_jobs == 1) work_arrived_.notify_one();
    if (frame_jobs > 1) work_arrived_.notify_all();
    if (background_jobs > 0) background_work_arrived_.notify_all();
    progress_.notify_all();
}

JobHandle Scheduler::schedule(Function<void()> work, std::span<const JobHandle> after, bool background) {
    background = platform::has_threads() && (background || this_thread.background);
    if (background) {
        std::call_once(background_started_, [&] {
            for (int i = 0; i < background_threads_; ++i) {
                threads_.start(ThreadRole::background, [this] { work_in_background(); });
            }
        });
    }
    JobContext context = background ? JobContext{} : this_thread.context;
    context.path = this_thread.context.path.fork().branch(0);
    context.activity = this_thread.context.activity;
    JobHandle job;
    publish(
        [&](JobGraph::OnReady on_ready) { job = graph_.add(std::move(work), context, background, after, on_ready); });
    run_inline_if_no_workers();
    return job;
}

bool Scheduler::finished(JobHandle job) {
    run_inline_if_no_workers();
    return Job::finished(job);
}

void Scheduler::wait(JobHandle job) {
    const auto done = [&] { return Job::finished(job); };
    const bool counts = this_thread.background && !std::exchange(this_thread.waiting_in_background, true);
    if (counts && ++waiting_in_background_ >= background_threads_) progress_.notify_all();

    // Inside a job, a waiter runs only what it needs. Unrelated work on top of its stack could deadlock, by waiting for
    // the job beneath.
    JobGraph::DependencyPath path;
    idle_until(done, [&] {
        return (this_thread.inside_job ? run_prerequisite_of(job, path) : run_any_job()) ||
               help_a_loop(done, [&](const ParallelLoop& loop) { return Job::same(loop.origin.job, job); });
    });

    if (counts) {
        --waiting_in_background_;
        this_thread.waiting_in_background = false;
    }
    if (const std::exception_ptr failure = graph_.take_failure(job)) std::rethrow_exception(failure);
}

void Scheduler::parallel_for(std::size_t count, std::size_t batch, ParallelLoop::Body body) {
    SHOAL_REQUIRE(batch > 0, "a parallel loop needs a batch of at least one index");
    const DefaultFloatMode float_mode;
    if (count <= batch || queues_.size() == 1 || this_thread.background) {
        for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
            end = begin + std::min(batch, count - begin);
            body(begin, end);
        }
        return;
    }

    const WorkPath fork = this_thread.context.path.fork();
    const JobContext owner = this_thread.context;
    const auto run_batch = [&](std::size_t begin, std::size_t end) {
        const auto inside = enter_context({owner.system, owner.loop, fork.branch(begin), owner.activity});
        body(begin, end);
    };
    ParallelLoop loop(count, batch, run_batch, queues_.size(), this_thread.origin);
    loop.activity = owner.activity;
    WorkQueue& queue = queues_[own_queue()];
    queue.add_loop(loop);
    work_arrived_.notify_all();
    progress_.notify_all();
    this_thread.origin.loop = &loop;
    loop.work(own_queue(), [] { return false; });
    this_thread.origin = loop.origin;
    queue.remove_loop(loop);

    const auto done = [&] { return loop.helpers == 0; };
    idle_until(done,
               [&] { return help_a_loop(done, [&](const ParallelLoop& other) { return other.is_inside(loop); }); });
    if (loop.failure) std::rethrow_exception(loop.failure);
}

void Scheduler::work(std::size_t queue) {
    const auto role = enter_thread({.scheduler = this, .queue = queue});
    while (true) {
        const std::uint64_t seen = work_arrived_.epoch();
        if (run_any_job() || help_a_loop([] { return false; }, [](const ParallelLoop&) { return false; })) continue;
        if (stopping_) return;
        work_arrived_.await(seen, spin_time);
    }
}

void Scheduler::work_in_background() {
    const auto role = enter_thread({.background_thread = true, .background = true});
    while (true) {
        const std::uint64_t seen = background_work_arrived_.epoch();
        if (Job* job = background_queue_.claim(WorkQueue::End::oldest)) {
            run(*job);
        } else if (stopping_) {
            return;
        } else {
            background_work_arrived_.await(seen, 0us);
        }
    }
}

void Scheduler::idle_until(Condition done, Condition help) {
    while (true) {
        const std::uint64_t seen = progress_.epoch();
        if (done()) return;
        if (!help()) progress_.await(seen, this_thread.background ? 0us : spin_time);
    }
}

bool Scheduler::run_any_job() {
    const std::size_t own = own_queue();
    for (std::size_t i = 0; i < queues_.size(); ++i) {
        WorkQueue& queue = queues_[(own + i) % queues_.size()];
        if (Job* job = queue.claim(i == 0 ? WorkQueue::End::newest : WorkQueue::End::oldest)) {
            run(*job);
            return true;
        }
    }
    return false;
}

bool Scheduler::run_prerequisite_of(JobHandle goal, JobGraph::DependencyPath& path) {
    const bool may_be_background = this_thread.background || waiting_in_background_ >= background_threads_;
    const JobHandle step = graph_.ready_prerequisite_of(goal, may_be_background, path);
    if (!Job::of(step)) return false;
    if (Job::claim(step)) run(*Job::of(step));
    return true;
}

bool Scheduler::help_a_loop(Condition stop, FunctionRef<bool(const ParallelLoop&)> needed) {
    if (this_thread.background) return false;  // A low-priority thread would keep the frame waiting.
    const std::size_t own = own_queue();
    const auto suitable = [&](const ParallelLoop& loop) { return !this_thread.inside_job || needed(loop); };
    for (std::size_t i = 0; i < queues_.size(); ++i) {
        if (ParallelLoop* loop = queues_[(own + i) % queues_.size()].join_loop(suitable)) {
            const auto inside = enter_job({}, {loop->origin.job, loop}, false);
            {
                const DefaultFloatMode float_mode;
                const Activity helping(timeline_, loop->activity ? loop->activity : "loop", Span::Kind::loop);
                loop->work(own, stop);
            }
            if (--loop->helpers == 0) progress_.notify_all();
            return true;
        }
    }
    return false;
}

/// Runs all ready jobs on the calling thread if the pool has no workers. A job would otherwise not start until someone
/// waited for it.
void Scheduler::run_inline_if_no_workers() {
    if (queues_.size() > 1 || this_thread.inside_job) return;
    while (run_any_job()) {
    }
}

void Scheduler::run(Job& job) {
    std::exception_ptr failure;
    {
        const auto inside = enter_job(job.context, {.job = job.handle()}, job.background);
        if (job.work && !job.failure) {
            const DefaultFloatMode float_mode;
            const char* const name = job.context.activity;
            const Activity running(timeline_, name ? name : "job",
                                   job.background ? Span::Kind::background_job : Span::Kind::job);
            failure = catch_failure(job.work);
        }
        job.work = {};  // The job's captures are destroyed before a waiter can go on.
    }
    publish([&](JobGraph::OnReady on_ready) { graph_.finish(job, std::move(failure), on_ready); });
}

std::size_t Scheduler::own_queue() const { return this_thread.scheduler == this ? this_thread.queue : 0; }

}  // namespace shoal::detail
