#pragma once

#include <shoal/ecs/detail/event_channel.hpp>
#include <shoal/ecs/detail/parallel_log.hpp>
#include <shoal/ecs/world.hpp>

namespace shoal {

namespace detail {

template <class T>
EventChannel<T>& channel_of(World& world) {
    static_assert(std::is_move_constructible_v<T> && std::is_move_assignable_v<T> && alignof(T) <= cache_line &&
                      !std::is_same_v<T, bool>,
                  "An event must be a type that can be moved and assigned, aligned to 64 bytes at most");
    if (!world.has_singleton<EventChannel<T>>()) {
        WorldInternals::attachments(world).channels.push_back(&world.set_singleton(EventChannel<T>()));
    }
    return world.singleton<EventChannel<T>>();
}

/// The type of event that an EventUpdate tells of. Any other type stands for itself.
template <class T>
struct UpdatedEvent {
    using Type = T;
    static void subscribe(World& /*world*/, EventChannelBase& /*updates*/) {}
};

template <class T>
struct UpdatedEvent<EventUpdate<T>> {
    static_assert(std::is_copy_constructible_v<T>, "An EventUpdate holds a copy of its event");
    using Type = T;

    static void subscribe(World& world, EventChannelBase& updates) {
        EventChannelBase& source = channel_of<T>(world);
        source.updates = &updates;
        source.send_update = [](EventChannelBase& to, const void* event, std::uint64_t id, EventStatus status,
                                bool is_new) {
            const EventUpdate<T> update{*static_cast<const T*>(event), id, status, is_new};
            to.add_copy(&update);
        };
    }
};

template <class P>
struct Parameter;

}  // namespace detail

template <class T>
class EventReader;

/// The events that a reader has just taken. They stay in place while this object exists, and events that are sent
/// meanwhile are delivered afterwards.
template <class T>
class Events : public std::span<const T> {
public:
    Events(const Events&) = delete;
    Events& operator=(const Events&) = delete;
    ~Events() { channel_.end_read(); }

private:
    friend class EventReader<T>;

    Events(detail::EventChannel<T>& channel, std::size_t slot)
        : std::span<const T>(std::span(channel.events).last(channel.readers.take_unread(slot))), channel_(channel) {
        channel.readers.begin_read();
    }

    detail::EventChannel<T>& channel_;
};

/// Receives each event of type T that is sent after the reader was made, exactly once, however seldom it reads. A
/// system takes it as `EventReader<T>&`. Making one is a structural change, and its world must outlive it.
template <class T>
class EventReader {
public:
    explicit EventReader(World& world) : channel_(detail::channel_of<T>(world)), slot_(channel_.readers.add_reader()) {
        detail::UpdatedEvent<T>::subscribe(world, channel_);
    }
    EventReader(const EventReader&) = delete;
    EventReader& operator=(const EventReader&) = delete;
    ~EventReader() { channel_.readers.remove_reader(slot_); }

    /// The events since the last call, oldest first. The result must not outlive the reader.
    Events<T> read() { return {channel_.queue_of(slot_), slot_}; }

    /// Whether `read` would return nothing.
    bool empty() const { return channel_.queue_of(slot_).readers.unread(slot_) == 0; }

    /// How many events this reader has lost by leaving more than `max_event_backlog` unread.
    std::uint64_t missed() const { return channel_.queue_of(slot_).readers.missed(slot_); }

private:
    friend struct detail::Parameter<EventReader&>;

    detail::EventChannel<T>& channel_;
    std::size_t slot_;
};

/// Sends events of type T from a system, which takes it as `EventWriter<T>&`. They reach the readers when the system
/// returns.
template <class T>
class EventWriter {
public:
    EventWriter(const EventWriter&) = delete;
    EventWriter& operator=(const EventWriter&) = delete;
    ~EventWriter() { discard(); }

    /// Queues an event. Any number of jobs may call this at once, and the events arrive in the order in which one
    /// thread would have sent them.
    void send(T event) { ::new (log_.append(sizeof(T), alignof(T)).record) T(std::move(event)); }

private:
    friend struct detail::Parameter<EventWriter&>;

    explicit EventWriter(World& world) : channel_(detail::channel_of<T>(world)) {}

    void deliver() {
        channel_.drop_read_events();
        log_.read([&](std::span<void* const> events) {
            for (void* event : events) channel_.add(std::move(*static_cast<T*>(event)));
        });
        discard();
    }

    void discard() {
        if constexpr (!std::is_trivially_destructible_v<T>) {
            log_.read([](std::span<void* const> events) {
                for (void* event : events) static_cast<T*>(event)->~T();
            });
        }
        log_.clear();
    }

    detail::EventChannel<T>& channel_;
    detail::ParallelLog log_;
};

/// Sends one event at once, from code that has the world to itself.
template <class T>
void send_event(World& world, T event) {
    if (auto* channel = world.try_singleton<detail::EventChannel<T>>()) {
        channel->drop_read_events();
        channel->add(std::move(event));
    }
}

}  // namespace shoal
