#include <shoal/ecs/untyped/events.hpp>

#include <shoal/ecs/detail/event_channel.hpp>

namespace shoal::untyped {

std::size_t event_channel_count(const World& world) {
    return detail::WorldInternals::attachments(world).channels.size();
}

EventWatch::EventWatch(World& world, std::size_t channels) {
    world.require_exclusive("watch events");
    SHOAL_REQUIRE(channels <= event_channel_count(world), "this world has no ", channels, " event channels");
    readers_.reserve(channels);
    for (std::size_t number = 0; number < channels; ++number) {
        detail::EventChannelBase* const channel = detail::WorldInternals::attachments(world).channels[number];
        if (!channel->event_type().transient) readers_.push_back({number, channel, channel->readers.add_reader()});
    }
}

EventWatch::~EventWatch() {
    for (const Reader& reader : readers_) reader.channel->readers.remove_reader(reader.slot);
}

void EventWatch::read(FunctionRef<void(const Events&)> visit) {
    for (const auto& [number, channel, slot] : readers_) {
        const std::size_t count = channel->readers.take_unread(slot);
        if (count > 0) visit({number, &channel->event_type(), channel->newest(count), count});
    }
}

}  // namespace shoal::untyped
