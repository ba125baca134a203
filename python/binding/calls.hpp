#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

#include <nanobind/nanobind.h>

#include <chrono>
#include <optional>

// What every call from Python into the engine needs: errors as exceptions, the GIL, Ctrl-C, and one caller at a time.
namespace shoal::python {

namespace nb = nanobind;

/// Makes a failed check throw, and has warnings kept for Python. Call it once, as the module is imported.
void take_over_handlers();

/// Raises ValueError with these texts and numbers as its message.
[[noreturn]] void refuse(std::initializer_list<detail::Text> message);

/// Raises ValueError for an error.
void insist(const Status& status);
template <class T>
T insist(Result<T> result) {
    if (!result) refuse({result.error().message});
    return *std::move(result);
}

/// Text from a game or a file as a `str`. Bytes that are not UTF-8 become U+FFFD.
nb::str to_str(std::string_view text);

/// Lets Python run its signal handlers now and then, during work that has released the GIL.
class Interrupts {
public:
    /// Starts a call. Nothing interrupts its first half second, so that a short call always ends whole.
    void begin();
    /// Whether a handler has raised, as that of Ctrl-C does. Only the thread that has called `begin` may ask.
    bool poll();
    /// Raises what the handler did, if anything.
    void raise_if_any();

private:
    std::chrono::steady_clock::time_point next_poll_;
    std::optional<nb::python_error> raised_;
};

/// Guards an object whose methods release the GIL or call back into Python.
class Monitor {
public:
    /// `noun` names the object in errors. One with threads is of no use in a forked process, which has none of them.
    Monitor(const char* noun, bool has_threads);

    /// Runs `work` with the GIL. It raises RuntimeError if another call is under way, and passes warnings on.
    void call(FunctionRef<void()> work);
    /// Like `call`, without the GIL. `work` may ask `interrupts`.
    void call_released(FunctionRef<void()> work);

    void note_threads() { has_threads_ = true; }
    /// Whether the object has lost its threads to a fork, so that its destructor would wait for them for ever.
    bool is_orphaned() const;

    Interrupts interrupts;

private:
    const char* noun_;
    bool has_threads_;
    unsigned forks_;
    /// The GIL guards this.
    bool is_busy_ = false;
};

}  // namespace shoal::python
