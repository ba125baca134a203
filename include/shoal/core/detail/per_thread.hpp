#pragma once

namespace shoal::detail {

#ifdef __MINGW32__
void at_thread_exit(void (*call)(void*), void* argument);
#endif

/// A `thread_local` T for the place that calls it with `[] {}`. Use it for any T that has a destructor: MinGW frees a
/// thread's variables before it destroys them, so there the object lies on the heap.
template <class T, class Place>
T& per_thread(Place /*place*/) {
#ifdef __MINGW32__
    thread_local T* value = nullptr;
    if (!value) at_thread_exit([](void* made) { delete static_cast<T*>(made); }, value = new T());
    return *value;
#else
    thread_local T value;
    return value;
#endif
}

}  // namespace shoal::detail
