#pragma once

#include <shoal/ecs/events.hpp>
#include <shoal/net/detail/sent_type.hpp>

#include <limits>
#include <string>
#include <vector>

namespace shoal {

/// Names a field that is to be sent, and says how finely. All but the name concern real numbers only.
struct FieldRule {
    /// Such as "speed", or "engine.heat" for part of a field. Empty stands for all that no other rule names.
    std::string name = {};
    /// The field is rounded to a multiple of this, and limited to 2^31 of them. With 0 it is sent exactly.
    float step = 0;
    /// For an angle, or a place in a world that wraps: values this far apart mean the same, so it moves the short way.
    float period = 0;
    /// A greater change is shown at once, as a teleport should be. With 0, every change is.
    float jump = std::numeric_limits<float>::infinity();
};

/// Who hears of a kind of entity, and how often.
struct KindRule {
    /// Where bandwidth is short, entities are sent about in proportion to this, and more often the nearer they are.
    float importance = 1;
    /// A client has only those whose Position is this near its viewpoint.
    float range = std::numeric_limits<float>::infinity();
    /// Whether the server remembers where they were, for `Server::seen_by`.
    bool remembered = false;
};

/// Who may send a kind of message. Anyone else loses the connection for it.
enum class Sender : std::uint8_t { anyone, server, client };

/// An event: a message has arrived.
template <class T>
struct Received {
    static constexpr bool shoal_transient = true;

    /// The id of the Peer that has sent it, or -1 for the server.
    int from = -1;
    T message;
};

/// What the two sides of a game tell each other. A server and its clients must make the same calls in the same order.
/// A mistake, such as the name of a field that does not exist, fails a check in `serve` and `join`.
class Protocol {
public:
    /// Of one message, as it is sent.
    static constexpr std::size_t max_message_bytes = 256 * 1024;

    /// Change `game` whenever its rules do, so that an older client is told why it cannot join.
    explicit Protocol(std::string_view game) : game_(game) {}

    /// Replicates each entity that has a Key, unless it is of an earlier kind. It arrives with its Key, and with what
    /// the next calls of `with` name.
    template <class Key>
    Protocol& entities(const KindRule& rule = {}) {
        kinds_.push_back({rule, [](const World& world, FunctionRef<void(Entity)> visit) {
                              world.query<With<Key>>().each([&](Entity entity) { visit(entity); });
                          }});
        return with<Key>();
    }

    /// Replicates a component of the last kind, wherever an entity has one: the fields that the rules name, or without
    /// rules all of them, exactly. The others keep their defaults on a client.
    template <class T>
    Protocol& with(std::vector<FieldRule> fields = {}) {
        static_assert(detail::is_kind<T, ComponentKind::plain> || detail::is_enableable<T>,
                      "Only plain and enableable components replicate. Add any other in a system of the client");
        return add_part({detail::net::sent_type<T>(), std::move(fields)});
    }

    /// Replicates a singleton. A client always has its newest value, with no smoothing.
    template <class T>
    Protocol& singleton(std::vector<FieldRule> fields = {}, float importance = 100) {
        kinds_.push_back({{importance}, nullptr, {{detail::net::sent_type<T>(), std::move(fields)}}});
        return *this;
    }

    /// What each client says in each tick. The server refuses numbers that are not finite, enumerators without a name,
    /// and whatever `shoal_validate` does. A client that would round its own out of range rounds it towards zero.
    template <class T>
    Protocol& input(std::vector<FieldRule> fields = {}) {
        static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= detail::net::max_input_bytes,
                      "An input must be trivially copyable, and of 256 bytes at most");
        input_ = {detail::net::sent_type<T>(), std::move(fields)};
        return *this;
    }

    /// A T arrives as an event `Received<T>`, once and in order, unless the connection is lost first. It may hold
    /// strings and lists, and is checked as an input is. If it names an entity that a client does not have yet, it
    /// waits half a second for that, and then arrives with a default handle.
    template <class T>
    Protocol& message(Sender sender = Sender::anyone) {
        messages_.push_back({detail::net::sent_type<T>(), sender, [](World& world, int from, void* value) {
                                 send_event(world, Received<T>{from, std::move(*static_cast<T*>(value))});
                             }});
        return *this;
    }

private:
    friend class detail::net::Contract;

    struct Part {
        detail::net::SentType type;
        std::vector<FieldRule> fields;
    };

    struct Kind {
        KindRule rule;
        /// Null for a singleton.
        void (*each)(const World&, FunctionRef<void(Entity)>);
        std::vector<Part> parts = {};
    };

    struct Message {
        detail::net::SentType type;
        Sender sender;
        void (*deliver)(World&, int from, void* value);
    };

    Protocol& add_part(Part part);

    std::string game_;
    std::vector<Kind> kinds_;
    Part input_;
    std::vector<Message> messages_;
};

}  // namespace shoal
