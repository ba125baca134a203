#pragma once

#include <shoal/ecs/world.hpp>

#include <vector>

namespace shoal::untyped {

/// The number of a world's event channels, one for each type of event. They are numbered in the order of their making,
/// and last as long as the world.
std::size_t event_channel_count(const World& world);

/// An EventReader for many channels at once. Making and using one needs the world to itself.
class EventWatch {
public:
    /// Consecutive events of one channel.
    struct Events {
        std::size_t channel;
        const TypeInfo* type;
        const void* first;
        std::size_t count;
    };

    /// Watches those of the first `channels` whose events are not transient. `world` must outlive the watch.
    EventWatch(World& world, std::size_t channels);
    EventWatch(const EventWatch&) = delete;
    EventWatch& operator=(const EventWatch&) = delete;
    ~EventWatch();

    /// Visits the events since the last call, for each channel that has any. `visit` must send none.
    void read(FunctionRef<void(const Events& events)> visit);

private:
    struct Reader {
        std::size_t number;
        detail::EventChannelBase* channel;
        std::size_t slot;
    };

    std::vector<Reader> readers_;
};

}  // namespace shoal::untyped
