#include "calls.hpp"

#include <shoal/core/detail/catch_failure.hpp>
#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/warning.hpp>

#include <pthread.h>

#include <atomic>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <vector>

namespace shoal::python {
namespace {

using namespace std::chrono_literals;

/// The forks that have led to this process since the module was imported.
std::atomic<unsigned> fork_count = 0;

/// Warnings that wait for a thread with the GIL.
class WarningQueue {
public:
    void add(std::string_view message) {
        constexpr std::size_t most = 100;
        const std::lock_guard lock(mutex_);
        if (messages_.size() < most) messages_.emplace_back(message);
        is_empty_ = false;
    }

    void pass_on() {
        if (is_empty_.exchange(true)) return;
        std::vector<std::string> messages;
        {
            const std::lock_guard lock(mutex_);
            messages.swap(messages_);
        }
        for (const std::string& message : messages) {
            if (PyErr_WarnEx(PyExc_UserWarning, to_str(message).c_str(), 2) != 0) throw nb::python_error();
        }
    }

private:
    std::mutex mutex_;
    std::vector<std::string> messages_;
    std::atomic<bool> is_empty_ = true;
};

WarningQueue& waiting_warnings() {
    static auto* const queue = new WarningQueue();  // A daemon thread may outlive the static objects.
    return *queue;
}

/// Calls a function that takes the GIL. While Python shuts down, that ends a daemon thread by unwinding its stack,
/// which would abort the process at the first `catch (...)`. The thread sleeps until the process ends instead.
void take_gil_or_sleep(FunctionRef<void()> take) {
    bool has_gil = false;
    const detail::ScopeGuard sleep([&] {
        while (!has_gil) std::this_thread::sleep_for(1h);
    });
    take();
    has_gil = true;
}

}  // namespace

void take_over_handlers() {
    set_check_handler([](std::string_view message) { throw std::runtime_error(std::string(message)); });
    set_warning_handler([](std::string_view message) { waiting_warnings().add(message); });
    pthread_atfork(nullptr, nullptr, [] { ++fork_count; });
}

void refuse(std::initializer_list<detail::Text> message) { throw std::invalid_argument(detail::concat(message)); }

void insist(const Status& status) {
    if (!status) refuse({status.error().message});
}

nb::str to_str(std::string_view text) {
    PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
    if (!decoded) throw nb::python_error();
    return nb::steal<nb::str>(decoded);
}

void Interrupts::begin() {
    next_poll_ = std::chrono::steady_clock::now() + 500ms;
    raised_.reset();
}

bool Interrupts::poll() {
    if (raised_ || std::chrono::steady_clock::now() < next_poll_) return raised_.has_value();
    PyGILState_STATE state = {};
    take_gil_or_sleep([&] { state = PyGILState_Ensure(); });
    if (PyErr_CheckSignals() != 0) raised_.emplace();
    PyGILState_Release(state);
    next_poll_ = std::chrono::steady_clock::now() + 100ms;
    return raised_.has_value();
}

void Interrupts::raise_if_any() {
    if (!raised_) return;
    nb::python_error error = *std::move(raised_);
    raised_.reset();
    throw nb::python_error(std::move(error));
}

Monitor::Monitor(const char* noun, bool has_threads) : noun_(noun), has_threads_(has_threads), forks_(fork_count) {}

bool Monitor::is_orphaned() const { return has_threads_ && forks_ != fork_count; }

void Monitor::call(FunctionRef<void()> work) {
    SHOAL_REQUIRE(!is_orphaned(), "this ", noun_,
                  " has lost its threads to a fork. Pickle it, or make it after the fork");
    SHOAL_REQUIRE(!is_busy_, "this ", noun_, " is in use by another call. Use it from one thread at a time");
    {
        is_busy_ = true;
        forks_ = fork_count;
        const detail::ScopeGuard finish([this] { is_busy_ = false; });
        work();
    }
    waiting_warnings().pass_on();
}

void Monitor::call_released(FunctionRef<void()> work) {
    call([&] {
        interrupts.begin();
        PyThreadState* const thread = PyEval_SaveThread();
        const std::exception_ptr failure = detail::catch_failure(work);
        take_gil_or_sleep([&] { PyEval_RestoreThread(thread); });
        interrupts.raise_if_any();
        if (failure) std::rethrow_exception(failure);
    });
}

}  // namespace shoal::python
