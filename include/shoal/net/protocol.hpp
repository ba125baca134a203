#pragma once

#include <shoal/ecs/events.hpp>
#include <shoal/net/detail/sent_type.hpp>

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace shoal {

/// Names a field that is to be replicated, and says how it is quantized and interpolated. `step`, `period` and `jump`
/// concern real numbers only.
struct FieldRule {
    /// The field, such as "speed", or "engine.heat" for part of one. Empty stands for all that no other rule names.
    std::string name = {};
    /// The quantization step: the field is rounded to a multiple of it, within 2^31 steps. With 0 it is sent exactly.
    float step = 0;
    /// For an angle, or a place in a world that wraps: values this far apart mean the same, so the field is
    /// interpolated the short way round.
    float period = 0;
    /// The teleport threshold: a greater change is shown at once, not interpolated. With 0, every change is.
    float jump = std::numeric_limits<float>::infinity();
    /// By how much a client's prediction of a real number may miss without being corrected. With infinity, no value of
    /// any type causes a correction. The default is 0, except on an entity that physics moves.
    std::optional<float> tolerance = {};
};

/// Interest management (relevancy) for a kind of entity: which clients are sent it, and how often.
struct KindRule {
    /// The send priority. Where bandwidth is short, entities are sent about in proportion to it, and more often the
    /// nearer they are.
    float importance = 1;
    /// The radius of interest: a client has only the entities whose Position is this near its viewpoint.
    float range = std::numeric_limits<float>::infinity();
    /// Whether the server keeps these entities' past poses, for lag compensation with `Server::seen_by`.
    bool remembered = false;
};

/// Which side may send a type of message. A side that sends the other's message loses the connection.
enum class Sender : std::uint8_t { anyone, server, client };

/// An event: a message has arrived.
template <class T>
struct Received {
    static constexpr bool shoal_transient = true;

    /// The id of the Peer that sent the message, or -1 for the server.
    int from = -1;
    T message;
};

/// The network schema of a game: its replicated entities, pairs and singletons, its input and its messages. A server
/// and its clients must make the same calls in the same order. A mistake, such as the name of a field that does not
/// exist, fails a check in `serve` and `join`.
class Protocol {
public:
    /// The most bytes that one message may take once it is encoded.
    static constexpr std::size_t max_message_bytes = 256 * 1024;

    /// `game` names the game and its version. Change it with the rules, so that an older client is told why it cannot
    /// join.
    explicit Protocol(std::string_view game) : game_(game) {}

    /// Adds a *kind*: replicates each entity that has a Key, unless it is of an earlier kind. The entity arrives with
    /// its Key, and with the components that the next calls of `with` name.
    template <class Key>
    Protocol& entities(const KindRule& rule = {}) {
        kinds_.push_back({rule, [](const World& world, FunctionRef<void(Entity)> visit) {
                              world.query<With<Key>>().each([&](Entity entity) { visit(entity); });
                          }});
        return with<Key>();
    }

    /// Replicates a component of the last kind, wherever an entity has one: the fields that the rules name, or without
    /// rules all of them, exactly. The others keep their defaults on a client. A shared component is not interpolated.
    template <class T>
    Protocol& with(std::vector<FieldRule> fields = {}) {
        static_assert(detail::is_kind<T, ComponentKind::plain> || detail::is_enableable<T> || detail::is_sparse<T> ||
                          detail::is_shared<T>,
                      "Only plain, enableable, sparse and shared components replicate, and relations through pairs(). "
                      "Add any other in a system of the client");
        return add_part({detail::net::sent_type<T>(), std::move(fields)});
    }

    /// Replicates each pair of a relation between two replicated entities, with the fields of its value that the rules
    /// name, or without rules all of them. A client has a pair while it has both entities, in the server's order.
    template <class R>
    Protocol& pairs(std::vector<FieldRule> fields = {}, float importance = 1) {
        kinds_.push_back(
            {{importance}, nullptr, {{detail::net::sent_type<R>(), std::move(fields)}}, &detail::relation_info<R>()});
        return *this;
    }

    /// Replicates a singleton. A client always has its newest value, with no interpolation.
    template <class T>
    Protocol& singleton(std::vector<FieldRule> fields = {}, float importance = 100) {
        kinds_.push_back({{importance}, nullptr, {{detail::net::sent_type<T>(), std::move(fields)}}});
        return *this;
    }

    /// Sets the type of the input (user command) that each client sends in each tick. The server refuses numbers that
    /// are not finite, enumerators without a name, and whatever `shoal_validate` refuses. Where quantization would take
    /// a valid input out of range, the client rounds it towards zero.
    template <class T>
    Protocol& input(std::vector<FieldRule> fields = {}) {
        static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= detail::net::max_input_bytes,
                      "An input must be trivially copyable, and of 256 bytes at most");
        input_ = {detail::net::sent_type<T>(), std::move(fields)};
        return *this;
    }

    /// Adds a type of reliable message (RPC). A T arrives as an event `Received<T>`, once and in order, unless the
    /// connection is lost first. It may hold strings and lists, and is validated as an input is. If it names an entity
    /// that a client does not have yet, it waits half a second for that entity, and then arrives with a default handle.
    template <class T>
    Protocol& message(Sender sender = Sender::anyone) {
        messages_.push_back({detail::net::sent_type<T>(), sender, [](World& world, int from, void* value) {
                                 send_event(world, Received<T>{from, std::move(*static_cast<T*>(value))});
                             }});
        return *this;
    }

private:
    friend class detail::net::CompiledProtocol;

    struct Part {
        detail::net::SentType type;
        std::vector<FieldRule> fields;
    };

    struct Kind {
        KindRule rule;
        /// Visits every entity that has the kind's Key. Null for a singleton and for pairs.
        void (*each)(const World&, FunctionRef<void(Entity)>);
        std::vector<Part> parts = {};
        /// The relation, if this is a kind of pair.
        const TypeInfo* relation = nullptr;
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
